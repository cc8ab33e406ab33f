// Moving the stack pointer in the body of a function: for an alloca, or to align it.
//
// A function with stack probes must not step over a guard region of `probe_interval` bytes. So no
// access to the stack may lie further than that below the lowest one before it. A prologue may
// leave its last bytes untouched, so each move here starts by touching the top of the stack, and
// ends by touching the new top. A touch is a load, which changes nothing.
#include "lower/helpers/stack_pointer.h"
#include "lower/helpers/target_nodes.h"
#include "machine/hardening.h"

enum { STACK_POINTER_WINDOW = 64 }; // in nodes

static NodeId stack_top(Dag *dag) {
    return dag_read_register(dag, dag->abi->frame->stack_pointer);
}

static void touch(Dag *dag, NodeId address) {
    if (machine_hardening(dag->machine)->probe_interval)
        dag_load(dag, VT_I32, (Access){address, 2, NODE_VOLATILE});
}

static void move_to(Dag *dag, NodeId top) {
    Frame *frame = &dag->machine->frame;
    frame->has_dynamic_size = frame->keeps_frame_pointer = true;
    dag_unary(dag, OP_SET_STACK_POINTER, VT_VOID, top);
    touch(dag, top);
}

// The steps are counted by distance, so a size that wraps round the address space meets the guard.
static void step_down_to(Dag *dag, NodeId bottom) {
    BlockId step = dag_new_block(dag);
    BlockId done = dag_new_block(dag);
    dag_jump(dag, step, NULL, 0);
    dag_begin_block(dag, step);
    NodeId top = stack_top(dag);
    NodeId distance = dag_binary_constant(dag, OP_UMIN, dag_binary(dag, OP_SUB, top, bottom),
                                          machine_hardening(dag->machine)->probe_interval);
    NodeId next = dag_binary(dag, OP_SUB, top, distance);
    move_to(dag, next);
    dag_branch(dag, dag_compare(dag, INT_EQ, next, bottom), done, step, UNKNOWN_PROBABILITY);
    dag_begin_block(dag, done);
}

void dag_lower_stack(Dag *dag, NodeId bytes) {
    const Hardening *hardening = machine_hardening(dag->machine);
    NodeId top = stack_top(dag), bottom = dag_binary(dag, OP_SUB, top, bytes);
    touch(dag, top);
    if (hardening->probe_routine)
        dag_instruction(dag, find_own_instruction(dag, "call_probe", dag->pointer_type), VT_VOID,
                        &bytes, 1);
    if (hardening->probe_interval && !hardening->probe_routine)
        step_down_to(dag, bottom);
    else
        move_to(dag, bottom);
}

void dag_align_stack(Dag *dag, uint32_t alignment) {
    static_assert((int)LARGEST_STACK_ALIGNMENT <= LEAST_PROBE_INTERVAL, "one step is enough");
    NodeId top = stack_top(dag);
    uint32_t interval = machine_hardening(dag->machine)->probe_interval;
    if (interval && alignment > interval) {
        dag_lower_stack(dag, dag_binary_constant(dag, OP_AND, top, alignment - 1));
        return;
    }
    touch(dag, top);
    move_to(dag, dag_binary_constant(dag, OP_AND, top, -(int64_t)alignment));
}

bool dag_is_stack_pointer(const Dag *dag, NodeId node) {
    uint32_t end = dag->graph.nodes.count;
    if (!dag_is(dag, node, OP_READ_REGISTER) ||
        dag_at(dag, node)->value != dag->abi->frame->stack_pointer ||
        node < dag->graph.blocks.items[dag->block].first_node || end - node > STACK_POINTER_WINDOW)
        return false;
    for (; node < end; node++)
        if (node_has_effect(dag_at(dag, node)) && !dag_is(dag, node, OP_READ_REGISTER) &&
            !dag_is(dag, node, OP_LOAD) && !dag_is(dag, node, OP_STORE))
            return false;
    return true;
}
