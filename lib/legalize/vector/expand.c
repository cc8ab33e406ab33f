// Operations that the target lacks for a vector, in terms of others that keep it in its registers.
// The types may be of any length, but their lanes are those of a legal vector.
#include "dag/float_bits.h"
#include "legalize/scalar/integers.h"
#include "legalize/vector/vector.h"

static bool has(const Dag *dag, Opcode opcode, ValueType type) {
    return vector_supports(dag, opcode, type, type);
}

static NodeId sign_bit(Dag *dag, ValueType type) {
    return dag_bit_range(dag, type, vt_width(type) - 1, vt_width(type));
}

// -1 in each lane that is negative.
static NodeId negative_lanes(Dag *dag, NodeId value) {
    return dag_binary(dag, OP_LANES_SGT, dag_constant(dag, dag_type(dag, value), 0), value);
}

static NodeId permute(Dag *dag, NodeId vector, const int32_t *mask) {
    ValueType type = dag_type(dag, vector);
    return dag_shuffle(dag, type, vector, dag_undefined(dag, type), mask);
}

// ---- Shifts ----

static Opcode shift_of_all(Opcode shift) {
    return OP_SHL_ALL + (shift - OP_SHL);
}

static NodeId shift_all(Dag *dag, Opcode opcode, NodeId value, unsigned count) {
    return dag_binary(dag, opcode, value, dag_constant(dag, VT_I32, count));
}

// As an i32, if it is the same in every lane; otherwise NO_NODE.
static NodeId uniform_count(Dag *dag, NodeId counts) {
    ValueType type = dag_type(dag, counts);
    NodeId part = vector_part(dag, counts, 0);
    for (unsigned index = 1; index < vector_part_count(dag, type); index++)
        if (vector_part(dag, counts, index) != part)
            return NO_NODE;
    Node node = *dag_at(dag, part);
    while (node.opcode == OP_JOIN && node.operands[0] == node.operands[1])
        node = *dag_at(dag, node.operands[0]);
    if (node.opcode == OP_CONST)
        return dag_constant(dag, VT_I32, node.value & (vt_width(type) - 1));
    if (node.opcode != OP_SPLAT)
        return NO_NODE;
    NodeId count = dag_resize(dag, OP_ANYEXT, vt_element(type), node.operands[0]);
    return dag_resize(dag, OP_ZEXT, VT_I32, count);
}

// Shifts by each power of two in turn, in the lanes whose count has that bit.
static NodeId shift_bit_by_bit(Dag *dag, const Node *node) {
    NodeId value = node->operands[0];
    unsigned width = vt_width(node->type);
    NodeId counts = shift_all(dag, OP_SHL_ALL, node->operands[1], width - floor_log2(width));
    for (unsigned step = width / 2; step > 0; step /= 2) {
        NodeId shifted = shift_all(dag, shift_of_all(node->opcode), value, step);
        value = dag_ternary(dag, OP_BLEND, negative_lanes(dag, counts), shifted, value);
        counts = dag_binary(dag, OP_ADD, counts, counts);
    }
    return value;
}

// With few lanes, it is shorter to shift all of them by each one's count, and to pick.
static NodeId shift_lane_by_lane(Dag *dag, const Node *node) {
    unsigned lanes = vt_lanes(node->type);
    NodeId result = NO_NODE;
    for (unsigned lane = 0; lane < lanes; lane++) {
        NodeId count = dag_extract_lane(dag, node->operands[1], lane);
        NodeId shifted = dag_binary(dag, shift_of_all(node->opcode), node->operands[0],
                                    dag_resize(dag, OP_ZEXT, VT_I32, count));
        int32_t *mask = arena_new(dag->arena, int32_t, lanes);
        for (unsigned i = 0; i < lanes; i++)
            mask[i] = i < lane ? (int32_t)i : i == lane ? (int32_t)(lanes + i) : -1;
        result = result ? dag_shuffle(dag, node->type, result, shifted, mask) : shifted;
    }
    return result;
}

