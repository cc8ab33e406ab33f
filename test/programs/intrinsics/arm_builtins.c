// targets: arm
// cflags: -march=armv8-a
// The builtins of ARM that arm_acle.h has only as macros give what they give when llc compiles
// them.
#ifdef __arm__ // clang-tidy reads the file for the host
#include "show.h"

int main(void) {
    static unsigned word;
    static unsigned char byte;
    static unsigned long long pair;
    SHOW(int, __builtin_arm_ssat(a, 9) ^ __builtin_arm_usat(b, 7) << 12);
    SHOW(int, __builtin_arm_ssat16(a, 9) ^ __builtin_arm_usat16(b, 7));
    SHOW(int, __builtin_arm_sel(__builtin_arm_usub8(a, b), c));
    SHOW(float, __builtin_arm_vcvtr_f(a / 2, 0));
    SHOW(double, __builtin_arm_vcvtr_d(a / 2, 1));
    SHOW(int, __builtin_arm_stlex(__builtin_arm_ldaex(&word) + a, &word) + word);
    SHOW(int, __builtin_arm_stlex(__builtin_arm_ldaex(&byte) + a, &byte) + byte);
    SHOW(int, __builtin_arm_stlex(__builtin_arm_ldaex(&pair) + a, &pair) + pair);
    SHOW(int, __builtin_arm_mrc(15, 0, 13, 0, 3) == (uintptr_t)__builtin_thread_pointer());
    return 0;
}
#endif
