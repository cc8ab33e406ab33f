// Where the clobbers leave few registers, the fields of one object share a base, locals need none,
// and an operand that may be in memory goes there.
// cflags: -O1 -Wno-inline-asm
#include <stdint.h>

#include "../intrinsics/check.h"

#if defined __x86_64__
#define MOST "rax", "rbx", "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11", "r12", "r13", "cc"
#define START "xor %%eax, %%eax\n"
#define ADD(n) "add %" #n ", %%rax\n"
#define STORE(n) "mov %%rax, %" #n "\n"
#elif defined __aarch64__
#define MOST                                                                                       \
    "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", \
        "x15", "x17", "x18", "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26"
#define START "mov x0, #0\n"
#define ADD(n) "ldr x1, %" #n "\nadd x0, x0, x1\n"
#define STORE(n) "str x0, %" #n "\n"
#elif defined __arm__
#define MOST "r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9"
#define START "mov r0, #0\n"
#define ADD(n) "ldr r1, %" #n "\nadd r0, r0, r1\n"
#define STORE(n) "str r0, %" #n "\n"
#elif defined __riscv
#define MOST                                                                                  \
    "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "t0", "t2", "t3", "t4", "t5", "t6", "s1", \
        "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9"
#define START "li a0, 0\n"
#define ADD(n) "ld a1, %" #n "\nadd a0, a0, a1\n"
#define STORE(n) "sd a0, %" #n "\n"
#else
#define MOST                                                                                   \
    "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "r14", "r15", "r16", "r17", \
        "r18", "r19", "r20", "r21", "r22", "r23", "r24", "r25", "r26", "r27"
#define START "li 3, 0\n"
#define ADD(n) "ld%U" #n "%X" #n " 4, %" #n "\nadd 3, 3, 4\n"
#define STORE(n) "std 3, %" #n "\n"
#endif

#define SUM START ADD(1) ADD(2) ADD(3) ADD(4) ADD(5) ADD(6) STORE(0)
#define SEPARATE __attribute__((noinline))

SEPARATE void sum_fields(intptr_t *p) {
    __asm__(SUM
            : "=m"(p[0])
            : "m"(p[1]), "m"(p[2]), "m"(p[3]), "m"(p[4]), "m"(p[5]), "m"(p[-1])
            : MOST);
}

SEPARATE intptr_t sum_locals(intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e,
                             intptr_t f) {
    intptr_t sum;
    __asm__(SUM : "=m"(sum) : "m"(a), "m"(b), "m"(c), "m"(d), "m"(e), "m"(f) : MOST);
    return sum;
}

#ifdef __x86_64__
SEPARATE intptr_t sum_anywhere(intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e,
                               intptr_t f) {
    intptr_t sum;
    __asm__(SUM : "=g"(sum) : "g"(a), "rm"(b), "g"(c), "rm"(d), "g"(e), "g"(f + 1) : MOST);
    return sum;
}

SEPARATE intptr_t increase_anywhere(intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e,
                                    intptr_t f) {
    __asm__("incq %0; incq %1; incq %2; incq %3; incq %4; incq %5"
            : "+rm"(a), "+rm"(b), "+g"(c), "+rm"(d), "+g"(e), "+rm"(f)
            :
            : MOST);
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f;
}

static intptr_t table[7] = {0, 1, 2, 3, 4, 5, 6};

SEPARATE intptr_t sum_globals(void) {
    __asm__(SUM
            : "=m"(table[0])
            : "m"(table[1]), "m"(table[2]), "m"(table[3]), "m"(table[4]), "m"(table[5]),
              "m"(table[6])
            : MOST);
    return table[0];
}
#endif

int main(void) {
    intptr_t fields[] = {32, 0, 1, 2, 4, 8, 16};
    sum_fields(fields + 1);
    CHECK(fields[1] == 63);
    CHECK(sum_locals(1, 2, 4, 8, 16, 32) == 63);
#ifdef __x86_64__
    CHECK(sum_anywhere(1, 2, 4, 8, 16, 31) == 63);
    CHECK(increase_anywhere(0, 1, 2, 3, 4, 5) == 91);
    CHECK(sum_globals() == 21);
#endif
    return 0;
}
