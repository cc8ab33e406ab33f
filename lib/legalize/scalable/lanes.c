// Between scalars and scalable vectors: filling, numbering, reading, writing and reducing lanes.
#include "legalize/scalable/scalable.h"

// The type that a lane has outside its vector, once it is legal; VT_VOID for a float that the
// target has only in vectors.
static ValueType outside_type(const Dag *dag, ValueType vector) {
    ValueType element = vt_element(vector);
    if (dag_type_is_legal(dag, element))
        return element;
    return vt_is_float(element) ? VT_VOID : VT_I32;
}

static NodeList *new_parts(Dag *dag, ValueType type) {
    return dag_new_list(dag, scalable_slice_count(type, scalable_part_lanes(dag, type)));
}

// ---- Filling ----

static NodeId splat_of_part(Dag *dag, ValueType type, NodeId scalar) {
    if (vt_width(type) == 1)
        return dag_first_lanes(dag, type, dag_resize(dag, OP_SEXT, dag->pointer_type, scalar));
    if (outside_type(dag, type) == VT_VOID)
        return dag_bitcast(dag, type,
                           dag_splat(dag, vt_as_integer(type), dag_float_bits(dag, scalar)));
    return dag_splat(dag, type, dag_resize(dag, OP_ANYEXT, outside_type(dag, type), scalar));
}

NodeId scalable_splat(Dag *dag, const Node *node) {
    NodeList *parts = dag_new_list(dag, 1);
    parts->items[0] = splat_of_part(dag, scalable_part_type(dag, node->type), node->operands[0]);
    return scalable_from_slices(dag, node->type, parts);
}

NodeId scalable_series(Dag *dag, const Node *node) {
    if (vt_width(node->type) == 1)
        return scalable_through_bytes(dag, node);
    ValueType part = scalable_part_type(dag, node->type), scalar = outside_type(dag, part);
    NodeId start = dag_resize(dag, OP_SEXT, scalar, node->operands[0]);
    NodeId step = dag_resize(dag, OP_SEXT, scalar, node->operands[1]);
    NodeList *parts = new_parts(dag, node->type);
    for (unsigned index = 0; index < parts->count; index++) {
        NodeId before = dag_vscale(dag, (int64_t)index * vt_lanes(part));
        before = dag_binary(dag, OP_MUL, dag_resize(dag, OP_ZEXT, scalar, before), step);
        NodeId first = dag_binary(dag, OP_ADD, start, before);
        parts->items[index] =
            dag_add(dag, (Node){.opcode = OP_SERIES, .type = part, .operands = {first, step}});
    }
    return scalable_from_slices(dag, node->type, parts);
}

NodeId scalable_lanes_below(Dag *dag, const Node *node) {
    ValueType part = scalable_part_type(dag, node->type);
    NodeList *parts = new_parts(dag, node->type);
    for (unsigned index = 0; index < parts->count; index++) {
        NodeId first = node->operands[0];
        Opcode sum = index == 0 || dag_is_value(dag, first, 0) ? OP_ADD : OP_UADD_SAT;
        first = dag_binary(dag, sum, first, dag_vscale(dag, (int64_t)index * vt_lanes(part)));
        parts->items[index] = dag_lanes_between(dag, part, first, node->operands[1]);
    }
    return scalable_from_slices(dag, node->type, parts);
}

// ---- One lane ----

// A predicate of the lanes up to and including this one.
static NodeId lanes_through(Dag *dag, ValueType type, NodeId lane) {
    return dag_first_lanes(dag, type, dag_binary_constant(dag, OP_ADD, lane, 1));
}

static bool is_always_in(const Dag *dag, NodeId lane, ValueType part) {
    return dag_is(dag, lane, OP_CONST) && node_unsigned(dag_at(dag, lane)) < vt_lanes(part);
}

// Of a legal vector, in its outside_type.
static NodeId lane_of_part(Dag *dag, NodeId part, NodeId lane) {
    ValueType type = dag_type(dag, part);
    if (!is_always_in(dag, lane, type)) {
        NodeId wanted = lanes_through(dag, type, lane);
        part = dag_add(dag,
                       (Node){.opcode = OP_LAST_ACTIVE, .type = type, .operands = {wanted, part}});
        lane = dag_constant(dag, VT_I32, 0);
    }
    lane = dag_resize(dag, OP_ZEXT, VT_I32, lane);
    return dag_add(dag, (Node){.opcode = OP_EXTRACT_LANE,
                               .type = outside_type(dag, type),
                               .operands = {part, lane}});
}

// A vectorised loop tests lane 0 of its `lanes_below` predicate to see whether it goes on. That is
// only a comparison of two scalars.
static NodeId lane_of_predicate(Dag *dag, const Node *node) {
    Node first = *dag_at(dag, scalable_part(dag, node->operands[0], 0));
    if (first.opcode != OP_LANES_BELOW || !dag_is_value(dag, node->operands[1], 0))
        return scalable_through_bytes(dag, node);
    return dag_resize(dag, OP_ZEXT, node->type,
                      dag_compare(dag, INT_ULT, first.operands[0], first.operands[1]));
}

