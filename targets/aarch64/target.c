// AArch64: ARMv8.0 with NEON, under AAPCS64 on Linux.
#include "aarch64/hooks.h"

const Target aarch64_target = {
    .name = "aarch64",
    .architectures = (const char *const[]){"aarch64", "arm64", NULL},
    .triple = "aarch64-unknown-linux-gnu",
    .tool_prefix = "aarch64-linux-gnu",
    .binutils_package = "binutils-aarch64-linux-gnu",
    .default_cpu = "generic",
    .abi_names = "aapcs",
    .linux_features = "crc32=crc,atomics=lse,asimdrdm=rdm,asimddp=dotprod,asimdhp=fullfp16",
    .strict_alignment = FEATURE_STRICT_ALIGN,
    .scalable_vectors = FEATURE_SVE | FEATURE_SME,
    .callee_modes = "aarch64_pstate_sm_enabled,aarch64_pstate_za_shared,aarch64_in_za,"
                    "aarch64_out_za,aarch64_inout_za,aarch64_preserves_za,aarch64_in_zt0,"
                    "aarch64_out_zt0,aarch64_inout_zt0,aarch64_preserves_zt0",
    .code_models = "tiny,small,large",
    .layout =
        {
            .text = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-"
                    "n32:64-S128-Fn32",
            .pointer_bits = 64,
            .largest_integer_alignment = 16,
            .fp128_alignment = 16,
            .vector128_alignment = 16,
            .stack_alignment = 16,
        },
    .tables = &aarch64_tables,
    .abi = &aarch64_abi,
    .lowering = &aarch64_lowering,
    .code = &aarch64_code,
    .frame = &aarch64_frame,
    .assembly = &aarch64_assembly,
    .inline_asm = &aarch64_inline_asm,
    .patch = &aarch64_patch,
};
