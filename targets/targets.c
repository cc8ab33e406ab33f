// The targets that configure was asked to build.
#include "target/targets.h"

#include "config.h"

extern const Target x86_64_target, aarch64_target, arm_target, ppc64le_target;

const Target *const built_targets[] = {
#ifdef TARGET_X86_64
    &x86_64_target,
#endif
#ifdef TARGET_AARCH64
    &aarch64_target,
#endif
#ifdef TARGET_ARM
    &arm_target,
#endif
#ifdef TARGET_PPC64LE
    &ppc64le_target,
#endif
    NULL,
};