// The count, as the exponent of a negative float, converts to minus its power of two. Unlike the
// power itself, that always fits. Padding may not, and so may raise an exception.
static NodeId shift_by_multiplying(Dag *dag, const Node *node) {
    const int64_t minus_one = 0xbf800000;
    NodeId bits = dag_binary_constant(dag, OP_ADD,
                                      shift_all(dag, OP_SHL_ALL, node->operands[1], 23), minus_one);
    NodeId powers = dag_bitcast(dag, vt_with_element(node->type, VT_F32), bits);
    powers = dag_negate(dag, dag_unary(dag, OP_FPTOSI, node->type, powers));
    return dag_binary(dag, OP_MUL, node->operands[0], powers);
}

static NodeId expand_shift(Dag *dag, const Node *node) {
    NodeId count = uniform_count(dag, node->operands[1]);
    if (count)
        return dag_binary(dag, shift_of_all(node->opcode), node->operands[0], count);
    if (node->opcode == OP_SHL && vt_width(node->type) == 32 && !dag_is_strict(dag))
        return shift_by_multiplying(dag, node);
    if (vt_lanes(node->type) <= 4)
        return shift_lane_by_lane(dag, node);
    return vt_width(node->type) <= 16 ? shift_bit_by_bit(dag, node)
                                      : vector_map_pieces(dag, node, vector_lanewise);
}

// Shifts pairs of bytes, and clears the bits that crossed from one into the other.
static NodeId shift_bytes(Dag *dag, const Node *node) {
    NodeId count = node->operands[1];
    NodeId pairs =
        dag_binary(dag, node->opcode, vector_view_as(dag, VT_I16, node->operands[0]), count);
    NodeId kept = dag_binary(dag, node->opcode == OP_SHL_ALL ? OP_SHL : OP_LSHR,
                             dag_constant(dag, VT_I32, 0xff), count);
    kept = dag_unary(dag, OP_SPLAT, node->type, dag_unary(dag, OP_TRUNC, VT_I8, kept));
    return dag_binary(dag, OP_AND, dag_bitcast(dag, node->type, pairs), kept);
}

static NodeId spread_sign_of_words(Dag *dag, const Node *node) {
    static const int32_t high_words[] = {1, 1, 3, 3, 5, 5, 7, 7, 9, 9, 11, 11, 13, 13, 15, 15};
    NodeId words = shift_all(dag, OP_ASHR_ALL, vector_view_as(dag, VT_I32, node->operands[0]), 31);
    return dag_bitcast(dag, node->type, permute(dag, words, high_words));
}

// A shift of all lanes by one count: as a shift by a count for each lane, or else from a logical
// shift, or a shift of wider lanes.
static NodeId expand_shift_of_all(Dag *dag, const Node *node) {
    ValueType type = node->type;
    NodeId value = node->operands[0], count = node->operands[1];
    Node by_lane = {.opcode = OP_SHL + (node->opcode - OP_SHL_ALL), .type = type};
    by_lane.operands[0] = value;
    by_lane.operands[1] =
        dag_unary(dag, OP_SPLAT, type, dag_resize(dag, OP_ZEXT, vt_element(type), count));
    if (has(dag, by_lane.opcode, type))
        return dag_add(dag, by_lane);

    unsigned width = vt_width(type);
    if (node->opcode == OP_ASHR_ALL) {
        if (dag_is_value(dag, count, width - 1) && has(dag, OP_LANES_SGT, type))
            return negative_lanes(dag, value);
        if (dag_is_value(dag, count, 63))
            return vector_map_parts(dag, node, spread_sign_of_words);
        NodeId sign = dag_is(dag, count, OP_CONST)
                          ? dag_binary(dag, OP_LSHR, sign_bit(dag, type), by_lane.operands[1])
                          : dag_binary(dag, OP_LSHR_ALL, sign_bit(dag, type), count);
        NodeId shifted = dag_binary(dag, OP_LSHR_ALL, value, count);
        return dag_binary(dag, OP_SUB, dag_binary(dag, OP_XOR, shifted, sign), sign);
    }
    return width == 8 ? vector_map_parts(dag, node, shift_bytes) : vector_unroll(dag, &by_lane);
}

// ---- Products ----

