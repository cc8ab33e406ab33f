// Nothing is moved, merged or copied across assembly in a way that the assembly could notice.
#include "../intrinsics/check.h"

#if defined __x86_64__
#define INCREMENT "incq (%0)"
#define SPOIL_FLAGS "cmp %0, %0"
#elif defined __aarch64__
#define INCREMENT "ldr x9, [%0]\nadd x9, x9, #1\nstr x9, [%0]"
#define SPOIL_FLAGS "cmp %0, %0"
#define TEMPORARY , "x9"
#elif defined __arm__
#define INCREMENT "ldr r3, [%0]\nadd r3, r3, #1\nstr r3, [%0]"
#define SPOIL_FLAGS "cmp %0, %0"
#define TEMPORARY , "r3"
#elif defined __riscv
#define INCREMENT "ld t0, 0(%0)\naddi t0, t0, 1\nsd t0, 0(%0)"
#define SPOIL_FLAGS "# there are none to spoil with %0"
#define TEMPORARY , "t0"
#else
#define INCREMENT "ld 9, 0(%0)\naddi 9, 9, 1\nstd 9, 0(%0)"
#define SPOIL_FLAGS "cmpd %0, %0"
#define TEMPORARY , "r9"
#endif
#ifndef TEMPORARY
#define TEMPORARY
#endif

#define SEPARATE __attribute__((noinline))
#define increment(p) __asm__ volatile(INCREMENT ::"r"(p) : "memory", "cc" TEMPORARY)

// Neighbouring accesses would otherwise be a pair, and the load would leave the loop.
SEPARATE long accesses(long *p, int count) {
    p[0] = 1;
    increment(p);
    p[1] = 10;
    long sum = p[0];
    increment(p + 1);
    sum += p[1];
    for (int i = 0; i < count; i++) {
        sum += p[0];
        increment(p);
    }
    return sum;
}

SEPARATE long flags(long a, long b) {
    long least = a < b ? a : b;
    __asm__ volatile(SPOIL_FLAGS ::"r"(least) : "cc");
    return a < b ? least + 100 : least - 100;
}

// A copy of the short tail would define its label twice.
SEPARATE long label_in_tail(volatile long *p, long way) {
    if (way & 1)
        p[0] = way;
    else
        p[1] = p[0];
    __asm__ volatile("defined_once:");
    return way;
}

int main(void) {
    long cells[2];
    CHECK(accesses(cells, 3) == 22);
    CHECK(flags(1, 2) == 101 && flags(2, 1) == -99);
    CHECK(label_in_tail(cells, 3) == 3);
    return 0;
}
