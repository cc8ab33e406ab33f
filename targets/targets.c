// The targets that configure was asked to build, and their operating systems.
#include "target/targets.h"

#include "config.h"
#include "systems.h"

const OperatingSystem linux_system = {
    .name = "Linux",
    .word = "linux",
    .environments = "unknown,none,pc,elf,gnu,musl,eabihf,gnueabihf,musleabihf",
};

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
