// Masks in registers of their own, with a bit for each lane. A target has those if it declares
// legal vectors of i1.
//
// Such a mask has two forms during the round: a legal node, which is in a mask register, and the
// `parts` node of mask.c, which holds integer lanes. Each operation makes the form that the target
// can make directly, and a user converts it only if it must. So a target may have mask registers
// for some types of lanes and not for others, and the others cost no more than before.
#include "legalize/vector/vector.h"

// The lanes from `first` on, as many as `type` has. Those past the mask's end are anything.
static NodeId part_of(Dag *dag, NodeId mask, ValueType type, unsigned first) {
    Node node = *dag_at(dag, mask);
    unsigned half = vt_lanes(node.type) / 2;
    if (node.type == type && first == 0)
        return mask;
    if (opcode_is(node.opcode, OPCODE_FLOATING))
        return vector_cut_constant(dag, &node, type, first);
    if (node.opcode == OP_JOIN && first % half + vt_lanes(type) <= half)
        return part_of(dag, node.operands[first / half], type, first % half);
    return dag_add(dag, (Node){.opcode = OP_MASK_PART,
                               .type = type,
                               .operands = {mask, dag_constant(dag, VT_I32, first)}});
}

static NodeId join(Dag *dag, NodeId low, NodeId high) {
    ValueType type = vt_vector(VT_I1, 2 * vt_lanes(dag_type(dag, low)));
    return dag_add(dag, (Node){.opcode = OP_JOIN, .type = type, .operands = {low, high}});
}

// The legal type of the mask that goes with each part of a vector; otherwise VT_VOID.
static ValueType mask_of_part(const Dag *dag, ValueType part) {
    ValueType mask = vt_with_width(part, 1);
    return vt_is_vector(part) && dag_type_is_legal(dag, mask) ? mask : VT_VOID;
}

// ---- Compares and selects, part by part ----

// Compares `count` parts from `first` on. The count is a power of two, as a legal mask's length is.
static NodeId compare_parts(Dag *dag, const Node *compare, unsigned first, unsigned count) {
    if (count > 1) {
        NodeId low = compare_parts(dag, compare, first, count / 2);
        return join(dag, low, compare_parts(dag, compare, first + count / 2, count / 2));
    }
    Node each = *compare;
    for (unsigned i = 0; i < 2; i++)
        each.operands[i] = vector_part(dag, compare->operands[i], first);
    return dag_add(dag, each);
}

// If the lanes were made from a mask register as 0 or -1, that mask; otherwise NO_NODE.
static NodeId source_of_lanes(const Dag *dag, NodeId lanes) {
    const Node *node = dag_at(dag, lanes);
    bool is_made = node->opcode == OP_MASK_SELECT && dag_is_value(dag, node->operands[1], -1) &&
                   dag_is_value(dag, node->operands[2], 0);
    return is_made ? node->operands[0] : NO_NODE;
}

NodeId mask_register_compare(Dag *dag, Opcode opcode, unsigned predicate, NodeId a, NodeId b) {
    ValueType type = dag_type(dag, a), whole = vt_with_width(type, 1);
    if (!dag_type_is_legal(dag, whole))
        return NO_NODE;
    ValueType part = vector_part_type(dag, type), each = mask_of_part(dag, part);
    if (each == VT_VOID || !dag_supports(dag, opcode, each, part))
        return NO_NODE;
    if (opcode == OP_MASK_ICMP && predicate == INT_SLT && dag_is_value(dag, b, 0) &&
        source_of_lanes(dag, a))
        return source_of_lanes(dag, a);
    Node compare = {opcode, (uint8_t)predicate, 0, each, .operands = {a, b}};
    return part_of(dag, compare_parts(dag, &compare, 0, vector_part_count(dag, type)), whole, 0);
}

NodeId mask_register_select(Dag *dag, NodeId mask, NodeId set, NodeId clear) {
    if (!mask_is_in_register(dag, mask))
        return NO_NODE;
    ValueType type = dag_type(dag, set), part = vector_part_type(dag, type);
    ValueType each = mask_of_part(dag, part);
    if (each == VT_VOID || !dag_supports(dag, OP_MASK_SELECT, part, each))
        return NO_NODE;
    NodeList *parts = vector_new_parts(dag, type);
    for (unsigned index = 0; index < parts->count; index++) {
        NodeId own = part_of(dag, mask, each, index * vt_lanes(each));
        NodeId where_set = vector_part(dag, set, index);
        parts->items[index] =
            dag_ternary(dag, OP_MASK_SELECT, own, where_set, vector_part(dag, clear, index));
    }
    return vector_from_parts(dag, type, parts);
}

// ---- Between the two forms ----

enum { LANE_WIDTHS = 4 };

// The widths to try for a conversion: the one that is wanted, the wider ones, and then the rest.
static unsigned width_to_try(unsigned wanted, unsigned attempt) {
    return 8U << (floor_log2(wanted / 8) + attempt) % LANE_WIDTHS;
}

NodeId mask_to_register(Dag *dag, NodeId mask) {
    if (!dag_is(dag, mask, OP_PARTS))
        return mask;
    unsigned width = vt_width(dag_type(dag, mask_own_lanes(dag, mask)));
    for (unsigned attempt = 0; attempt < LANE_WIDTHS; attempt++) {
        NodeId lanes = mask_lanes(dag, mask, width_to_try(width, attempt));
        NodeId zeros = dag_constant(dag, dag_type(dag, lanes), 0);
        NodeId result = mask_register_compare(dag, OP_MASK_ICMP, INT_SLT, lanes, zeros);
        if (result)
            return result;
    }
    dag_unsupported(dag, "putting this mask in a register");
}

