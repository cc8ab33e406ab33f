// Vectors of i1, and the compares and selects that make and use them.
//
// A mask is held as a vector of integers that are 0 or -1: the only part of its `parts` node. The
// integers are as wide as the lanes that were compared, so that a select on such lanes needs no
// conversion. Any other user converts the mask to the width that it needs. A lane that the IR
// leaves undefined is 0 or -1 like the rest: only padding may hold anything.
//
// A mask whose type is legal may be in a mask register instead, which mask_registers.c deals with.
// Whatever cannot be done there is done here, on its lanes.
#include "legalize/vector/vector.h"

ValueType mask_usual_type(ValueType type) {
    unsigned width = VECTOR_BITS / (unsigned)round_up_to_power_of_two(vt_lanes(type));
    return vt_with_width(type, MAX(width, 8));
}

NodeId mask_from_lanes(Dag *dag, NodeId lanes) {
    NodeList *parts = dag_new_list(dag, 1);
    parts->items[0] = lanes;
    ValueType type = vt_with_width(dag_type(dag, lanes), 1);
    return dag_add(dag, (Node){.opcode = OP_PARTS, .type = type, .list = parts});
}

NodeId mask_lanes(Dag *dag, NodeId mask, unsigned width) {
    Node node = *dag_at(dag, mask);
    ValueType type = vt_with_width(node.type, width);
    if (node.opcode == OP_PARTS)
        return dag_resize(dag, OP_SEXT, type, node.list->items[0]);
    if (node.opcode == OP_UNDEF)
        return dag_constant(dag, type, 0);
    if (!opcode_is(node.opcode, OPCODE_FLOATING))
        return mask_register_lanes(dag, mask, width);
    uint64_t *words = arena_zeroed(dag->arena, uint64_t, divide_rounding_up(vt_bits(type), 64));
    for (unsigned lane = 0; lane < vt_lanes(type); lane++)
        words_deposit(words, (uint64_t)lane * width, width, -node_constant_bits(&node, lane, 1));
    return dag_constant_words(dag, type, words);
}

NodeId mask_own_lanes(Dag *dag, NodeId mask) {
    if (dag_is(dag, mask, OP_PARTS))
        return vector_part(dag, mask, 0);
    return mask_lanes(dag, mask, vt_width(mask_usual_type(dag_type(dag, mask))));
}

// Of the widths that the operands span, the nearest to the usual one.
static unsigned common_width(Dag *dag, const Node *node) {
    unsigned usual = vt_width(mask_usual_type(node->type)), least = UINT32_MAX, most = 0;
    for (unsigned i = 0; i < node_operand_count(node); i++) {
        NodeId operand = node_operands(node)[i];
        if (!dag_is(dag, operand, OP_PARTS) || !vector_is_mask(dag, dag_type(dag, operand)))
            continue;
        unsigned width = vt_width(dag_type(dag, mask_own_lanes(dag, operand)));
        least = MIN(least, width);
        most = MAX(most, width);
    }
    return most == 0 ? usual : MIN(MAX(usual, least), most);
}

static NodeId widen_operand(Dag *dag, NodeId operand, unsigned width) {
    ValueType type = dag_type(dag, operand);
    if (vector_is_mask(dag, type))
        return mask_lanes(dag, operand, width);
    return dag_resize(dag, OP_SEXT, vt_with_width(type, width), operand);
}

// Gives each lane that a shuffle leaves undefined some lane of its first operand.
static const int32_t *choose_every_lane(Dag *dag, const Node *shuffle) {
    unsigned lanes = vt_lanes(shuffle->type);
    int32_t *mask = arena_copy(dag->arena, int32_t, shuffle->mask, lanes);
    for (unsigned lane = 0; lane < lanes; lane++)
        if (mask[lane] < 0)
            mask[lane] = (int32_t)(lane % vt_lanes(dag_type(dag, shuffle->operands[0])));
    return mask;
}

// Does the operation on the masks' integer lanes, once all have one width. Only operations that
// keep a lane 0 or -1 can be done so; the others go lane by lane.
NodeId mask_operation(Dag *dag, const Node *node) {
    NodeId result = mask_register_operation(dag, node);
    if (result)
        return result;
    unsigned width = common_width(dag, node);
    Node wide = *node;
    wide.type = vt_with_width(node->type, width);
    NodeId *operands = wide.operands;
    unsigned first = 0, end = node_operand_count(node);
    switch (node->opcode) {
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_SPLAT: break;
    case OP_SHUFFLE: wide.mask = choose_every_lane(dag, node); break;
    case OP_SELECT: first = 1; break;
    case OP_INSERT_LANE: end = 2; break;
    case OP_BUILD_VECTOR: {
        NodeList *list = dag_new_list(dag, end);
        operands = memcpy(list->items, node->list->items, end * sizeof(NodeId));
        wide.list = list;
        break;
    }
    default: return vector_unroll(dag, node);
    }
    for (unsigned i = first; i < end; i++)
        operands[i] = widen_operand(dag, operands[i], width);
    return mask_from_lanes(dag, dag_add(dag, wide));
}

