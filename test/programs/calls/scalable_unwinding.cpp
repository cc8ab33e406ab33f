// targets: aarch64
// cflags: -march=armv8.2-a+sve
// An exception passes through frames of a scalable size. The unwinder restores only d8 to d15.
#include <arm_sve.h>
#include <sys/prctl.h>

static volatile double seed = 1.5;

__attribute__((noinline)) static void fail() {
    asm volatile("fmov d8, xzr" ::: "d8");
    throw 7;
}

__attribute__((noinline)) static svint32_t passes(svint32_t vector) {
    asm volatile("fmov d9, xzr" : "+w"(vector)::"d9");
    if (seed)
        fail();
    return vector;
}

__attribute__((noinline)) static bool catches() {
    svint32_t kept = svindex_s32(0, 1);
    asm volatile("" : "+w"(kept));
    try {
        kept = passes(svadd_x(svptrue_b32(), kept, kept));
    } catch (int) {
        return svlastb(svptrue_b32(), kept) == (int)svcntw() - 1;
    }
    return false;
}

__attribute__((target("nosve"))) int main() {
    double first = seed, second = seed * 2;
    if (prctl(PR_SVE_SET_VL, 48) < 0)
        return 0; // this processor has no SVE
    return !(catches() && first == seed && second == seed * 2);
}