NodeId mask_register_lanes(Dag *dag, NodeId mask, unsigned width) {
    for (unsigned attempt = 0; attempt < LANE_WIDTHS; attempt++) {
        ValueType type = vt_with_width(dag_type(dag, mask), width_to_try(width, attempt));
        NodeId ones = dag_constant(dag, type, -1);
        NodeId lanes = mask_register_select(dag, mask, ones, dag_constant(dag, type, 0));
        if (lanes)
            return dag_resize(dag, OP_SEXT, vt_with_width(type, width), lanes);
    }
    dag_unsupported(dag, "taking this mask out of its register");
}

// ---- Bits ----

static ValueType type_of_bits(ValueType mask) {
    return vt_lanes(mask) > 32 ? VT_I64 : VT_I32;
}

NodeId mask_register_bits(Dag *dag, NodeId mask) {
    Node node = *dag_at(dag, mask);
    ValueType type = type_of_bits(node.type);
    if (node.opcode == OP_MASK_FROM_BITS)
        return dag_keep_low_bits(dag, node.operands[0], vt_lanes(node.type));
    return dag_unary(dag, OP_MASK_BITS, type, mask);
}

NodeId mask_register_from_bits(Dag *dag, ValueType type, NodeId bits) {
    return dag_unary(dag, OP_MASK_FROM_BITS, type,
                     dag_resize(dag, OP_ANYEXT, type_of_bits(type), bits));
}

// ---- Operations on masks ----

// Whether the first `count` lanes of the shuffle are consecutive ones from `first` on.
static bool takes_run(const Node *shuffle, int32_t first, unsigned count) {
    for (unsigned lane = 0; lane < count; lane++)
        if (shuffle->mask[lane] >= 0 && shuffle->mask[lane] != first + (int32_t)lane)
            return false;
    return first >= 0;
}

// Whether the shuffle is its first operand, followed by lanes of a second that is all zeros.
static bool pads_with_zeros(const Dag *dag, const Node *shuffle, unsigned source_lanes) {
    for (unsigned lane = source_lanes; lane < vt_lanes(shuffle->type); lane++)
        if (shuffle->mask[lane] >= 0 && shuffle->mask[lane] < (int32_t)source_lanes)
            return false;
    return source_lanes < vt_lanes(shuffle->type) && takes_run(shuffle, 0, source_lanes) &&
           dag_is_value(dag, shuffle->operands[1], 0);
}

// Takes part of a mask, pads one, or joins two.
static NodeId shuffle_masks(Dag *dag, const Node *node) {
    NodeId a = node->operands[0], b = node->operands[1];
    unsigned lanes = vt_lanes(node->type), source_lanes = vt_lanes(dag_type(dag, a));
    if (!mask_is_in_register(dag, a))
        return NO_NODE;
    int32_t first = node->mask[0];
    if (first < (int32_t)source_lanes && takes_run(node, first, lanes) &&
        (dag_is(dag, b, OP_UNDEF) || (unsigned)first + lanes <= source_lanes))
        return part_of(dag, a, node->type, (unsigned)first);
    if (pads_with_zeros(dag, node, source_lanes))
        return mask_register_from_bits(
            dag, node->type,
            dag_resize(dag, OP_ZEXT, type_of_bits(node->type), mask_register_bits(dag, a)));
    if (lanes == 2 * source_lanes && takes_run(node, 0, lanes))
        return join(dag, a, mask_to_register(dag, b));
    return NO_NODE;
}

static bool is_computed_in_register(const Dag *dag, NodeId mask) {
    return !dag_is(dag, mask, OP_PARTS) && !opcode_is(dag_at(dag, mask)->opcode, OPCODE_FLOATING);
}

NodeId mask_register_operation(Dag *dag, const Node *node) {
    if (!dag_type_is_legal(dag, node->type))
        return NO_NODE;
    NodeId a = node->operands[0], b = node->operands[1];
    switch (node->opcode) {
    case OP_SHUFFLE: return shuffle_masks(dag, node);
    case OP_SPLAT:
        return mask_register_from_bits(dag, node->type,
                                       dag_resize(dag, OP_SEXT, type_of_bits(node->type), a));
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        if (!is_computed_in_register(dag, a) && !is_computed_in_register(dag, b))
            return NO_NODE;
        a = mask_to_register(dag, a);
        return dag_binary(dag, node->opcode, a, mask_to_register(dag, b));
    default: return NO_NODE;
    }
}

NodeId mask_register_operands(Dag *dag, const Node *node) {
    NodeList *list = dag_new_list(dag, node->list->count);
    bool has_changed = false;
    for (uint32_t i = 0; i < list->count; i++) {
        NodeId operand = node->list->items[i];
        bool is_mask = mask_has_register(dag, dag_type(dag, operand));
        list->items[i] = is_mask ? mask_to_register(dag, operand) : operand;
        has_changed |= list->items[i] != operand;
    }
    Node changed = *node;
    changed.list = list;
    return has_changed ? dag_add(dag, changed) : NO_NODE;
}
