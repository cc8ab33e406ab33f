// x86-64, on Linux and on Windows.
#include "x86_64/hooks.h"

static const char *const architectures[] = {"x86_64", "x86-64", "amd64", "x64", NULL};

static const InstructionSet instruction_set = {
    .architectures = architectures,
    .default_cpu = "x86-64",
    .requests = "cf-protection-branch,cf-protection-return,fn_ret_thunk_extern,"
                "indirect_branch_cs_prefix,zero-call-used-regs,kcfi,kcfi-offset,"
                "no_callee_saved_registers,no_caller_saved_registers,fentry-call,mnop-mcount,"
                "mrecord-mcount,override-stack-alignment",
    .function_alignment_log2 = 4,
    .loop_alignment_log2 = 4,
    .tight_loop_alignment_log2 = 5,
    .least_function_alignment_log2 = 0,
    .choose_vector_width = x86_64_choose_vector_width,
    .tables = &x86_64_tables,
    .lowering = &x86_64_lowering,
    .code = &x86_64_code,
    .inline_asm = &x86_64_inline_asm,
    .patch = &x86_64_patch,
    .snippets = &x86_64_snippets,
};

const Target x86_64_target = {"x86_64", &instruction_set, &x86_64_abi, &x86_64_linux};
const Target x86_64_android_target = {"x86_64-android", &instruction_set, &x86_64_abi,
                                      &x86_64_android};
const Target x86_64_freebsd_target = {"x86_64-freebsd", &instruction_set, &x86_64_abi,
                                      &x86_64_freebsd};
const Target win64_target = {"win64", &instruction_set, &x86_64_mingw_abi, &x86_64_mingw};
const Target win64_msvc_target = {"win64-msvc", &instruction_set, &x86_64_msvc_abi, &x86_64_msvc};
