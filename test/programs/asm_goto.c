// asm goto, with outputs that are wanted on every way out.
#include <stddef.h>

#include "intrinsics/check.h"

#if defined __x86_64__
#define HALVE_AND_JUMP_IF_ZERO "movq %1, %0\n\tshrq %0\n\tjz %l[zero]"
#define INCREMENT_AND_DISPATCH \
    "incq %0\n\tleaq 7(%0), %1\n\tcmpq $2, %0\n\tjb %l[below]\n\tja %l[above]"
#elif defined __aarch64__
#define HALVE_AND_JUMP_IF_ZERO "lsr %0, %1, #1\n\tcbz %0, %l[zero]"
#define INCREMENT_AND_DISPATCH \
    "add %0, %0, #1\n\tadd %1, %0, #7\n\tcmp %0, #2\n\tb.lo %l[below]\n\tb.hi %l[above]"
#elif defined __arm__
#define HALVE_AND_JUMP_IF_ZERO "lsrs %0, %1, #1\n\tbeq %l[zero]"
#define INCREMENT_AND_DISPATCH \
    "add %0, %0, #1\n\tadd %1, %0, #7\n\tcmp %0, #2\n\tblo %l[below]\n\tbhi %l[above]"
#elif defined __riscv
#define HALVE_AND_JUMP_IF_ZERO "srli %0, %1, 1\n\tbeqz %0, %l[zero]"
#define INCREMENT_AND_DISPATCH                                                                \
    "addi %0, %0, 1\n\taddi %1, %0, 7\n\tli t1, 2\n\tbltu %0, t1, %l[below]\n\tbgtu %0, t1, " \
    "%l[above]"
#else
#define HALVE_AND_JUMP_IF_ZERO "srdi. %0, %1, 1\n\tbeq %l[zero]"
#define INCREMENT_AND_DISPATCH \
    "addic %0, %0, 1\n\taddic %1, %0, 7\n\tcmpldi %0, 2\n\tblt %l[below]\n\tbgt %l[above]"
#endif

__attribute__((noinline)) static size_t count_halvings(size_t number) {
    size_t count = 0, half;
    for (;; number = half) {
        count++;
        __asm__ goto(HALVE_AND_JUMP_IF_ZERO : "=&r"(half) : "r"(number) : "cc" : zero);
    }
zero:
    return count + half;
}

// `kept` is no operand, and must outlast the jumps too.
__attribute__((noinline)) static size_t dispatch(size_t number, size_t kept) {
    size_t later;
    __asm__ goto(INCREMENT_AND_DISPATCH : "+r"(number), "=r"(later) : : "cc" : below, above);
    return number * later + kept;
below:
    return later - number + 2 * kept;
above:
    return number + 100 * later + 3 * kept;
}

int main(int count, char **arguments) {
    CHECK(arguments && count_halvings((size_t)count) == 1);
    CHECK(count_halvings(1000 * (size_t)count) == 10);
    CHECK(dispatch((size_t)count - 1, 10000) == 20007);
    CHECK(dispatch((size_t)count, 10000) == 10018);
    CHECK(dispatch((size_t)count + 1, 10000) == 31003);
    return 0;
}
