// Integer intrinsics that are more than one node. All of them work on vectors too.
#include "lower/intrinsics/intrinsics.h"

NodeId intrinsic_count_zeros(const IntrinsicCall *call) {
    return dag_add(call->dag,
                   (Node){(uint8_t)call->variant, 0, intrinsic_literal(call, 1) ? NODE_NOT_ZERO : 0,
                          call->type, .operands = {call->arguments[0]}});
}

NodeId intrinsic_funnel_shift(const IntrinsicCall *call) {
    const NodeId *arguments = call->arguments;
    if (arguments[0] != arguments[1])
        return dag_ternary(call->dag, call->variant, arguments[0], arguments[1], arguments[2]);
    return dag_binary(call->dag, call->variant == OP_FSHL ? OP_ROTL : OP_ROTR, arguments[0],
                      arguments[2]);
}

NodeId intrinsic_three_way_compare(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId a = call->arguments[0];
    NodeId b = call->arguments[1];
    NodeId greater = dag_compare(dag, int_predicate_swapped(call->variant), a, b);
    greater = dag_resize(dag, OP_ZEXT, call->type, greater);
    NodeId less = dag_resize(dag, OP_ZEXT, call->type, dag_compare(dag, call->variant, a, b));
    return dag_binary(dag, OP_SUB, greater, less);
}

// The result and the overflow are separate nodes. Where one instruction gives both, CSE later finds
// that it was selected twice.
NodeId intrinsic_with_overflow(const IntrinsicCall *call) {
    Opcode overflow = call->variant;
    Opcode opcode = overflow == OP_SSUB_OVERFLOW   ? OP_SUB
                    : overflow >= OP_UMUL_OVERFLOW ? OP_MUL
                                                   : OP_ADD;
    NodeId result = dag_binary(call->dag, opcode, call->arguments[0], call->arguments[1]);
    call->results[1] =
        dag_condition(call->dag, overflow, 0, call->arguments[0], call->arguments[1]);
    return result;
}

NodeId intrinsic_subtract_with_borrow(const IntrinsicCall *call) {
    call->results[1] = dag_compare(call->dag, INT_ULT, call->arguments[0], call->arguments[1]);
    return dag_binary(call->dag, OP_SUB, call->arguments[0], call->arguments[1]);
}

// The variant is the shift that would undo it.
NodeId intrinsic_saturating_shift(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId value = call->arguments[0];
    unsigned top = vt_width(call->type) - 1;
    NodeId shifted = dag_binary(dag, OP_SHL, value, call->arguments[1]);
    NodeId limit = dag_constant(dag, call->type, -1);
    if (call->variant == OP_ASHR) {
        NodeId sign = dag_binary_constant(dag, OP_ASHR, value, top);
        limit = dag_binary(dag, OP_XOR, sign, dag_bit_range(dag, call->type, 0, top));
    }
    NodeId restored = dag_binary(dag, call->variant, shifted, call->arguments[1]);
    return dag_select(dag, dag_compare(dag, INT_EQ, restored, value), shifted, limit);
}

// ---- Fixed point, computed in a type that is wide enough for any result ----

static NodeId widened(const IntrinsicCall *call, uint32_t index, unsigned extra_bits) {
    unsigned width = vt_width(call->type) + extra_bits;
    width = width <= 64 ? (unsigned)round_up_to_power_of_two(width) : width;
    return dag_resize(call->dag, call->variant & FIXED_SIGNED ? OP_SEXT : OP_ZEXT,
                      vt_with_element(call->type, dag_wider_integer(call->dag, width)),
                      call->arguments[index]);
}

static NodeId narrowed(const IntrinsicCall *call, NodeId wide) {
    Dag *dag = call->dag;
    ValueType type = dag_type(dag, wide);
    unsigned width = vt_width(call->type);
    if (call->variant == (FIXED_SIGNED | FIXED_SATURATES)) {
        wide = dag_binary(dag, OP_SMIN, wide, dag_bit_range(dag, type, 0, width - 1));
        wide = dag_binary(dag, OP_SMAX, wide, dag_bit_range(dag, type, width - 1, vt_width(type)));
    } else if (call->variant == FIXED_SATURATES) {
        wide = dag_binary(dag, OP_UMIN, wide, dag_bit_range(dag, type, 0, width));
    }
    return dag_resize(dag, OP_ZEXT, call->type, wide);
}

NodeId intrinsic_fixed_multiply(const IntrinsicCall *call) {
    unsigned width = vt_width(call->type);
    NodeId a = widened(call, 0, width);
    NodeId product = dag_binary(call->dag, OP_MUL, a, widened(call, 1, width));
    return narrowed(call,
                    dag_binary_constant(call->dag, call->variant & FIXED_SIGNED ? OP_ASHR : OP_LSHR,
                                        product, (int64_t)intrinsic_literal(call, 2)));
}

