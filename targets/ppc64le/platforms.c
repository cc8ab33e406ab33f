// The ELF systems on PowerPC: their triples, tools and code models, and where a thread's data is.
#include "dag/nodes.h"
#include "machine/hardening.h"
#include "ppc64le/hooks.h"
#include "systems.h"

static NodeId read_thread_pointer(Dag *dag) {
    return dag_read_register(dag, REG_R13);
}

// glibc keeps the stack protector's guard in the thread's control block.
static NodeId load_stack_guard(Dag *dag) {
    enum { USUAL_OFFSET = -0x7010 };
    const StackGuard *guard = &machine_hardening(dag->machine)->guard;
    if (guard->place == GUARD_SYSTEM_REGISTER || guard->symbol ||
        (guard->base.length && !text_is(guard->base, "r13")))
        refuse_stack_guard(dag->machine);
    Access base = {read_thread_pointer(dag), 3, NODE_VOLATILE};
    return dag_load(dag, VT_I64,
                    dag_access_at(dag, base, guard->has_offset ? guard->offset : USUAL_OFFSET));
}

#define ON_ELF                                                                                    \
    .tool_prefix = "powerpc64le-linux-gnu", .binutils_package = "binutils-powerpc64le-linux-gnu", \
    .assembly = &ppc64le_assembly, .unwind_format = UNWIND_DWARF,                                 \
    .code_models = 1 << CODE_MODEL_SMALL | 1 << CODE_MODEL_MEDIUM,                                \
    .far_data_models = 1 << CODE_MODEL_LARGE, .read_thread_pointer = read_thread_pointer,         \
    .load_stack_guard = load_stack_guard, .keeps_ifuncs_out_of_got = true

const Platform ppc64le_linux = {
    ON_ELF,
    .system = &linux_system,
    .triple = "powerpc64le-unknown-linux-gnu",
    .default_environment = "__fe_dfl_env",
    .default_mode = "__fe_dfl_mode",
};

const Platform ppc64le_freebsd = {
    ON_ELF,
    ON_FREEBSD,
    .triple = "powerpc64le-unknown-freebsd",
    .long_double = VT_F64,
};
