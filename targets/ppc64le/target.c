// 64-bit little-endian PowerPC: POWER8 and later, the ELFv2 ABI and the medium code model.
#include "ppc64le/hooks.h"

const Target ppc64le_target = {
    .name = "ppc64le",
    .architectures = (const char *const[]){"ppc64le", "powerpc64le", "ppc64el", NULL},
    .triple = "powerpc64le-unknown-linux-gnu",
    .tool_prefix = "powerpc64le-linux-gnu",
    .binutils_package = "binutils-powerpc64le-linux-gnu",
    .default_cpu = "ppc64le",
    .abi_names = "elfv2",
    .long_calls = FEATURE_LONGCALL,
    .code_models = "small,medium",
    .far_data_models = "large",
    .layout =
        {
            .text = "e-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512",
            .pointer_bits = 64,
            .largest_integer_alignment = 16,
            .fp128_alignment = 16,
            .vector128_alignment = 16,
            .stack_alignment = 16,
        },
    .tables = &ppc64le_tables,
    .abi = &ppc64le_abi,
    .lowering = &ppc64le_lowering,
    .code = &ppc64le_code,
    .frame = &ppc64le_frame,
    .assembly = &ppc64le_assembly,
    .inline_asm = &ppc64le_inline_asm,
    .patch = &ppc64le_patch,
};
