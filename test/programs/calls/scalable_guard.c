// targets: aarch64
// cflags: -march=armv8.2-a+sve -fstack-protector-strong
// A short overrun of a scalable vector reaches the stack protector's guard and no other local, at
// each length of vector.
#include <arm_sve.h>
#include <setjmp.h>
#include <string.h>
#include <sys/prctl.h>

enum { RETURNED, CAUGHT, DAMAGED, GUARD_BYTES = 8, SENTINEL = 12345 };

static jmp_buf escape;

// NOLINTNEXTLINE(bugprone-reserved-identifier): it takes the place of the C library's
void __stack_chk_fail(void) {
    longjmp(escape, CAUGHT);
}

__attribute__((noinline)) static void fill(void *start, size_t size, volatile long *other) {
    memset(start, 0x55, size);
    if (*other != SENTINEL)
        longjmp(escape, DAMAGED);
}

__attribute__((noinline)) static void overrun_vector(size_t excess) {
    volatile long other = SENTINEL;
    svint8_t vector;
    fill(&vector, svcntb() + excess, &other);
}

__attribute__((noinline)) static void overrun_predicate(size_t excess) {
    volatile long other = SENTINEL;
    svbool_t predicate;
    fill(&predicate, svcntd() + excess, &other);
}

static int outcome(void (*overrun)(size_t), size_t excess) {
    switch (setjmp(escape)) {
    case RETURNED: overrun(excess); return RETURNED;
    case CAUGHT: return CAUGHT;
    default: return DAMAGED;
    }
}

__attribute__((target("nosve"))) int main(void) {
    for (int bytes = 16; bytes <= 256; bytes += 48) {
        if (prctl(PR_SVE_SET_VL, bytes) < 0)
            return 0; // this processor has no SVE
        if (outcome(overrun_vector, 0) != RETURNED || outcome(overrun_predicate, 0) != RETURNED)
            return 1;
        if (outcome(overrun_vector, GUARD_BYTES) != CAUGHT ||
            outcome(overrun_predicate, GUARD_BYTES) != CAUGHT)
            return 2;
    }
    return 0;
}
