// The constructors for scalable vectors.
#include "dag/scalable.h"
#include "machine/hardening.h"

// ---- Sizes and memory ----

Access dag_access_at_scaled(Dag *dag, Access base, int64_t offset) {
    if (offset == 0)
        return base;
    return (Access){dag_binary(dag, OP_ADD, base.address, dag_vscale(dag, offset)),
                    (uint8_t)MIN(base.alignment_log2, trailing_zeros((uint64_t)offset)),
                    base.flags};
}

// As in dag_temporary, the address of an over-aligned slot is rounded within a larger one.
Access dag_scalable_temporary(Dag *dag, uint64_t size, uint32_t alignment) {
    uint32_t natural = machine_hardening(dag->machine)->slot_alignment;
    uint32_t slack = alignment > natural ? alignment - natural : 0;
    SlotId slot = frame_add_slot(dag->machine, size + slack, alignment);
    dag->machine->frame.slots.items[slot].is_scalable = true;
    NodeId address = dag_add_leaf(
        dag, &(Node){.opcode = OP_SCALABLE_SLOT, .type = dag->pointer_type, .value = slot});
    if (slack)
        address = dag_binary_constant(dag, OP_AND, dag_binary_constant(dag, OP_ADD, address, slack),
                                      -(int64_t)alignment);
    return access_aligned(address, alignment);
}

Access dag_room_for_scalable(Dag *dag, ValueType type, unsigned count) {
    return dag_scalable_temporary(dag, (uint64_t)vt_bytes(type) * count,
                                  dag->abi->layout.stack_alignment);
}

// ---- Lanes ----

NodeId dag_series(Dag *dag, ValueType type, NodeId start, NodeId step) {
    start = dag_resize(dag, OP_SEXT, vt_element(type), start);
    step = dag_resize(dag, OP_SEXT, vt_element(type), step);
    return dag_add(dag, (Node){.opcode = OP_SERIES, .type = type, .operands = {start, step}});
}

NodeId dag_scalable_lane_numbers(Dag *dag, ValueType type) {
    NodeId zero = dag_constant(dag, VT_I32, 0);
    return dag_series(dag, type, zero, dag_constant(dag, VT_I32, 1));
}

NodeId dag_lanes_between(Dag *dag, ValueType type, NodeId first, NodeId end) {
    type = vt_with_width(type, 1);
    if (MAX(vt_width(dag_type(dag, first)), vt_width(dag_type(dag, end))) >
        vt_width(dag->pointer_type))
        dag_unsupported(dag, "counting the lanes of a scalable vector in so wide an integer");
    first = dag_resize(dag, OP_ZEXT, dag->pointer_type, first);
    end = dag_resize(dag, OP_ZEXT, dag->pointer_type, end);
    if (dag_is_value(dag, end, 0))
        return dag_constant(dag, type, 0);
    return dag_add(dag, (Node){.opcode = OP_LANES_BELOW, .type = type, .operands = {first, end}});
}

NodeId dag_first_lanes(Dag *dag, ValueType type, NodeId count) {
    return dag_lanes_between(dag, type, dag_constant(dag, dag->pointer_type, 0), count);
}

NodeId dag_lane_at(Dag *dag, NodeId vector, NodeId lane) {
    return dag_add(dag, (Node){.opcode = OP_EXTRACT_LANE,
                               .type = vt_element(dag_type(dag, vector)),
                               .operands = {vector, lane}});
}

NodeId dag_with_lane_at(Dag *dag, NodeId vector, NodeId scalar, NodeId lane) {
    return dag_add(dag, (Node){.opcode = OP_INSERT_LANE,
                               .type = dag_type(dag, vector),
                               .operands = {vector, scalar, lane}});
}

NodeId dag_extract_vector(Dag *dag, ValueType type, NodeId whole, unsigned first) {
    if (type == dag_type(dag, whole) && first == 0)
        return whole;
    return dag_add(dag, (Node){.opcode = OP_EXTRACT_VECTOR,
                               .type = type,
                               .operands = {whole, dag_constant(dag, VT_I32, first)}});
}

NodeId dag_insert_vector(Dag *dag, NodeId whole, NodeId part, unsigned first) {
    if (dag_type(dag, part) == dag_type(dag, whole))
        return part;
    return dag_add(dag, (Node){.opcode = OP_INSERT_VECTOR,
                               .type = dag_type(dag, whole),
                               .operands = {whole, part, dag_constant(dag, VT_I32, first)}});
}

NodeId dag_load_active(Dag *dag, ValueType type, Access from, NodeId predicate) {
    if (dag_is_value(dag, predicate, -1))
        return dag_load(dag, type, from);
    return dag_add(dag, (Node){OP_LOAD_ACTIVE, from.alignment_log2, from.flags, type,
                               .operands = {from.address, predicate}});
}

void dag_store_active(Dag *dag, Access to, NodeId vector, NodeId predicate) {
    if (dag_is_value(dag, predicate, -1))
        dag_store(dag, to, vector);
    else
        dag_add(dag, (Node){OP_STORE_ACTIVE, to.alignment_log2, to.flags, VT_VOID,
                            .operands = {to.address, vector, predicate}});
}

NodeId dag_gather(Dag *dag, ValueType type, LanePlaces from, NodeId predicate) {
    return dag_add(dag, (Node){OP_GATHER, from.flags, 0, type,
                               .operands = {from.base, from.offsets, predicate}});
}

void dag_scatter(Dag *dag, LanePlaces to, NodeId vector, NodeId predicate) {
    dag_add(dag, (Node){OP_SCATTER, to.flags, 0, VT_VOID,
                        .operands = {to.base, vector, to.offsets, predicate}});
}

// ---- A loop with a turn for each lane ----

LaneLoop dag_begin_lane_loop(Dag *dag, const NodeId *starts, unsigned count) {
    LaneLoop loop = {.body = dag_new_block(dag), .carried_count = count};
    NodeId arguments[1 + MOST_CARRIED] = {dag_constant(dag, dag->pointer_type, 0)};
    for (unsigned i = 0; i < count; i++)
        arguments[1 + i] = starts[i];
    dag_jump(dag, loop.body, arguments, 1 + count);
    dag_begin_block(dag, loop.body);
    loop.lane = dag_parameter(dag, dag->pointer_type);
    for (unsigned i = 0; i < count; i++)
        loop.carried[i] = dag_parameter(dag, dag_type(dag, starts[i]));
    return loop;
}

void dag_end_lane_loop(Dag *dag, const LaneLoop *loop, NodeId lanes, const NodeId *next) {
    BlockId done = dag_new_block(dag);
    NodeId lane = dag_binary_constant(dag, OP_ADD, loop->lane, 1);
    dag_unary(dag, OP_BRANCH, VT_VOID, dag_compare(dag, INT_ULT, lane, lanes));
    dag_add_argument(dag, lane);
    for (unsigned i = 0; i < loop->carried_count; i++)
        dag_add_argument(dag, next[i]);
    dag_add_edge(dag, loop->body, EDGE_ORDINARY, 0.75F);
    dag_add_edge(dag, done, EDGE_ORDINARY, 0.25F);
    dag_begin_block(dag, done);
}
