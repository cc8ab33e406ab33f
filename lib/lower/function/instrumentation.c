// The calls of a profiler on entry and exit, and the fences that keep a call recognisable.
#include "lower/function/instrumentation.h"
#include "lower/helpers/call.h"
#include "lower/helpers/frames.h"
#include "lower/helpers/target_nodes.h"
#include "machine/hardening.h"
#include "target/intrinsics.h"

void dag_call_named_routine(Dag *dag, Text name, const NodeId *arguments, uint32_t count) {
    Buffer spelling = {.arena = dag->arena};
    buffer_text(&spelling,
                named_symbol(name, machine_location(dag->machine, dag->origin), dag->arena)->name);
    dag_library_call(dag, (LibraryCall){.name = buffer_terminated(&spelling),
                                        .arguments = arguments,
                                        .argument_count = count,
                                        .is_unsigned = true,
                                        .may_unwind = true});
}

// A profiler with a convention of its own is named like an intrinsic, and the target's row of that
// name makes the call. The row takes the return address.
static void call_target_profiler(Dag *dag, Text name) {
    const TargetIntrinsic *own =
        find_own_intrinsic(dag->machine->tables, dag->machine->features, name, dag->pointer_type);
    if (!own || !text_starts_with(name, "llvm."))
        dag_unsupported(dag, "instrumenting a function with a routine of this name");
    dag_own_operation(dag, own, (NodeId[]){dag_return_address(dag, 0)}, NULL);
}

// A routine's name says what it takes.
static void call_profiler(Dag *dag, Text name) {
    static const char mcounts[] = "mcount,.mcount,_mcount,__mcount,\1mcount,\1_mcount";
    const Platform *platform = dag->target->platform;
    if (text_is(name, "__cyg_profile_func_enter") || text_is(name, "__cyg_profile_func_exit")) {
        NodeId function = dag_symbol(dag, &dag->machine->global->symbol, 0);
        dag_call_named_routine(dag, name, (NodeId[]){function, dag_return_address(dag, 0)}, 2);
    } else if (text_is(name, "__cyg_profile_func_enter_bare")) {
        dag_call_named_routine(dag, name, NULL, 0);
    } else if (text_index_in(name, mcounts, ',') >= 0) {
        NodeId caller =
            platform->mcount_takes_return_address ? dag_return_address(dag, 0) : NO_NODE;
        dag_call_named_routine(dag, name, &caller, caller != NO_NODE);
    } else {
        call_target_profiler(dag, name);
    }
}

static void call_profilers(Dag *dag, const Text names[2]) {
    for (int i = 0; i < 2; i++)
        if (names[i].length && !(dag->machine->global->attributes->flags & FUNCTION_NAKED))
            call_profiler(dag, names[i]);
}

void instrument_entry(Dag *dag) {
    call_profilers(dag, machine_hardening(dag->machine)->entry_routines);
}

void instrument_exit(Dag *dag) {
    call_profilers(dag, machine_hardening(dag->machine)->exit_routines);
}

// Tail merging stops at a fence, and tail duplication leaves a block that has one alone.
void keep_apart(Builder *builder, const Instruction *call) {
    if (call_flags(builder->function, call) & FUNCTION_STAYS_APART)
        dag_add(builder->dag, (Node){.opcode = OP_COMPILER_FENCE});
}
