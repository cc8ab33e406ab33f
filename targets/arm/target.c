// ARMv7-A Linux with hardware floating point, in ARM state.
#include "arm/hooks.h"

static const char *const architectures[] = {"arm",    "armv7",   "armv7a", "armv7-a",
                                            "armv7l", "armv7hl", "armhf",  NULL};

// Plain "arm" names no version: it is ARMv7 unless a CPU or a feature says that it is older.
static Text triple_features(Text triple, const Options *options, Arena *arena) {
    (void)options, (void)arena;
    return text_starts_with(triple, "armv7") ? TEXT("+v7") : TEXT("");
}

const Target arm_target = {
    .name = "arm",
    .architectures = architectures,
    .triple = "armv7-unknown-linux-gnueabihf",
    .tool_prefix = "arm-linux-gnueabihf",
    .binutils_package = "binutils-arm-linux-gnueabihf",
    .default_cpu = "generic",
    .abi_names = "aapcs,aapcs-linux",
    .linux_features = "vfpv3=vfp3,vfpv4=vfp4,idiva=hwdiv-arm",
    .triple_features = triple_features,
    .inexact = {FEATURE_NEON, FEATURE_NEONFP},
    .code_models = "small,medium,large",
    .layout =
        {
            .text = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64",
            .pointer_bits = 32,
            .largest_integer_alignment = 8,
            .fp128_alignment = 16,
            .vector128_alignment = 8,
            .stack_alignment = 8,
        },
    .tables = &arm_tables,
    .abi = &arm_abi,
    .lowering = &arm_lowering,
    .code = &arm_code,
    .frame = &arm_frame,
    .assembly = &arm_assembly,
    .inline_asm = &arm_inline_asm,
    .patch = &arm_patch,
};
