// AArch64: ARMv8.0 with NEON, under AAPCS64 on Linux.
#include "aarch64/hooks.h"

static const InstructionSet instruction_set = {
    .architectures = (const char *const[]){"aarch64", "arm64", NULL},
    .default_cpu = "generic",
    .requests = "sign-return-address,sign-return-address-with-bkey,branch-target-enforcement,"
                "guarded-control-stack,shadowcallstack,zero-call-used-regs,kcfi,kcfi-offset,"
                "ptrauth,ptrauth-calls,ptrauth-returns,ptrauth-auth-traps,ptrauth-indirect-gotos,"
                "ptrauth-sign-personality,aarch64-jump-table-hardening,"
                "aarch64-elf-pauthabi-platform,aarch64-elf-pauthabi-version",
    .jump_table_ban = "aarch64-jump-table-hardening",
    .function_alignment_log2 = 2,
    .least_function_alignment_log2 = 2,
    .tables = &aarch64_tables,
    .lowering = &aarch64_lowering,
    .code = &aarch64_code,
    .inline_asm = &aarch64_inline_asm,
    .patch = &aarch64_patch,
    .snippets = &aarch64_snippets,
    .timing = &aarch64_timing,
};

const Target aarch64_target = {"aarch64", &instruction_set, &aarch64_abi, &aarch64_linux};
const Target aarch64_android_target = {"aarch64-android", &instruction_set, &aarch64_abi,
                                       &aarch64_android};
const Target aarch64_freebsd_target = {"aarch64-freebsd", &instruction_set, &aarch64_abi,
                                       &aarch64_freebsd};
