// The ELF systems on RISC-V: their triples, tools and code models, and where a thread's data is.
#include "dag/nodes.h"
#include "machine/hardening.h"
#include "riscv64/hooks.h"
#include "systems.h"

static NodeId read_thread_pointer(Dag *dag) {
    return dag_read_register(dag, REG_TP);
}

static NodeId load_beside_thread_pointer(Dag *dag, int32_t offset) {
    Access base = {read_thread_pointer(dag), 3, NODE_VOLATILE};
    return dag_load(dag, VT_I64, dag_access_at(dag, base, offset));
}

static NodeId load_stack_guard(Dag *dag) {
    const StackGuard *guard = &machine_hardening(dag->machine)->guard;
    if (guard->place == GUARD_USUAL)
        return NO_NODE;
    if (guard->place != GUARD_THREAD_LOCAL || guard->symbol || !guard->has_offset ||
        (guard->base.length && !text_is(guard->base, "tp")))
        refuse_stack_guard(dag->machine);
    return load_beside_thread_pointer(dag, guard->offset);
}

// Bionic keeps the stack protector's guard three words below the thread pointer.
static NodeId load_android_guard(Dag *dag) {
    bool is_usual = machine_hardening(dag->machine)->guard.place == GUARD_USUAL;
    return is_usual ? load_beside_thread_pointer(dag, -24) : load_stack_guard(dag);
}

// An address is always relative to the code, which serves both `medlow` (small) and `medany`.
#define ON_ELF                                                                            \
    .tool_prefix = "riscv64-linux-gnu", .binutils_package = "binutils-riscv64-linux-gnu", \
    .assembly = &riscv64_assembly, .unwind_format = UNWIND_DWARF,                         \
    .code_models = 1 << CODE_MODEL_SMALL | 1 << CODE_MODEL_MEDIUM,                        \
    .far_data_models = 1 << CODE_MODEL_LARGE, .read_thread_pointer = read_thread_pointer, \
    .mcount_takes_return_address = true

const Platform riscv64_linux = {
    ON_ELF,
    .system = &linux_system,
    .triple = "riscv64-unknown-linux-gnu",
    .load_stack_guard = load_stack_guard,
    .flush_instructions = "__riscv_flush_icache",
};

const Platform riscv64_android = {
    ON_ELF,
    ON_ANDROID,
    .triple = "riscv64-unknown-linux-android",
    .load_stack_guard = load_android_guard,
    .flush_instructions = "__riscv_flush_icache",
};

const Platform riscv64_freebsd = {
    ON_ELF,
    ON_FREEBSD,
    .triple = "riscv64-unknown-freebsd",
    .load_stack_guard = load_stack_guard,
};