// The bits from `shift` up of the product in lanes twice as wide.
static NodeId multiply_wider(Dag *dag, const Node *node, Opcode extension, unsigned shift) {
    ValueType wide = vt_with_width(node->type, 2 * vt_width(node->type));
    if (vt_width(node->type) > 32 || !has(dag, OP_MUL, wide))
        return NO_NODE;
    NodeId a = dag_unary(dag, extension, wide, node->operands[0]);
    NodeId b = dag_unary(dag, extension, wide, node->operands[1]);
    NodeId product = dag_binary_constant(dag, OP_LSHR, dag_binary(dag, OP_MUL, a, b), shift);
    return dag_unary(dag, OP_TRUNC, node->type, product);
}

// A negative factor is its unsigned self less a power of two, which takes the other off the top.
static NodeId signed_high_product(Dag *dag, const Node *node) {
    if (!has(dag, OP_UMULH, node->type))
        return multiply_wider(dag, node, OP_SEXT, vt_width(node->type));
    NodeId product = dag_binary(dag, OP_UMULH, node->operands[0], node->operands[1]);
    for (unsigned i = 0; i < 2; i++) {
        NodeId sign =
            dag_binary_constant(dag, OP_ASHR, node->operands[i], vt_width(node->type) - 1);
        product =
            dag_binary(dag, OP_SUB, product, dag_binary(dag, OP_AND, sign, node->operands[!i]));
    }
    return product;
}

// ---- Compares ----

static NodeId blend_bits(Dag *dag, NodeId mask, NodeId set, NodeId clear) {
    NodeId changes = dag_binary(dag, OP_AND, dag_binary(dag, OP_XOR, set, clear), mask);
    return dag_binary(dag, OP_XOR, changes, clear);
}

static NodeId equal_by_halves(Dag *dag, const Node *node) {
    static const int32_t other_half[] = {1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14};
    NodeId a = vector_view_as(dag, VT_I32, node->operands[0]);
    NodeId halves = dag_binary(dag, OP_LANES_EQ, a, vector_view_as(dag, VT_I32, node->operands[1]));
    NodeId both = dag_binary(dag, OP_AND, halves, permute(dag, halves, other_half));
    return dag_bitcast(dag, node->type, both);
}

// If the top bits agree, b - a cannot overflow and its sign tells. Otherwise they tell.
static NodeId greater_by_subtraction(Dag *dag, const Node *node) {
    NodeId a = node->operands[0], b = node->operands[1];
    NodeId differ = dag_binary(dag, OP_XOR, a, b), difference = dag_binary(dag, OP_SUB, b, a);
    NodeId top = blend_bits(dag, differ, node->opcode == OP_LANES_SGT ? b : a, difference);
    return shift_all(dag, OP_ASHR_ALL, top, vt_width(node->type) - 1);
}

static NodeId expand_greater(Dag *dag, const Node *node) {
    if (!has(dag, OP_LANES_SGT, node->type))
        return greater_by_subtraction(dag, node);
    if (vector_is_never_negative(dag, node->operands[0]) &&
        vector_is_never_negative(dag, node->operands[1]))
        return dag_binary(dag, OP_LANES_SGT, node->operands[0], node->operands[1]);
    NodeId sign = sign_bit(dag, node->type);
    NodeId a = dag_binary(dag, OP_XOR, node->operands[0], sign);
    return dag_binary(dag, OP_LANES_SGT, a, dag_binary(dag, OP_XOR, node->operands[1], sign));
}

// ---- Moving bytes ----

static NodeId extend_half(Dag *dag, const Node *node) {
    NodeId value = node->operands[0];
    bool is_signed = node->opcode == OP_SEXT_LOW || node->opcode == OP_SEXT_HIGH;
    bool is_high = node->opcode == OP_ZEXT_HIGH || node->opcode == OP_SEXT_HIGH;
    NodeId tops =
        is_signed ? negative_lanes(dag, value) : dag_constant(dag, dag_type(dag, value), 0);
    return dag_bitcast(dag, node->type, vector_interleave(dag, value, tops, is_high));
}

static NodeId narrow(Dag *dag, const Node *node) {
    NodeId low = dag_bitcast(dag, node->type, node->operands[0]);
    return vector_deinterleave(dag, low, dag_bitcast(dag, node->type, node->operands[1]), 0);
}

