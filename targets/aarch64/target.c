// AArch64: ARMv8.0 with NEON, under AAPCS64 on Linux.
#include "aarch64/hooks.h"

// SME's attributes. A caller must set up streaming mode and shared state, and the rest is the
// callee's own affair.
static const StringAttribute *find_mode_attribute(const FunctionAttributes *attributes,
                                                  bool is_call) {
    static const char for_callers[] =
        "aarch64_pstate_sm_enabled,aarch64_pstate_za_shared,aarch64_in_za,aarch64_out_za,"
        "aarch64_inout_za,aarch64_preserves_za,aarch64_in_zt0,aarch64_out_zt0,aarch64_inout_zt0,"
        "aarch64_preserves_zt0";
    static const char for_bodies[] =
        "aarch64_pstate_sm_body,aarch64_pstate_sm_compatible,aarch64_pstate_za_new,aarch64_new_za,"
        "aarch64_new_zt0,aarch64_za_state_agnostic,aarch64_pstate_za_preserved";
    for (uint32_t i = 0; i < attributes->string_count; i++) {
        Text key = attributes->strings[i].key;
        if (text_starts_with(key, "aarch64_") &&
            (text_index_in(key, for_callers, ',') >= 0 ||
             (!is_call && text_index_in(key, for_bodies, ',') >= 0)))
            return &attributes->strings[i];
    }
    return NULL;
}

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
    .find_mode_attribute = find_mode_attribute,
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
