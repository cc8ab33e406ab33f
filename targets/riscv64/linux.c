// Linux on RISC-V: its triples and tools, its code models, and where it keeps a thread's data.
#include "dag/nodes.h"
#include "machine/hardening.h"
#include "riscv64/hooks.h"
#include "systems.h"

static NodeId read_thread_pointer(Dag *dag) {
    return dag_read_register(dag, REG_TP);
}

static NodeId load_stack_guard(Dag *dag) {
    const StackGuard *guard = &machine_hardening(dag->machine)->guard;
    if (guard->place == GUARD_USUAL)
        return NO_NODE;
    if (guard->place != GUARD_THREAD_LOCAL || guard->symbol || !guard->has_offset ||
        (guard->base.length && !text_is(guard->base, "tp")))
        refuse_stack_guard(dag->machine);
    Access base = {read_thread_pointer(dag), 3, NODE_VOLATILE};
    return dag_load(dag, VT_I64, dag_access_at(dag, base, guard->offset));
}

// An address is always relative to the code, which serves both `medlow` (small) and `medany`.
const Platform riscv64_linux = {
    .system = &linux_system,
    .triple = "riscv64-unknown-linux-gnu",
    .tool_prefix = "riscv64-linux-gnu",
    .binutils_package = "binutils-riscv64-linux-gnu",
    .assembly = &riscv64_assembly,
    .unwind_format = UNWIND_DWARF,
    .code_models = 1 << CODE_MODEL_SMALL | 1 << CODE_MODEL_MEDIUM,
    .far_data_models = 1 << CODE_MODEL_LARGE,
    .read_thread_pointer = read_thread_pointer,
    .load_stack_guard = load_stack_guard,
    .mcount_takes_return_address = true,
    .flush_instructions = "__riscv_flush_icache",
};
