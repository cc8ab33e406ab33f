// Each integer operation in terms of simpler ones. These hold at every width, and on vectors.
#include "legalize/scalar/integers.h"

static bool supports(const Dag *dag, Opcode opcode, ValueType type) {
    return dag_supports(dag, opcode, type, type);
}

static NodeId sign_of(Dag *dag, NodeId a) {
    return dag_binary_constant(dag, OP_ASHR, a, vt_width(dag_type(dag, a)) - 1);
}

// ---- Products ----

// From the products of half words, for a type with nothing wider.
static NodeId high_product_by_halves(Dag *dag, NodeId a, NodeId b) {
    unsigned half = vt_width(dag_type(dag, a)) / 2;
    NodeId a_low = dag_extend_in_place(dag, OP_ZEXT, a, half);
    NodeId b_low = dag_extend_in_place(dag, OP_ZEXT, b, half);
    NodeId a_high = dag_binary_constant(dag, OP_LSHR, a, half);
    NodeId b_high = dag_binary_constant(dag, OP_LSHR, b, half);
    NodeId carry = dag_binary_constant(dag, OP_LSHR, dag_binary(dag, OP_MUL, a_low, b_low), half);
    NodeId first = dag_binary(dag, OP_ADD, dag_binary(dag, OP_MUL, a_high, b_low), carry);
    carry = dag_extend_in_place(dag, OP_ZEXT, first, half);
    NodeId second = dag_binary(dag, OP_ADD, dag_binary(dag, OP_MUL, a_low, b_high), carry);
    NodeId high = dag_binary(dag, OP_MUL, a_high, b_high);
    high = dag_binary(dag, OP_ADD, high, dag_binary_constant(dag, OP_LSHR, first, half));
    return dag_binary(dag, OP_ADD, high, dag_binary_constant(dag, OP_LSHR, second, half));
}

// The high half of a product: from the target's full product, from a product in twice the width, or
// from those of half words.
static NodeId expand_high_product(Dag *dag, Opcode opcode, NodeId a, NodeId b) {
    ValueType type = dag_type(dag, a);
    unsigned width = vt_width(type);
    Opcode pair = opcode == OP_UMULH ? OP_UMUL_PAIR : OP_SMUL_PAIR;
    if (!vt_is_vector(type) && supports(dag, pair, type))
        return dag_result(dag, dag_binary(dag, pair, a, b), 1, type);
    bool has_nothing_wider = type == dag->pointer_type || (vt_is_vector(type) && width == 64);
    if (!has_nothing_wider) {
        if (2 * width > MAX_INTEGER_BITS)
            return NO_NODE;
        ValueType wide = vt_with_width(type, 2 * width);
        Opcode extension = opcode == OP_UMULH ? OP_ZEXT : OP_SEXT;
        a = dag_unary(dag, extension, wide, a);
        NodeId product = dag_binary(dag, OP_MUL, a, dag_unary(dag, extension, wide, b));
        return dag_unary(dag, OP_TRUNC, type, dag_binary_constant(dag, OP_LSHR, product, width));
    }
    if (opcode == OP_UMULH)
        return high_product_by_halves(dag, a, b);
    NodeId high = dag_binary(dag, OP_UMULH, a, b);
    high = dag_binary(dag, OP_SUB, high, dag_binary(dag, OP_AND, sign_of(dag, a), b));
    return dag_binary(dag, OP_SUB, high, dag_binary(dag, OP_AND, sign_of(dag, b), a));
}

// ---- Overflow and saturation ----