// ---- From masks to scalars ----

// Takes the signs with one instruction if the target has it, and otherwise by a sum.
NodeId mask_part_bits(Dag *dag, NodeId part) {
    ValueType type = dag_type(dag, part);
    if (dag_supports(dag, OP_LANE_SIGNS, VT_I32, type))
        return dag_unary(dag, OP_LANE_SIGNS, VT_I32, part);
    if (type == VT_V8I16 && dag_supports(dag, OP_LANE_SIGNS, VT_I32, VT_V16I8)) {
        Node narrow = {.opcode = OP_NARROW, .type = VT_V16I8, .operands = {part, part}};
        return dag_binary_constant(dag, OP_AND, mask_part_bits(dag, dag_add(dag, narrow)), 0xff);
    }

    // Each lane keeps the bit that is its own, and they are added up.
    uint64_t weights[VECTOR_BITS / 64] = {0};
    unsigned width = vt_width(type);
    for (unsigned lane = 0; lane < vt_lanes(type); lane++)
        words_deposit(weights, (uint64_t)lane * width, width, UINT64_C(1) << lane % 8);
    NodeId bits = dag_binary(dag, OP_AND, part, dag_constant_words(dag, type, weights));
    if (type == VT_V16I8) {
        static const int32_t pairs[] = {0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15};
        bits = dag_shuffle(dag, type, bits, dag_undefined(dag, type), pairs);
        type = VT_V8I16;
        bits = dag_bitcast(dag, type, bits);
    }
    Node sum = {.opcode = OP_REDUCE, .variant = OP_ADD, .type = vt_element(type)};
    sum.operands[0] = bits;
    return dag_resize(dag, OP_ZEXT, VT_I32, dag_add(dag, sum));
}

// Whether any lane is set, or else whether all are.
static NodeId test_bits(Dag *dag, NodeId mask, bool is_any) {
    NodeId bits = dag_bitcast(dag, vt_integer(vt_lanes(dag_type(dag, mask))), mask);
    NodeId holds = dag_compare_constant(dag, is_any ? INT_NE : INT_EQ, bits, is_any ? 0 : -1);
    return dag_resize(dag, OP_ZEXT, VT_I1, holds);
}

// On i1 lanes, every reduction is one of three: whether any is set, whether all are, or their
// parity.
NodeId mask_reduce(Dag *dag, const Node *node) {
    NodeId mask = node->operands[0];
    Opcode opcode = node->variant;
    bool is_parity = opcode == OP_ADD || opcode == OP_XOR;
    bool is_any = opcode == OP_OR || opcode == OP_UMAX || opcode == OP_SMIN;
    if (is_parity && mask_is_in_register(dag, mask)) {
        NodeId bits = mask_register_bits(dag, mask);
        return dag_unary(dag, OP_TRUNC, VT_I1, dag_unary(dag, OP_CTPOP, dag_type(dag, bits), bits));
    }
    if (mask_is_in_register(dag, mask))
        return test_bits(dag, mask, is_any);
    NodeId lanes = mask_own_lanes(dag, mask);
    ValueType type = dag_type(dag, lanes);
    if (!is_parity && vector_part_count(dag, type) == 1 &&
        dag_supports(dag, OP_LANE_SIGNS, VT_I32, VT_V16I8))
        return test_bits(dag, mask, is_any);

    bool is_all = !is_parity && !is_any;
    if (!is_parity && vt_width(type) == 64) {
        type = vt_vector(VT_I32, 2 * vt_lanes(type));
        lanes = dag_bitcast(dag, type, lanes);
    }
    Node wide = {.opcode = OP_REDUCE, .type = vt_element(type)};
    wide.variant = is_parity ? OP_ADD : vector_supports(dag, OP_UMAX, type, type) ? OP_UMAX : OP_OR;
    wide.operands[0] = is_all ? dag_not(dag, lanes) : lanes;
    NodeId result = dag_unary(dag, OP_TRUNC, VT_I1, dag_add(dag, wide));
    return is_all ? dag_not(dag, result) : result;
}

// ---- Compares ----

