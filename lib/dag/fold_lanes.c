// Folds that put operations on vectors in the forms that rules look for.
#include "dag/fold.h"

// The scalar that is known to be in a lane of the vector, or NO_NODE.
static NodeId scalar_in_lane(const Dag *dag, NodeId vector, int32_t lane) {
    const Node *node = dag_at(dag, vector);
    bool holds_it = node->opcode == OP_INSERT_LANE && dag_is_value(dag, node->operands[2], lane);
    return node->opcode == OP_SPLAT ? node->operands[0] : holds_it ? node->operands[1] : NO_NODE;
}

// The IR spells a splat as an insertion and a shuffle.
static NodeId fold_to_splat(Dag *dag, const Node *shuffle) {
    int32_t lane = shuffle->mask[0];
    if (vt_lanes(shuffle->type) < 2 || lane < 0 ||
        lane >= (int32_t)vt_lanes(dag_type(dag, shuffle->operands[0])))
        return NO_NODE;
    for (unsigned i = 1; i < vt_lanes(shuffle->type); i++)
        if (shuffle->mask[i] != lane)
            return NO_NODE;
    NodeId scalar = scalar_in_lane(dag, shuffle->operands[0], lane);
    return scalar && dag_type(dag, scalar) == vt_element(shuffle->type)
               ? dag_unary(dag, OP_SPLAT, shuffle->type, scalar)
               : NO_NODE;
}

// What a lane of a shuffle is: zero, or `*lane` of a vector, once any mask is taken off that.
static NodeId trace_lane(const Dag *dag, const Node *shuffle, unsigned index, unsigned *lane,
                         bool *is_zero) {
    unsigned lanes = vt_lanes(shuffle->type), width = vt_width(shuffle->type);
    NodeId source = shuffle->operands[(unsigned)shuffle->mask[index] / lanes];
    const Node *node = dag_at(dag, source);
    const Node *constant = node->opcode == OP_AND ? dag_at(dag, node->operands[1]) : node;
    *lane = (unsigned)shuffle->mask[index] % lanes;
    *is_zero = false;
    if (constant->opcode != OP_CONST && constant->opcode != OP_WIDE_CONST)
        return source;
    uint64_t bits = node_constant_bits(constant, *lane * width, width);
    *is_zero = bits == 0;
    return constant != node && bits == low_mask(width) ? node->operands[0] : source;
}

// Moving each odd lane down and clearing its place is a shift of lanes twice as wide.
static NodeId fold_to_shift(Dag *dag, const Node *shuffle) {
    unsigned lanes = vt_lanes(shuffle->type), width = vt_width(shuffle->type);
    ValueType pairs = vt_vector(vt_integer(2 * width), lanes / 2);
    if (width > 32 || lanes % 2 != 0 || dag_type(dag, shuffle->operands[0]) != shuffle->type)
        return NO_NODE;
    NodeId source = NO_NODE;
    for (unsigned i = 0; i < lanes; i++) {
        unsigned lane;
        bool is_zero;
        if (shuffle->mask[i] < 0)
            return NO_NODE;
        NodeId from = trace_lane(dag, shuffle, i, &lane, &is_zero);
        source = i == 0 ? from : source;
        if (i % 2 ? !is_zero : from != source || lane != i + 1)
            return NO_NODE;
    }
    if (!dag_type_is_legal(dag, pairs))
        return NO_NODE;
    return dag_bitcast(dag, shuffle->type,
                       dag_binary_constant(dag, OP_LSHR, dag_bitcast(dag, pairs, source), width));
}

NodeId fold_moved_lanes(Dag *dag, const Node *shuffle) {
    NodeId splat = fold_to_splat(dag, shuffle);
    return splat ? splat : fold_to_shift(dag, shuffle);
}

// Where a target can shift each lane by its own count, it is still cheaper to shift all by one.
NodeId fold_uniform_shift(Dag *dag, const Node *shift) {
    Opcode opcode = OP_SHL_ALL + (shift->opcode - OP_SHL);
    Node counts = *dag_at(dag, shift->operands[1]);
    if (counts.opcode != OP_CONST || counts.value == 0 ||
        dag_is(dag, shift->operands[0], OP_CONST) ||
        !dag_supports(dag, opcode, shift->type, shift->type))
        return NO_NODE;
    return dag_binary(dag, opcode, shift->operands[0],
                      dag_constant(dag, VT_I32, counts.value & (vt_width(shift->type) - 1)));
}

// A lane of a shuffle is a lane of one of its operands. The first is the cheapest to reach. One
// from an undefined operand is read from the shuffle, so that it agrees with the whole of that.
NodeId fold_lane_of_shuffle(Dag *dag, const Node *extraction, const Node *shuffle, unsigned lane) {
    ValueType source = dag_type(dag, shuffle->operands[0]);
    int32_t entry = shuffle->mask[lane];
    if (entry < 0 || dag_is(dag, shuffle->operands[(unsigned)entry / vt_lanes(source)], OP_UNDEF) ||
        (lane == 0 && source == shuffle->type && entry % (int32_t)vt_lanes(source) != 0))
        return NO_NODE;
    Node direct = *extraction;
    direct.operands[0] = shuffle->operands[(unsigned)entry / vt_lanes(source)];
    direct.operands[1] = dag_constant(dag, VT_I32, (unsigned)entry % vt_lanes(source));
    return dag_add(dag, direct);
}