static NodeId swap_bytes(Dag *dag, const Node *node) {
    int32_t *mask = arena_new(dag->arena, int32_t, vt_bytes(node->type));
    for (unsigned i = 0; i < vt_bytes(node->type); i++)
        mask[i] = (int32_t)(i ^ (vt_width(node->type) / 8 - 1));
    NodeId bytes = permute(dag, vector_view_as(dag, VT_I8, node->operands[0]), mask);
    return dag_bitcast(dag, node->type, bytes);
}

// ---- The rest ----

// Both halves convert exactly, so only their sum is rounded.
static NodeId unsigned_words_to_floats(Dag *dag, const Node *node) {
    const int64_t two_to_the_16 = 0x47800000;
    NodeId words = node->operands[0];
    if (vt_element(node->type) != VT_F32 ||
        !vector_supports(dag, OP_SITOFP, node->type, dag_type(dag, words)))
        return NO_NODE;
    NodeId low = dag_binary_constant(dag, OP_AND, words, 0xffff);
    NodeId high = dag_binary_constant(dag, OP_LSHR, words, 16);
    high = dag_unary(dag, OP_SITOFP, node->type, high);
    high = dag_binary_constant(dag, OP_FMUL, high, two_to_the_16);
    return dag_binary(dag, OP_FADD, high, dag_unary(dag, OP_SITOFP, node->type, low));
}

// A float that is too large for a signed word has 2^31 taken off first, and put back afterwards.
static NodeId floats_to_unsigned_words(Dag *dag, const Node *node) {
    const int64_t two_to_the_31 = 0x4f000000;
    NodeId floats = node->operands[0];
    ValueType type = dag_type(dag, floats);
    if (vt_element(type) != VT_F32 || !vector_supports(dag, OP_FPTOSI, node->type, type))
        return NO_NODE;
    NodeId limit = dag_constant(dag, type, two_to_the_31);
    NodeId is_large = dag_add(
        dag, (Node){.opcode = OP_LANES_FGE, .type = node->type, .operands = {floats, limit}});
    NodeId excess =
        dag_bitcast(dag, type, dag_binary_constant(dag, OP_AND, is_large, two_to_the_31));
    NodeId words = dag_unary(dag, OP_FPTOSI, node->type, dag_binary(dag, OP_FSUB, floats, excess));
    return dag_binary(dag, OP_XOR, words, dag_binary_constant(dag, OP_SHL, is_large, 31));
}

// Operations that have an expansion made for vectors get that. The rest get the one that serves
// scalars too.
NodeId vector_expand(Dag *dag, const Node *node) {
    switch (node->opcode) {
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: return expand_shift(dag, node);
    case OP_SHL_ALL:
    case OP_LSHR_ALL:
    case OP_ASHR_ALL: return expand_shift_of_all(dag, node);
    case OP_MUL: return multiply_wider(dag, node, OP_ANYEXT, 0);
    case OP_UMULH: return multiply_wider(dag, node, OP_ZEXT, vt_width(node->type));
    case OP_SMULH: return signed_high_product(dag, node);
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM: return divide_by_constant(dag, node);
    case OP_FPTOUI: return floats_to_unsigned_words(dag, node);
    case OP_FPTOSI:
    case OP_SITOFP: return NO_NODE;
    case OP_UITOFP: return unsigned_words_to_floats(dag, node);
    case OP_LANES_EQ:
        assert(vt_width(node->type) == 64);
        return vector_map_parts(dag, node, equal_by_halves);
    case OP_LANES_SGT:
    case OP_LANES_UGT: return expand_greater(dag, node);
    case OP_BLEND: return blend_bits(dag, node->operands[0], node->operands[1], node->operands[2]);
    case OP_ZEXT_LOW:
    case OP_ZEXT_HIGH:
    case OP_SEXT_LOW:
    case OP_SEXT_HIGH: return extend_half(dag, node);
    case OP_NARROW: return narrow(dag, node);
    case OP_BSWAP: return vector_map_parts(dag, node, swap_bytes);
    default:
        return vt_is_float(node->type) ? expand_float_operation(dag, node)
                                       : expand_integer_operation(dag, node);
    }
}