// The condition that the operation overflows, from its result and its operands.
static NodeId expand_overflow(Dag *dag, Opcode opcode, NodeId a, NodeId b) {
    switch (opcode) {
    case OP_UADD_OVERFLOW: return dag_compare(dag, INT_ULT, dag_binary(dag, OP_ADD, a, b), b);
    case OP_UMUL_OVERFLOW:
        return dag_compare_constant(dag, INT_NE, dag_binary(dag, OP_UMULH, a, b), 0);
    case OP_SMUL_OVERFLOW: {
        NodeId high = dag_binary(dag, OP_SMULH, a, b);
        return dag_compare(dag, INT_NE, high, sign_of(dag, dag_binary(dag, OP_MUL, a, b)));
    }
    default: {
        // The result's sign differs from a's although b's could not have changed it.
        bool adds = opcode == OP_SADD_OVERFLOW;
        NodeId result = dag_binary(dag, adds ? OP_ADD : OP_SUB, a, b);
        NodeId changed = dag_binary(dag, OP_XOR, result, a);
        NodeId impossible = dag_binary(dag, OP_XOR, adds ? result : a, b);
        return dag_compare_constant(dag, INT_SLT, dag_binary(dag, OP_AND, changed, impossible), 0);
    }
    }
}

static NodeId expand_signed_saturation(Dag *dag, Opcode opcode, NodeId a, NodeId b) {
    ValueType type = dag_type(dag, a);
    bool adds = opcode == OP_SADD_SAT;
    NodeId result = dag_binary(dag, adds ? OP_ADD : OP_SUB, a, b);
    NodeId sign = sign_of(dag, a);
    NodeId limit = dag_binary(dag, OP_XOR, sign, dag_bit_range(dag, type, 0, vt_width(type) - 1));
    return dag_select(dag, dag_condition(dag, adds ? OP_SADD_OVERFLOW : OP_SSUB_OVERFLOW, 0, a, b),
                      limit, result);
}

// ---- Rotates ----

// A funnel shift as two shifts and an `or`.
static NodeId expand_funnel(Dag *dag, bool is_left, NodeId high, NodeId low, NodeId distance) {
    unsigned width = vt_width(dag_type(dag, high));
    if (width == 1)
        return is_left ? high : low;
    if (dag_is(dag, distance, OP_CONST) && (width <= 64 || dag_at(dag, distance)->value >= 0)) {
        int64_t count = (int64_t)(node_unsigned(dag_at(dag, distance)) % width);
        if (count == 0)
            return is_left ? high : low;
        count = is_left ? count : width - count;
        high = dag_binary_constant(dag, OP_SHL, high, count);
        return dag_binary(dag, OP_OR, high, dag_binary_constant(dag, OP_LSHR, low, width - count));
    }
    // The far word moves in two steps, so that neither is by the whole width.
    distance = dag_binary_constant(dag, OP_UREM, distance, width);
    NodeId last = dag_constant(dag, dag_type(dag, high), width - 1);
    NodeId rest = dag_binary(dag, is_power_of_two(width) ? OP_XOR : OP_SUB, last, distance);
    Opcode away = is_left ? OP_LSHR : OP_SHL;
    NodeId near = dag_binary(dag, is_left ? OP_SHL : OP_LSHR, is_left ? high : low, distance);
    NodeId far =
        dag_binary(dag, away, dag_binary_constant(dag, away, is_left ? low : high, 1), rest);
    return dag_binary(dag, OP_OR, near, far);
}

static NodeId expand_rotate(Dag *dag, Opcode opcode, NodeId a, NodeId distance) {
    Opcode opposite = opcode == OP_ROTL ? OP_ROTR : OP_ROTL;
    ValueType type = dag_type(dag, a);
    if (!supports(dag, opposite, type))
        return expand_funnel(dag, opcode == OP_ROTL, a, a, distance);
    distance = dag_negate(dag, distance);
    if (dag_is(dag, distance, OP_CONST))
        distance = dag_binary_constant(dag, OP_AND, distance, vt_width(type) - 1);
    return dag_binary(dag, opposite, a, distance);
}

// ---- Counting and reversing bits ----