// A signed quotient is rounded down.
NodeId intrinsic_fixed_divide(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    unsigned scale = (unsigned)MIN(intrinsic_literal(call, 2), MAX_INTEGER_BITS);
    NodeId a = dag_binary_constant(dag, OP_SHL, widened(call, 0, scale + 1), scale);
    NodeId b = widened(call, 1, scale + 1);
    if (!(call->variant & FIXED_SIGNED))
        return narrowed(call, dag_binary(dag, OP_UDIV, a, b));
    NodeId quotient = dag_binary(dag, OP_SDIV, a, b);
    NodeId is_inexact = dag_compare(dag, INT_NE, dag_binary(dag, OP_MUL, quotient, b), a);
    NodeId is_negative = dag_compare_constant(dag, INT_SLT, dag_binary(dag, OP_XOR, a, b), 0);
    NodeId was_rounded_up = dag_binary(dag, OP_AND, is_inexact, is_negative);
    return narrowed(call, dag_binary(dag, OP_SUB, quotient,
                                     dag_resize(dag, OP_ZEXT, dag_type(dag, a), was_rounded_up)));
}

// ---- Loops over the set bits of the second argument, lowest first ----

// What one set bit, alone in `bit`, adds to the result. `rank` has only bit n set for the nth.
typedef NodeId BitTerm(Dag *dag, NodeId value, NodeId bit, NodeId rank);

// A loop that takes the lowest set bit off the mask each time, and joins the terms by xor.
static NodeId sum_over_scalar(Dag *dag, NodeId value, NodeId mask, BitTerm *term) {
    ValueType type = dag_type(dag, value);
    BlockId test = dag_new_block(dag);
    BlockId body = dag_new_block(dag);
    BlockId done = dag_new_block(dag);
    NodeId state[3] = {mask, dag_constant(dag, type, 1), NO_NODE};
    state[2] = dag_constant(dag, type, 0);
    dag_jump(dag, test, state, 3);

    dag_begin_block(dag, test);
    NodeId left = dag_parameter(dag, type);
    NodeId rank = dag_parameter(dag, type);
    NodeId sum = dag_parameter(dag, type);
    dag_branch(dag, dag_compare_constant(dag, INT_NE, left, 0), body, done, UNKNOWN_PROBABILITY);

    dag_begin_block(dag, body);
    NodeId bit = dag_binary(dag, OP_AND, left, dag_negate(dag, left));
    state[0] = dag_binary(dag, OP_XOR, left, bit);
    state[1] = dag_binary(dag, OP_ADD, rank, rank);
    state[2] = dag_binary(dag, OP_XOR, sum, term(dag, value, bit, rank));
    dag_jump(dag, test, state, 3);
    dag_begin_block(dag, done);
    return sum;
}

static NodeId sum_over_bits(const IntrinsicCall *call, BitTerm *term) {
    Dag *dag = call->dag;
    if (!vt_is_vector(call->type))
        return sum_over_scalar(dag, call->arguments[0], call->arguments[1], term);
    NodeId *lanes = arena_new(dag->arena, NodeId, vt_lanes(call->type));
    for (unsigned lane = 0; lane < vt_lanes(call->type); lane++) {
        NodeId value = dag_extract_lane(dag, call->arguments[0], lane);
        lanes[lane] =
            sum_over_scalar(dag, value, dag_extract_lane(dag, call->arguments[1], lane), term);
    }
    return dag_build_vector(dag, call->type, lanes);
}

static NodeId if_any_common(Dag *dag, NodeId a, NodeId b, NodeId result) {
    NodeId overlap = dag_compare_constant(dag, INT_NE, dag_binary(dag, OP_AND, a, b), 0);
    return dag_select(dag, overlap, result, dag_constant(dag, dag_type(dag, result), 0));
}

static NodeId product_term(Dag *dag, NodeId value, NodeId bit, NodeId rank) {
    (void)rank;
    return dag_binary(dag, OP_MUL, value, bit);
}

static NodeId extraction_term(Dag *dag, NodeId value, NodeId bit, NodeId rank) {
    return if_any_common(dag, value, bit, rank);
}

static NodeId deposit_term(Dag *dag, NodeId value, NodeId bit, NodeId rank) {
    return if_any_common(dag, value, rank, bit);
}

NodeId intrinsic_carryless_multiply(const IntrinsicCall *call) {
    return sum_over_bits(call, product_term);
}

NodeId intrinsic_extract_bits(const IntrinsicCall *call) {
    return sum_over_bits(call, extraction_term);
}

NodeId intrinsic_deposit_bits(const IntrinsicCall *call) {
    return sum_over_bits(call, deposit_term);
}