// Takes the lane from each part, and keeps it from the last part that starts at or before it.
NodeId scalable_extract_lane(Dag *dag, const Node *node) {
    NodeId vector = node->operands[0];
    NodeId lane = dag_resize(dag, OP_ZEXT, dag->pointer_type, node->operands[1]);
    ValueType type = dag_type(dag, vector), part = scalable_part_type(dag, type);
    if (vt_width(type) == 1)
        return lane_of_predicate(dag, node);
    if (outside_type(dag, type) == VT_VOID)
        return dag_bitcast(dag, node->type, dag_lane_at(dag, dag_float_bits(dag, vector), lane));
    unsigned count = is_always_in(dag, lane, part) ? 1 : scalable_slice_count(type, vt_lanes(part));
    NodeId result = lane_of_part(dag, scalable_part(dag, vector, 0), lane);
    for (unsigned index = 1; index < count; index++) {
        NodeId start = dag_vscale(dag, (int64_t)index * vt_lanes(part));
        NodeId within = dag_binary(dag, OP_SUB, lane, start);
        NodeId found = lane_of_part(dag, scalable_part(dag, vector, index), within);
        result = dag_select(dag, dag_compare(dag, INT_UGE, lane, start), found, result);
    }
    return dag_resize(dag, OP_ZEXT, node->type, result);
}

NodeId scalable_insert_lane(Dag *dag, const Node *node) {
    NodeId everywhere = dag_splat(dag, node->type, node->operands[1]);
    if (dag_is(dag, node->operands[0], OP_UNDEF))
        return everywhere;
    NodeId lane = dag_resize(dag, OP_ZEXT, dag->pointer_type, node->operands[2]);
    NodeId before = dag_first_lanes(dag, node->type, lane);
    NodeId only = dag_binary(dag, OP_XOR, lanes_through(dag, node->type, lane), before);
    return dag_select(dag, only, everywhere, node->operands[0]);
}

// ---- Reductions ----

// Combines `start` with each lane in turn.
static NodeId reduce_by_loop(Dag *dag, Opcode opcode, NodeId start, NodeId vector) {
    LaneLoop loop = dag_begin_lane_loop(dag, &start, 1);
    NodeId next = dag_binary(dag, opcode, loop.carried[0], dag_lane_at(dag, vector, loop.lane));
    dag_end_lane_loop(dag, &loop, dag_lane_count(dag, dag_type(dag, vector)), &next);
    return next;
}

// A scalar that leaves the reduction of the vector as it is.
static NodeId neutral_lane(Dag *dag, Opcode opcode, NodeId vector) {
    NodeId identity = dag_identity(dag, opcode, vt_element(dag_type(dag, vector)));
    return identity ? identity : dag_extract_lane(dag, vector, 0);
}

// The parts, with neutral lanes for their padding.
static const NodeList *parts_to_reduce(Dag *dag, Opcode opcode, NodeId vector) {
    ValueType type = dag_type(dag, vector), part = scalable_part_type(dag, type);
    NodeList *parts = scalable_slices(dag, vector, vt_lanes(part));
    if (scalable_has_padding(dag, type)) {
        unsigned last = parts->count - 1;
        NodeId real = scalable_real_lanes(dag, type, vt_lanes(part), last);
        NodeId neutral = dag_splat(dag, part, neutral_lane(dag, opcode, vector));
        parts->items[last] = dag_select(dag, real, parts->items[last], neutral);
    }
    return parts;
}

static NodeId combine_parts(Dag *dag, Opcode opcode, NodeId vector) {
    const NodeList *parts = parts_to_reduce(dag, opcode, vector);
    NodeId combined = parts->items[0];
    for (unsigned index = 1; index < parts->count; index++)
        combined = dag_binary(dag, opcode, combined, parts->items[index]);
    return combined;
}

// Each reduction of bits asks whether an odd number of them is set, or all, or any.
static NodeId reduce_predicate(Dag *dag, Opcode opcode, NodeId predicate) {
    bool wants_parity = opcode == OP_ADD || opcode == OP_XOR;
    bool wants_all = opcode == OP_AND || opcode == OP_MUL || opcode == OP_UMIN || opcode == OP_SMAX;
    predicate = combine_parts(dag, wants_parity ? OP_XOR : OP_OR,
                              wants_all ? dag_not(dag, predicate) : predicate);
    NodeId count = dag_unary(dag, OP_COUNT_ACTIVE, dag->pointer_type, predicate);
    if (!wants_parity)
        count = dag_compare_constant(dag, wants_all ? INT_EQ : INT_NE, count, 0);
    return dag_resize(dag, OP_ZEXT, VT_I1, count);
}

static bool can_reduce(const Dag *dag, Opcode opcode, ValueType type) {
    ValueType part = scalable_part_type(dag, type);
    return opcode != OP_MUL && opcode != OP_FMUL && dag_supports(dag, opcode, part, part);
}

NodeId scalable_reduce(Dag *dag, const Node *node) {
    NodeId vector = node->operands[0];
    Opcode opcode = node->variant;
    if (node->type == VT_I1)
        return reduce_predicate(dag, opcode, vector);
    NodeId combined = combine_parts(dag, opcode, vector);
    ValueType part = dag_type(dag, combined);
    if (!can_reduce(dag, opcode, part))
        return reduce_by_loop(dag, opcode, neutral_lane(dag, opcode, combined), combined);
    NodeId reduced = dag_add(dag, (Node){OP_REDUCE_LANES, opcode, 0, part, .operands = {combined}});
    return dag_extract_lane(dag, reduced, 0);
}

NodeId scalable_reduce_in_order(Dag *dag, const Node *node) {
    NodeId vector = node->operands[1];
    ValueType type = dag_type(dag, vector);
    if (!can_reduce(dag, node->variant, type))
        return reduce_by_loop(dag, node->variant, node->operands[0], vector);
    const NodeList *parts = parts_to_reduce(dag, OP_FADD, vector);
    NodeId sum = dag_splat(dag, scalable_part_type(dag, type), node->operands[0]);
    for (unsigned index = 0; index < parts->count; index++)
        sum = dag_binary(dag, OP_SUM_IN_ORDER, sum, parts->items[index]);
    return dag_extract_lane(dag, sum, 0);
}
