// Linux on AArch64: its triples and tools, its code models, and where it keeps a thread's data.
#include "aarch64/hooks.h"
#include "lower/intrinsics/target_intrinsics.h"
#include "machine/hardening.h"
#include "systems.h"

static NodeId read_thread_pointer(Dag *dag) {
    return dag_instruction(dag, I_THREAD_POINTER, VT_I64, NULL, 0);
}

static NodeId load_stack_guard(Dag *dag) {
    const StackGuard *guard = &machine_hardening(dag->machine)->guard;
    if (guard->place == GUARD_USUAL)
        return NO_NODE;
    if (guard->place != GUARD_SYSTEM_REGISTER || !guard->base.length || guard->symbol)
        refuse_stack_guard(dag->machine);
    Access base = {dag_instruction(dag, I_GUARD_BASE, VT_I64, NULL, 0), 3, NODE_VOLATILE};
    return dag_load(dag, VT_I64, dag_access_at(dag, base, guard->has_offset ? guard->offset : 0));
}

const Platform aarch64_linux = {
    .system = &linux_system,
    .triple = "aarch64-unknown-linux-gnu",
    .host_feature_names = "crc32=crc,atomics=lse,asimdrdm=rdm,asimddp=dotprod,asimdhp=fullfp16",
    .tool_prefix = "aarch64-linux-gnu",
    .binutils_package = "binutils-aarch64-linux-gnu",
    .assembly = &aarch64_assembly,
    .unwind_format = UNWIND_DWARF,
    .code_models = 1 << CODE_MODEL_TINY | 1 << CODE_MODEL_SMALL | 1 << CODE_MODEL_LARGE,
    .read_thread_pointer = read_thread_pointer,
    .load_stack_guard = load_stack_guard,
    .mcount_takes_return_address = true,
};