// Any predicate, from the three that lanes can be compared by: equal, and signed or unsigned
// greater.
static NodeId compare_integer_lanes(Dag *dag, IntPredicate predicate, NodeId a, NodeId b) {
    ValueType type = dag_type(dag, a);
    switch (predicate) {
    case INT_EQ: return dag_binary(dag, OP_LANES_EQ, a, b);
    case INT_SGT: return dag_binary(dag, OP_LANES_SGT, a, b);
    case INT_UGT: return dag_binary(dag, OP_LANES_UGT, a, b);
    case INT_SLT:
    case INT_ULT:
    case INT_UGE: return compare_integer_lanes(dag, int_predicate_swapped(predicate), b, a);
    case INT_ULE:
        if (!vector_supports(dag, OP_LANES_UGT, type, type) &&
            vector_supports(dag, OP_UMIN, type, type))
            return dag_binary(dag, OP_LANES_EQ, dag_binary(dag, OP_UMIN, a, b), a);
        break;
    default: break;
    }
    return dag_not(dag, compare_integer_lanes(dag, int_predicate_inverse(predicate), a, b));
}

NodeId vector_integer_compare(Dag *dag, const Node *node) {
    NodeId a = node->operands[0], b = node->operands[1];
    if (vector_is_mask(dag, dag_type(dag, a))) {
        unsigned width = common_width(dag, node);
        a = mask_lanes(dag, a, width);
        b = mask_lanes(dag, b, width);
    }
    if (vector_is_scalarised(dag, dag_type(dag, a)))
        return vector_unroll(dag, node);
    NodeId mask = mask_register_compare(dag, OP_MASK_ICMP, node->variant, a, b);
    return mask ? mask : mask_from_lanes(dag, compare_integer_lanes(dag, node->variant, a, b));
}

// Any predicate, from the three that lanes can be compared by: equal, greater, and greater or
// equal.
static NodeId compare_float_lanes(Dag *dag, FloatPredicate predicate, NodeId a, NodeId b) {
    Node test = {.type = vt_as_integer(dag_type(dag, a)), .operands = {a, b}};
    switch (predicate) {
    case FLOAT_FALSE: return dag_constant(dag, test.type, 0);
    case FLOAT_OEQ: test.opcode = OP_LANES_FEQ; return dag_add(dag, test);
    case FLOAT_OGT: test.opcode = OP_LANES_FGT; return dag_add(dag, test);
    case FLOAT_OGE: test.opcode = OP_LANES_FGE; return dag_add(dag, test);
    case FLOAT_OLT:
    case FLOAT_OLE: return compare_float_lanes(dag, float_predicate_swapped(predicate), b, a);
    case FLOAT_ONE:
    case FLOAT_ORD: {
        NodeId less = compare_float_lanes(dag, FLOAT_OLT, a, b);
        NodeId rest = compare_float_lanes(dag, predicate & FLOAT_OGE, a, b);
        return dag_binary(dag, OP_OR, less, rest);
    }
    default:
        return dag_not(dag, compare_float_lanes(dag, float_predicate_inverse(predicate), a, b));
    }
}

NodeId vector_float_compare(Dag *dag, const Node *node) {
    NodeId a = node->operands[0], b = node->operands[1];
    NodeId mask = mask_register_compare(dag, OP_MASK_FCMP, node->variant, a, b);
    if (mask)
        return mask;
    ValueType type = dag_type(dag, a);
    for (Opcode opcode = OP_LANES_FEQ; opcode <= OP_LANES_FGE; opcode++)
        if (!vector_supports(dag, opcode, vt_as_integer(type), type))
            return vector_unroll(dag, node);
    return mask_from_lanes(dag, compare_float_lanes(dag, node->variant, a, b));
}

// ---- Selects ----

static NodeId blend_part(Dag *dag, const Node *node) {
    NodeId mask = node->operands[0], set = node->operands[1], clear = node->operands[2];
    const Node *inversion = dag_at(dag, mask);
    if (inversion->opcode == OP_XOR && dag_is_value(dag, inversion->operands[1], -1)) {
        mask = inversion->operands[0];
        SWAP(set, clear);
    }
    if (dag_is_value(dag, clear, 0))
        return dag_binary(dag, OP_AND, set, mask);
    if (dag_is_value(dag, set, 0))
        return dag_binary(dag, OP_AND, clear, dag_not(dag, mask));
    if (dag_is_value(dag, set, -1))
        return dag_binary(dag, OP_OR, clear, mask);
    return dag_ternary(dag, OP_BLEND, mask, set, clear);
}

NodeId vector_select(Dag *dag, const Node *node) {
    if (vector_is_scalarised(dag, node->type))
        return vector_unroll(dag, node);
    NodeId result =
        mask_register_select(dag, node->operands[0], node->operands[1], node->operands[2]);
    if (result)
        return result;
    Node blend = {.opcode = OP_BLEND, .type = vt_as_integer(node->type)};
    blend.operands[0] = mask_lanes(dag, node->operands[0], vt_width(node->type));
    for (unsigned i = 1; i <= 2; i++)
        blend.operands[i] = dag_bitcast(dag, blend.type, node->operands[i]);
    return dag_bitcast(dag, node->type, vector_map_parts(dag, &blend, blend_part));
}
