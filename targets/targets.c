// The targets that configure was asked to build, and their operating systems.
#include "target/targets.h"

#include "config.h"
#include "systems.h"

const OperatingSystem linux_system = {
    .word = "linux",
    .environments = "unknown,none,pc,elf,gnu,musl,eabihf,gnueabihf,musleabihf",
};

const OperatingSystem android_system = {
    .word = "android",
    .environments = "unknown,none,pc,elf,linux",
};

const OperatingSystem freebsd_system = {
    .word = "freebsd",
    .environments = "unknown,none,pc,elf",
};

const OperatingSystem windows_system = {
    .word = "windows",
    .other_words = "mingw,win32",
    .environments = "unknown,pc,w64,coff",
};

extern const Target win64_target, win64_msvc_target;
extern const Target x86_64_target, aarch64_target, arm_target, ppc64le_target, riscv64_target;
extern const Target x86_64_android_target, x86_64_freebsd_target;
extern const Target aarch64_android_target, aarch64_freebsd_target;
extern const Target arm_android_target, arm_freebsd_target;
extern const Target ppc64le_freebsd_target;
extern const Target riscv64_android_target, riscv64_freebsd_target;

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
#ifdef TARGET_RISCV64
    &riscv64_target,
#endif
#ifdef TARGET_X86_64
    &win64_target,
    &win64_msvc_target,
#endif
#ifdef TARGET_X86_64
    &x86_64_android_target,
    &x86_64_freebsd_target,
#endif
#ifdef TARGET_AARCH64
    &aarch64_android_target,
    &aarch64_freebsd_target,
#endif
#ifdef TARGET_ARM
    &arm_android_target,
    &arm_freebsd_target,
#endif
#ifdef TARGET_PPC64LE
    &ppc64le_freebsd_target,
#endif
#ifdef TARGET_RISCV64
    &riscv64_android_target,
    &riscv64_freebsd_target,
#endif
    NULL,
};
