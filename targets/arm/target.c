// ARMv7-A Linux with hardware floating point, in ARM state.
#include "arm/hooks.h"

static const char *const architectures[] = {
    "arm",      "armhf",    "armv7",    "armv7a",   "armv7-a",  "armv7l",   "armv7hl",  "armv7ve",
    "armv8",    "armv8a",   "armv8l",   "armv8.1a", "armv8.2a", "armv8.3a", "armv8.4a", "armv8.5a",
    "armv8.6a", "armv8.7a", "armv8.8a", "armv8.9a", "armv9a",   "armv9.1a", "armv9.2a", "armv9.3a",
    "armv9.4a", "armv9.5a", "armv9.6a", "armv9.7a", NULL};

static bool mentions(Text triple, const char *word) {
    return memmem(triple.bytes, triple.length, word, strlen(word));
}

// Plain "arm" names no version. With the hard-float ABI it is ARMv7, as in Debian, unless a CPU or
// a feature says that it is older. With the other it is ARMv4T, unless one says that it is newer.
static Text triple_features(Text triple, const Options *options, Arena *arena) {
    bool is_hard =
        options->has_hard_float_abi || mentions(triple, "hf") || mentions(triple, "v7hl");
    Buffer list = {.arena = arena};
    if (text_starts_with(triple, "armv"))
        buffer_string(&list, text_starts_with(triple, "armv7") ? "+v7" : "+v8");
    else if (!is_hard)
        buffer_string(&list, "+v4t");
    if (!is_hard)
        buffer_string(&list, ",+soft-float-abi");
    if (mentions(triple, "linux"))
        buffer_string(&list, ",+read-tp-tpidruro");
    return buffer_contents(&list);
}

const Target arm_target = {
    .name = "arm",
    .architectures = architectures,
    .triple = "armv7-unknown-linux-gnueabihf",
    .tool_prefix = "arm-linux-gnueabihf",
    .binutils_package = "binutils-arm-linux-gnueabihf",
    .default_cpu = "generic",
    .environments = "eabi,gnueabi,musleabi",
    .abi_names = "aapcs,aapcs-linux",
    .linux_features = "vfpv3=vfp3,vfpv4=vfp4,idiva=hwdiv-arm",
    .triple_features = triple_features,
    .strict_alignment = FEATURE_STRICT_ALIGN,
    .long_calls = FEATURE_LONG_CALLS,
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
