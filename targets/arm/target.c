// ARMv7-A Linux with hardware floating point, in ARM state.
#include "arm/hooks.h"

static const char *const architectures[] = {
    "arm",      "armhf",    "armv7",    "armv7a",   "armv7-a",  "armv7l",   "armv7hl",  "armv7ve",
    "armv8",    "armv8a",   "armv8l",   "armv8.1a", "armv8.2a", "armv8.3a", "armv8.4a", "armv8.5a",
    "armv8.6a", "armv8.7a", "armv8.8a", "armv8.9a", "armv9a",   "armv9.1a", "armv9.2a", "armv9.3a",
    "armv9.4a", "armv9.5a", "armv9.6a", "armv9.7a", NULL};

static const InstructionSet instruction_set = {
    .architectures = architectures,
    .default_cpu = "generic",
    .requests = "kcfi,kcfi-offset",
    .function_alignment_log2 = 2,
    .loop_alignment_log2 = 0,
    .least_function_alignment_log2 = 2,
    .tables = &arm_tables,
    .lowering = &arm_lowering,
    .code = &arm_code,
    .inline_asm = &arm_inline_asm,
    .patch = &arm_patch,
    .snippets = &arm_snippets,
    .timing = &arm_timing,
};

const Target arm_target = {"arm", &instruction_set, &arm_abi, &arm_linux};
const Target arm_android_target = {"arm-android", &instruction_set, &arm_abi, &arm_android};
const Target arm_freebsd_target = {"arm-freebsd", &instruction_set, &arm_abi, &arm_freebsd};
