// Short branches and loads of literals reach past assembly of any length, however it is spelt.
// targets: aarch64 arm ppc64le
#include "../intrinsics/check.h"

static volatile double factor = 2;
static volatile int bits = 4;

#define SKIPPING(name, text)                                     \
    static __attribute__((noinline)) double name(void) {         \
        double result = factor * 1.2345;                         \
        factor = result;                                         \
        if (__builtin_expect(bits & 4, 1))                       \
            __asm__ volatile("b 9f\n" text "\n9:" ::"i"(40000)); \
        factor = 2;                                              \
        return result;                                           \
    }

SKIPPING(space, ".space 40000")
SKIPPING(capitals, ".SKIP 0x9c40")
SKIPPING(operand, ".zero %c0")
SKIPPING(after_label, "here%=:there%= :.fill 10000, 4")
SKIPPING(after_comment, "/* a; b */ .space 40000")
SKIPPING(separated, "nop; .rept 100; .rept 100; nop; .endr; .endr")
SKIPPING(listed, ".irp a,0,1,2,3,4,5,6,7,8,9\n.irpc b,0123456789\n.space 400\n.endr\n.endr")
SKIPPING(aligned, ".p2align 16\nnop\n.balign 65536")
SKIPPING(assigned, ". = . + 40000")
SKIPPING(blocks, ".ds.l 10000")

static __attribute__((noinline)) double by_macro(void) {
    __asm__ volatile(".macro padding\n.space 40000\n.endm");
    double result = factor * 1.2345;
    factor = result;
    if (__builtin_expect(bits & 4, 1))
        __asm__ volatile("b 9f\npadding\n9:");
    factor = 2;
    return result;
}

int main(void) {
    double (*const functions[])(void) = {space,         capitals,  operand, after_label,
                                         after_comment, separated, listed,  aligned,
                                         assigned,      blocks,    by_macro};
    for (unsigned i = 0; i < sizeof functions / sizeof *functions; i++)
        CHECK(functions[i]() == 2 * 1.2345);
    return 0;
}
