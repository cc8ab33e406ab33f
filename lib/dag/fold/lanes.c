// Folds of the operations that build vectors, take them apart and move their lanes. Some only put
// an operation in the form that rules look for.
#include "dag/fold/fold.h"
#include "dag/legality.h"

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

// Follows lane `index` of a shuffle back to `*lane` of the vector that it returns, through an `and`
// with a constant that keeps the lane. Sets `*is_zero` if a constant makes the lane zero.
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

// A lane of a shuffle is a lane of one of its operands, and is read from there, with two
// exceptions. Lane 0 is the cheapest to read, so it is not exchanged for another. A lane from an
// undefined operand must agree with the same lane of the whole shuffle.
static NodeId fold_lane_of_shuffle(Dag *dag, const Node *extraction, const Node *shuffle,
                                   unsigned lane) {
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

// Finds the scalar that a lane was made from, if the number of the lane is a constant.
NodeId fold_extract_lane(Dag *dag, const Node *node) {
    Node vector = *dag_at(dag, node->operands[0]);
    if (!dag_is(dag, node->operands[1], OP_CONST))
        return NO_NODE;
    uint64_t lane = node_unsigned(dag_at(dag, node->operands[1]));
    unsigned width = vt_width(vector.type);
    if (lane >= vt_lanes(vector.type))
        return vt_is_scalable(vector.type) ? NO_NODE : dag_constant(dag, node->type, 0);
    if (node_is_constant(&vector)) {
        uint64_t *words = new_constant_words(dag, node->type);
        copy_constant_bits(words, 0, &vector, (unsigned)lane * width, width);
        return dag_constant_words(dag, node->type, words);
    }
    if (vector.opcode == OP_SHUFFLE)
        return fold_lane_of_shuffle(dag, node, &vector, (unsigned)lane);
    NodeId scalar = NO_NODE;
    if (vector.opcode == OP_BUILD_VECTOR)
        scalar = vector.list->items[lane];
    else if (vector.opcode == OP_SPLAT)
        scalar = vector.operands[0];
    else if (vector.opcode == OP_INSERT_LANE &&
             dag_is_value(dag, vector.operands[2], (int64_t)lane) &&
             !dag_is(dag, vector.operands[1], OP_UNDEF)) // which must agree with the whole vector
        scalar = vector.operands[1];
    if (!scalar || dag_type(dag, scalar) != node->type)
        return NO_NODE;
    return dag_keep_low_bits(dag, dag_defined(dag, scalar), width);
}

// A vector of constant and undefined lanes is a constant.
NodeId fold_build_vector(Dag *dag, const Node *node) {
    NodeId defined = NO_NODE;
    for (uint32_t lane = 0; lane < node->list->count; lane++) {
        const Node *scalar = dag_at(dag, node->list->items[lane]);
        if (node_is_constant(scalar))
            defined = node->list->items[lane];
        else if (scalar->opcode != OP_UNDEF)
            return NO_NODE;
    }
    if (!defined)
        return dag_undefined(dag, node->type);
    // An undefined lane copies a defined one, in the hope of a splat.
    unsigned width = vt_width(node->type);
    uint64_t *words = new_constant_words(dag, node->type);
    for (uint32_t lane = 0; lane < node->list->count; lane++) {
        NodeId scalar = node->list->items[lane];
        copy_constant_bits(words, lane * width,
                           dag_at(dag, dag_is(dag, scalar, OP_UNDEF) ? defined : scalar), 0, width);
    }
    return dag_constant_words(dag, node->type, words);
}

// A shuffle that leaves every lane of one operand where it is, is that operand.
static NodeId fold_to_operand(Dag *dag, const Node *node) {
    if (dag_type(dag, node->operands[0]) != node->type)
        return NO_NODE;
    int32_t lanes = (int32_t)vt_lanes(node->type);
    bool is_first = true;
    bool is_second = true;
    for (int32_t lane = 0; lane < lanes; lane++) {
        is_first &= node->mask[lane] < 0 || node->mask[lane] == lane;
        is_second &= node->mask[lane] < 0 || node->mask[lane] == lane + lanes;
    }
    return is_first ? node->operands[0] : is_second ? node->operands[1] : NO_NODE;
}

NodeId fold_shuffle(Dag *dag, const Node *node) {
    NodeId folded = fold_to_operand(dag, node);
    if (!folded)
        folded = fold_to_splat(dag, node);
    return folded ? folded : fold_to_shift(dag, node);
}
