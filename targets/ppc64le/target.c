// 64-bit little-endian PowerPC: POWER8 and later, the ELFv2 ABI and the medium code model.
#include "ppc64le/hooks.h"

static const InstructionSet instruction_set = {
    .architectures = (const char *const[]){"ppc64le", "powerpc64le", "ppc64el", NULL},
    .default_cpu = "ppc64le",
    .function_alignment_log2 = 4,
    .loop_alignment_log2 = 4,
    .least_function_alignment_log2 = 2,
    .tables = &ppc64le_tables,
    .lowering = &ppc64le_lowering,
    .code = &ppc64le_code,
    .inline_asm = &ppc64le_inline_asm,
    .patch = &ppc64le_patch,
    .snippets = &ppc64le_snippets,
};

const Target ppc64le_target = {"ppc64le", &instruction_set, &ppc64le_abi, &ppc64le_linux};
const Target ppc64le_freebsd_target = {"ppc64le-freebsd", &instruction_set, &ppc64le_abi,
                                       &ppc64le_freebsd};
