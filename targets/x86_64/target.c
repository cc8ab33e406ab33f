// x86-64 with the System V ABI.
#include "x86_64/hooks.h"

static const char *const architectures[] = {"x86_64", "x86-64", "amd64", "x64", NULL};

const Target x86_64_target = {
    .name = "x86_64",
    .architectures = architectures,
    .triple = "x86_64-unknown-linux-gnu",
    .tool_prefix = "x86_64-linux-gnu",
    .binutils_package = "binutils-x86-64-linux-gnu",
    .default_cpu = "x86-64",
    .linux_features = "pni=sse3,abm=lzcnt,bmi1=bmi,pclmulqdq=pclmul,sha.ni=sha,rdrand=rdrnd",
    .code_models = "small,kernel",
    .far_data_models = "medium,large",
    .has_large_sections = true,
    .layout =
        {
            .text =
                "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
            .pointer_bits = 64,
            .largest_integer_alignment = 16,
            .fp128_alignment = 16,
            .vector128_alignment = 16,
            .stack_alignment = 16,
            .first_segment_space = 256,
            .segment_count = SEGMENT_COUNT,
        },
    .tables = &x86_64_tables,
    .abi = &x86_64_abi,
    .lowering = &x86_64_lowering,
    .code = &x86_64_code,
    .frame = &x86_64_frame,
    .assembly = &x86_64_assembly,
    .inline_asm = &x86_64_inline_asm,
    .patch = &x86_64_patch,
};
