// asm goto, with an output that is wanted on both ways out.
#include "intrinsics/check.h"

#if defined __x86_64__
#define HALVE_AND_JUMP_IF_ZERO "movq %1, %0\n\tshrq %0\n\tjz %l[zero]"
#elif defined __aarch64__
#define HALVE_AND_JUMP_IF_ZERO "lsr %0, %1, #1\n\tcbz %0, %l[zero]"
#elif defined __arm__
#define HALVE_AND_JUMP_IF_ZERO "lsrs %0, %1, #1\n\tbeq %l[zero]"
#else
#define HALVE_AND_JUMP_IF_ZERO "srdi. %0, %1, 1\n\tbeq %l[zero]"
#endif

__attribute__((noinline)) static unsigned long count_halvings(unsigned long number) {
    unsigned long count = 0, half;
    for (;; number = half) {
        count++;
        __asm__ goto(HALVE_AND_JUMP_IF_ZERO : "=&r"(half) : "r"(number) : "cc" : zero);
    }
zero:
    return count + half;
}

int main(int count, char **arguments) {
    CHECK(arguments && count_halvings((unsigned long)count) == 1);
    CHECK(count_halvings(1000UL * (unsigned long)count) == 10);
    return 0;
}
