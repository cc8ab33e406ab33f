// RISC-V: RV64GC, under LP64D on Linux.
#include "riscv64/hooks.h"

static const InstructionSet instruction_set = {
    .architectures = (const char *const[]){"riscv64", "riscv64gc", NULL},
    .default_cpu = "generic",
    .requests = "shadowcallstack,kcfi,kcfi-offset",
    .function_alignment_log2 = 2,
    .least_function_alignment_log2 = 2,
    .tables = &riscv64_tables,
    .timing = &riscv64_timing,
    .lowering = &riscv64_lowering,
    .code = &riscv64_code,
    .inline_asm = &riscv64_inline_asm,
    .patch = &riscv64_patch,
    .snippets = &riscv64_snippets,
};

const Target riscv64_target = {"riscv64", &instruction_set, &riscv64_abi, &riscv64_linux};
const Target riscv64_android_target = {"riscv64-android", &instruction_set, &riscv64_abi,
                                       &riscv64_android};
const Target riscv64_freebsd_target = {"riscv64-freebsd", &instruction_set, &riscv64_abi,
                                       &riscv64_freebsd};