// Counts or reverses the bits of a split integer by its two halves, so that in the end each word
// gets the target's own instruction.
static NodeId expand_by_halves(Dag *dag, const Node *node) {
    unsigned word = vt_width(dag->pointer_type);
    unsigned low_width = part_count(dag, node->type) / 2 * word;
    unsigned high_width = vt_width(node->type) - low_width;
    NodeId a = node->operands[0];
    NodeId halves[2] = {dag_unary(dag, OP_TRUNC, vt_integer(low_width), a), NO_NODE};
    halves[1] = dag_unary(dag, OP_TRUNC, vt_integer(high_width),
                          dag_binary_constant(dag, OP_LSHR, a, low_width));
    bool reverses = node->opcode == OP_BSWAP || node->opcode == OP_BITREVERSE;
    NodeId results[2];
    for (unsigned i = 0; i < 2; i++) {
        results[i] = dag_unary(dag, node->opcode, dag_type(dag, halves[i]), halves[i]);
        results[i] =
            dag_resize(dag, OP_ZEXT, reverses ? node->type : dag->pointer_type, results[i]);
    }
    if (reverses)
        return dag_binary(dag, OP_OR, dag_binary_constant(dag, OP_SHL, results[0], high_width),
                          results[1]);
    NodeId count;
    if (node->opcode == OP_CTPOP) {
        count = dag_binary(dag, OP_ADD, results[0], results[1]);
    } else {
        unsigned first = node->opcode == OP_CTLZ;
        NodeId beyond =
            dag_binary_constant(dag, OP_ADD, results[!first], first ? high_width : low_width);
        count = dag_select(dag, dag_compare_constant(dag, INT_NE, halves[first], 0), results[first],
                           beyond);
    }
    return dag_unary(dag, OP_ZEXT, node->type, count);
}

// The low `size` bits of every 2 * `size`.
static NodeId alternate_groups(Dag *dag, NodeId a, unsigned size) {
    uint64_t pattern = UINT64_MAX / ((UINT64_C(1) << size) + 1);
    return dag_binary_constant(dag, OP_AND, a, (int64_t)pattern);
}

static NodeId swap_groups(Dag *dag, NodeId a, unsigned smallest, unsigned end) {
    for (unsigned size = smallest; size < end; size *= 2) {
        NodeId down = alternate_groups(dag, dag_binary_constant(dag, OP_LSHR, a, size), size);
        a = dag_binary(dag, OP_OR, down,
                       dag_binary_constant(dag, OP_SHL, alternate_groups(dag, a, size), size));
    }
    return a;
}

static NodeId expand_population_count(Dag *dag, NodeId a) {
    ValueType type = dag_type(dag, a);
    a = dag_binary(dag, OP_SUB, a,
                   alternate_groups(dag, dag_binary_constant(dag, OP_LSHR, a, 1), 1));
    NodeId pairs = alternate_groups(dag, dag_binary_constant(dag, OP_LSHR, a, 2), 2);
    a = dag_binary(dag, OP_ADD, alternate_groups(dag, a, 2), pairs);
    a = alternate_groups(dag, dag_binary(dag, OP_ADD, a, dag_binary_constant(dag, OP_LSHR, a, 4)),
                         4);
    if (vt_is_vector(type) && !supports(dag, OP_MUL, type)) {
        for (unsigned size = 8; size < vt_width(type); size *= 2)
            a = dag_binary(dag, OP_ADD, a, dag_binary_constant(dag, OP_SHL, a, size));
    } else {
        a = dag_binary_constant(dag, OP_MUL, a, 0x0101010101010101);
    }
    return dag_binary_constant(dag, OP_LSHR, a, vt_width(type) - 8);
}

static NodeId expand_trailing_zeros(Dag *dag, NodeId a) {
    ValueType type = dag_type(dag, a);
    if (supports(dag, OP_BITREVERSE, type) && supports(dag, OP_CTLZ, type))
        return dag_unary(dag, OP_CTLZ, type, dag_unary(dag, OP_BITREVERSE, type, a));
    NodeId less = dag_binary_constant(dag, OP_ADD, a, -1);
    NodeId below = dag_binary(dag, OP_AND, less, dag_not(dag, a));
    if (supports(dag, OP_CTPOP, type) || !supports(dag, OP_CTLZ, type))
        return dag_unary(dag, OP_CTPOP, type, below);
    NodeId above = dag_unary(dag, OP_CTLZ, type, below);
    return dag_binary(dag, OP_SUB, dag_constant(dag, type, vt_width(type)), above);
}

