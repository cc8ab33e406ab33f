// Operands in the x87's stack, in MMX registers, in pairs, in second bytes and in flags.
// targets: x86_64
#include "../intrinsics/check.h"

static volatile double two = 2, eight = 8;
static volatile int shift = 32;

// The stack has eight places, so a statement that left one behind would soon spoil the results.
static void check_x87(void) {
    for (int round = 0; round < 10; round++) {
        float narrow = 2.25F;
        double result, other;
        long double wide;
        int whole;
        __asm__ volatile("fsqrt" : "+t"(narrow));
        CHECK(narrow == 1.5F);
        __asm__ volatile("fyl2x" : "=t"(result) : "0"(eight), "u"(two) : "st(1)");
        CHECK(result == 6);
        __asm__ volatile("fscale" : "=t"(result) : "0"(eight), "u"(two));
        CHECK(result == 32);
        __asm__ volatile("fxtract" : "=t"(result), "=u"(other) : "0"(eight));
        CHECK(result == 1 && other == 3);
        __asm__ volatile("fistl %0" : "=m"(whole) : "t"(eight));
        CHECK(whole == 8);
        __asm__ volatile("fistpl %0" : "=m"(whole) : "t"(two) : "st");
        CHECK(whole == 2);
        __asm__ volatile("fmul %2, %0; fadd %3, %0" : "=t"(wide) : "0"(3.0L), "f"(two), "f"(eight));
        CHECK(wide == 14);
        __asm__ volatile("fld1; fldz" : "=t"(wide), "=u"(other)); // neither is used
    }
}

typedef short Shorts __attribute__((vector_size(8)));

static void check_mmx(void) {
    Shorts sum = {1, 2, 3, -1}, more = {10, 20, 30, 1};
    __asm__ volatile("pxor %%mm7, %%mm7; paddw %1, %0" : "+y"(sum) : "y"(more) : "mm7");
    __asm__ volatile("emms");
    CHECK(sum[0] == 11 && sum[2] == 33 && sum[3] == 0);
}

static __attribute__((noinline)) int compare_and_jump(int a, int b) {
    _Bool is_equal, is_below;
    __asm__ goto("cmp %3, %2; jle %l4"
                 : "=@cce"(is_equal), "=@ccb"(is_below)
                 : "r"(a), "r"(b)
                 :
                 : not_greater);
    return is_equal + 2 * is_below;
not_greater:
    return 4 + is_equal + 2 * is_below;
}

register unsigned long stack_pointer __asm__("rsp");

static long add_one(long value) {
    return value + 1;
}

// As Linux calls a function on another stack. One variable is two operands.
static __attribute__((noinline)) long call_on_stack(long value) {
    static _Alignas(16) long stack[1024];
    long result;
    register long *top __asm__("r11") = stack + 1022;
    __asm__ volatile("mov %%rsp, (%[top]); mov %[top], %%rsp; call %P[function]; pop %%rsp"
                     : "+r"(top), "+r"(stack_pointer), "=a"(result), "+D"(value)
                     : [top] "r"(top), [function] "i"(add_one)
                     : "rcx", "rdx", "rsi", "r8", "r9", "r10", "memory", "cc");
    return result;
}

// Assembly that pushes finds its operands, and spoils nothing below the stack pointer.
static __attribute__((noinline)) long push_in_leaf(long a, long b) {
    volatile long kept = 100;
    long sum;
    __asm__(
        "push %%rbx; push %%rbx; mov %1, %%rbx; add %2, %%rbx; mov %%rbx, %0; pop %%rbx; pop %%rbx"
        : "=m"(sum)
        : "m"(a), "m"(b)
        : "cc");
    __asm__("pushq %1; pushq %2; pop %%rax; pop %%rcx; add %%rax, %0; add %%rcx, %0"
            : "+m"(sum)
            : "m"(a), "m"(b)
            : "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13",
              "r14", "cc");
    return sum + kept;
}

static __attribute__((noinline)) long push_over_local(void) {
    volatile long kept = 100;
    __asm__ volatile("pushq $0; pushq $0; add $16, %%rsp" ::: "cc");
    return kept;
}

int main(void) {
    check_x87();
    check_mmx();
    CHECK(push_in_leaf(1, 2) == 106 && push_over_local() == 100);
    CHECK(call_on_stack(41) == 42);
    unsigned __int128 product;
    __asm__("mulq %2" : "=A"(product) : "a"(1UL << 63), "r"(6UL) : "cc");
    CHECK(product == (unsigned __int128)3 << 64);
    unsigned low;
    __asm__("movq $-1, %q0" : "=r"(low));
    CHECK((unsigned long)low >> shift == 0);
    long sum = 1;
    __asm__("addq %1, %0" : "+r"(sum) : "ri"(1L << 40) : "cc");
    CHECK(sum == (1L << 40) + 1);
    CHECK(compare_and_jump(2, 1) == 0 && compare_and_jump(1, -1) == 2);
    CHECK(compare_and_jump(1, 1) == 5 && compare_and_jump(1, 2) == 6);
    return 0;
}