// Counts or reverses bits, with masks and shifts that work on all groups of bits at once.
static NodeId expand_bit_operation(Dag *dag, const Node *node) {
    NodeId a = node->operands[0];
    unsigned width = vt_width(node->type);
    if (is_split(dag, node->type))
        return expand_by_halves(dag, node);
    if (width < 8 || width > 64 || !is_power_of_two(width))
        return NO_NODE;
    switch (node->opcode) {
    case OP_CTPOP: return expand_population_count(dag, a);
    case OP_CTTZ: return expand_trailing_zeros(dag, a);
    case OP_CTLZ:
        for (unsigned size = 1; size < width; size *= 2)
            a = dag_binary(dag, OP_OR, a, dag_binary_constant(dag, OP_LSHR, a, size));
        return dag_unary(dag, OP_CTPOP, node->type, dag_not(dag, a));
    case OP_BSWAP:
        return width == 8 ? a
                          : dag_binary_constant(dag, OP_ROTL, swap_groups(dag, a, 8, width / 2),
                                                width / 2);
    default: return swap_groups(dag, width > 8 ? dag_unary(dag, OP_BSWAP, node->type, a) : a, 1, 8);
    }
}

// Each expansion may use operations that the target lacks too, but only simpler ones, so expanding
// comes to an end.
NodeId expand_integer_operation(Dag *dag, const Node *node) {
    NodeId a = node->operands[0];
    NodeId b = node->operands[1];
    switch (node->opcode) {
    case OP_MUL: return is_split(dag, node->type) ? multiply_by_loop(dag, a, b) : NO_NODE;
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM: return expand_division(dag, node);
    case OP_UMULH:
    case OP_SMULH: return expand_high_product(dag, node->opcode, a, b);
    case OP_ROTL:
    case OP_ROTR: return expand_rotate(dag, node->opcode, a, b);
    case OP_FSHL:
    case OP_FSHR: return expand_funnel(dag, node->opcode == OP_FSHL, a, b, node->operands[2]);
    case OP_UMIN: return dag_select(dag, dag_compare(dag, INT_ULT, a, b), a, b);
    case OP_UMAX: return dag_select(dag, dag_compare(dag, INT_UGT, a, b), a, b);
    case OP_SMIN: return dag_select(dag, dag_compare(dag, INT_SLT, a, b), a, b);
    case OP_SMAX: return dag_select(dag, dag_compare(dag, INT_SGT, a, b), a, b);
    case OP_ABS:
        return dag_binary(dag, OP_SUB, dag_binary(dag, OP_XOR, a, sign_of(dag, a)),
                          sign_of(dag, a));
    case OP_UADD_SAT:
        return dag_binary(dag, OP_ADD, dag_binary(dag, OP_UMIN, a, dag_not(dag, b)), b);
    case OP_USUB_SAT: return dag_binary(dag, OP_SUB, dag_binary(dag, OP_UMAX, a, b), b);
    case OP_SADD_SAT:
    case OP_SSUB_SAT: return expand_signed_saturation(dag, node->opcode, a, b);
    case OP_UADD_OVERFLOW:
    case OP_SADD_OVERFLOW:
    case OP_SSUB_OVERFLOW:
    case OP_UMUL_OVERFLOW:
    case OP_SMUL_OVERFLOW: return expand_overflow(dag, node->opcode, a, b);
    case OP_CTPOP:
    case OP_CTLZ:
    case OP_CTTZ:
    case OP_BSWAP:
    case OP_BITREVERSE: return expand_bit_operation(dag, node);
    case OP_SEXT8: return dag_extend_in_place(dag, OP_SEXT, a, 8);
    case OP_SEXT16: return dag_extend_in_place(dag, OP_SEXT, a, 16);
    default: return NO_NODE;
    }
}
