// Division by constants, by the library and by loops, and the loop that multiplies huge integers.
//
// To divide by a constant d is to multiply by m, which is 2^k / d rounded up, and drop k bits. If
// m * d exceeds 2^k by e, that is exact for every dividend below 2^k / e. The method is that of
// Granlund and Montgomery, "Division by Invariant Integers using Multiplication" (1994).
#include "dag/known_bits.h"
#include "legalize/scalar/integers.h"

typedef struct Reciprocal {
    uint64_t multiplier; // its low 64 bits
    uint64_t excess;
} Reciprocal;

// The divisor is not a power of two.
static Reciprocal find_reciprocal(uint64_t divisor, unsigned exponent) {
    uint64_t quotient = 0;
    uint64_t remainder = 1;
    while (exponent--) {
        bool goes = remainder >= divisor - remainder;
        remainder = goes ? remainder - (divisor - remainder) : remainder * 2;
        quotient = quotient * 2 + goes;
    }
    return (Reciprocal){quotient + 1, divisor - remainder};
}

// The high half of a product, shifted further right.
static NodeId high_product(Dag *dag, Opcode opcode, NodeId a, uint64_t multiplier, unsigned shift) {
    ValueType type = dag_type(dag, a);
    Opcode right = opcode == OP_UMULH ? OP_LSHR : OP_ASHR;
    NodeId b = dag_constant(dag, type, (int64_t)multiplier);
    if (type != VT_I32 || dag->pointer_type != VT_I64)
        return dag_binary_constant(dag, right, dag_binary(dag, opcode, a, b), shift);
    Opcode extension = opcode == OP_UMULH ? OP_ZEXT : OP_SEXT;
    a = dag_unary(dag, extension, VT_I64, a);
    NodeId product = dag_binary(dag, OP_MUL, a, dag_unary(dag, extension, VT_I64, b));
    return dag_unary(dag, OP_TRUNC, type, dag_binary_constant(dag, right, product, 32 + shift));
}

// Multiplies by the reciprocal. Where that is not exact in the type's width, an even divisor first
// loses its factors of two, and an odd one takes a wider multiplier.
static NodeId unsigned_quotient(Dag *dag, NodeId a, uint64_t divisor) {
    unsigned width = vt_width(dag_type(dag, a));
    unsigned shift = floor_log2(divisor);
    if (is_power_of_two(divisor))
        return dag_binary_constant(dag, OP_LSHR, a, shift);
    Reciprocal reciprocal = find_reciprocal(divisor, width + shift);
    bool has_spare_bit = dag_known_bits(dag, a).zeros >> (width - 1);
    if (has_spare_bit || reciprocal.excess <= UINT64_C(1) << shift)
        return high_product(dag, OP_UMULH, a, reciprocal.multiplier, shift);
    // With a 64-bit reciprocal the excess is below 2^32, and so the product is exact for any i32.
    if (dag_type(dag, a) == VT_I32 && dag->pointer_type == VT_I64 && divisor % 2) {
        NodeId wide = dag_unary(dag, OP_ZEXT, VT_I64, a);
        NodeId quotient =
            high_product(dag, OP_UMULH, wide, find_reciprocal(divisor, 64).multiplier, 0);
        return dag_unary(dag, OP_TRUNC, VT_I32, quotient);
    }
    if (divisor % 2 == 0)
        return unsigned_quotient(dag, dag_binary_constant(dag, OP_LSHR, a, trailing_zeros(divisor)),
                                 divisor >> trailing_zeros(divisor));
    // The multiplier needs one bit more than the type has; that bit adds the dividend once.
    reciprocal = find_reciprocal(divisor, width + shift + 1);
    NodeId high = high_product(dag, OP_UMULH, a, reciprocal.multiplier, 0);
    NodeId half_rest = dag_binary_constant(dag, OP_LSHR, dag_binary(dag, OP_SUB, a, high), 1);
    return dag_binary_constant(dag, OP_LSHR, dag_binary(dag, OP_ADD, half_rest, high), shift);
}

// The divisor is positive. A shift rounds down, so a negative dividend needs correcting.
static NodeId signed_quotient(Dag *dag, NodeId a, uint64_t divisor) {
    unsigned width = vt_width(dag_type(dag, a));
    unsigned shift = floor_log2(divisor);
    if (divisor == 1)
        return a;
    if (dag_known_bits(dag, a).zeros >> (width - 1))
        return unsigned_quotient(dag, a, divisor);
    if (is_power_of_two(divisor)) {
        NodeId sign = shift == 1 ? a : dag_binary_constant(dag, OP_ASHR, a, width - 1);
        NodeId bias = dag_binary_constant(dag, OP_LSHR, sign, width - shift);
        return dag_binary_constant(dag, OP_ASHR, dag_binary(dag, OP_ADD, a, bias), shift);
    }
    Reciprocal reciprocal = find_reciprocal(divisor, width + shift - 1);
    NodeId rounded_down;
    if (reciprocal.excess < UINT64_C(1) << shift) {
        rounded_down = high_product(dag, OP_SMULH, a, reciprocal.multiplier, shift - 1);
    } else {
        reciprocal = find_reciprocal(divisor, width + shift);
        NodeId high = high_product(dag, OP_SMULH, a, reciprocal.multiplier, 0);
        rounded_down = dag_binary_constant(dag, OP_ASHR, dag_binary(dag, OP_ADD, high, a), shift);
    }
    return dag_binary(dag, OP_ADD, rounded_down, dag_binary_constant(dag, OP_LSHR, a, width - 1));
}

// With no remainder, an odd divisor has an inverse. Each of Newton's steps doubles its good bits.
static NodeId exact_quotient(Dag *dag, Opcode right, NodeId a, uint64_t divisor) {
    uint64_t odd = divisor >> trailing_zeros(divisor);
    uint64_t inverse = odd;
    while (odd * inverse != 1)
        inverse *= 2 - odd * inverse;
    NodeId count = dag_constant(dag, dag_type(dag, a), trailing_zeros(divisor));
    a = dag_add(dag, (Node){right, 0, NODE_EXACT, dag_type(dag, a), .operands = {a, count}});
    return dag_binary_constant(dag, OP_MUL, a, (int64_t)inverse);
}

static bool is_signed_division(Opcode opcode) {
    return opcode == OP_SDIV || opcode == OP_SREM;
}

static bool wants_remainder(Opcode opcode) {
    return opcode == OP_UREM || opcode == OP_SREM;
}

static NodeId remainder_from(Dag *dag, const Node *node, NodeId quotient) {
    return dag_binary(dag, OP_SUB, node->operands[0],
                      dag_binary(dag, OP_MUL, quotient, node->operands[1]));
}

// Divides by the magnitude of the divisor, and then negates the quotient or derives the remainder
// from it.
NodeId divide_by_constant(Dag *dag, const Node *node) {
    Node constant = *dag_at(dag, node->operands[1]);
    if (constant.opcode != OP_CONST || constant.value == 0 || vt_width(node->type) > 64 ||
        vt_width(node->type) < 8)
        return NO_NODE;
    bool is_signed = is_signed_division(node->opcode);
    bool is_negated = is_signed && constant.value < 0;
    uint64_t divisor = is_negated ? -(uint64_t)constant.value : node_unsigned(&constant);
    if ((dag->machine->global->attributes->flags & FUNCTION_MINIMIZE_SIZE) &&
        !is_power_of_two(divisor))
        return NO_NODE;
    NodeId a = node->operands[0];
    NodeId quotient = node->flags & NODE_EXACT
                          ? exact_quotient(dag, is_signed ? OP_ASHR : OP_LSHR, a, divisor)
                      : is_signed ? signed_quotient(dag, a, divisor)
                                  : unsigned_quotient(dag, a, divisor);
    if (is_negated)
        quotient = dag_negate(dag, quotient);
    return wants_remainder(node->opcode) ? remainder_from(dag, node, quotient) : quotient;
}

// ---- Loops with a turn for each bit ----

// Two values that go round a counted loop.
typedef struct BitLoop {
    BlockId body;
    NodeId turns_left, first, second;
} BitLoop;

static BitLoop begin_bit_loop(Dag *dag, NodeId first, NodeId second) {
    BitLoop loop = {.body = dag_new_block(dag)};
    NodeId turns = dag_constant(dag, VT_I32, vt_width(dag_type(dag, first)));
    dag_jump(dag, loop.body, (NodeId[]){turns, first, second}, 3);
    dag_begin_block(dag, loop.body);
    loop.turns_left = dag_parameter(dag, VT_I32);
    loop.first = dag_parameter(dag, dag_type(dag, first));
    loop.second = dag_parameter(dag, dag_type(dag, second));
    return loop;
}

static void end_bit_loop(Dag *dag, const BitLoop *loop) {
    NodeId left = dag_binary_constant(dag, OP_ADD, loop->turns_left, -1);
    BlockId done = dag_new_block(dag);
    dag_unary(dag, OP_BRANCH, VT_VOID, dag_compare_constant(dag, INT_NE, left, 0));
    dag_add_argument(dag, left);
    dag_add_argument(dag, loop->first);
    dag_add_argument(dag, loop->second);
    dag_add_edge(dag, loop->body, EDGE_ORDINARY, UNKNOWN_PROBABILITY);
    dag_add_edge(dag, done, EDGE_ORDINARY, UNKNOWN_PROBABILITY);
    dag_begin_block(dag, done);
}

NodeId multiply_by_loop(Dag *dag, NodeId a, NodeId b) {
    NodeId zero = dag_constant(dag, dag_type(dag, a), 0);
    BitLoop loop = begin_bit_loop(dag, b, zero);
    NodeId term = dag_select(dag, dag_compare(dag, INT_SLT, loop.first, zero), a, zero);
    loop.first = dag_binary_constant(dag, OP_SHL, loop.first, 1);
    loop.second = dag_binary(dag, OP_ADD, dag_binary_constant(dag, OP_SHL, loop.second, 1), term);
    end_bit_loop(dag, &loop);
    return loop.second;
}

// Long division. The dividend's bits leave `first` at the top as the quotient's enter at the
// bottom.
static NodeId divide_by_loop(Dag *dag, NodeId a, NodeId b, bool gives_remainder) {
    ValueType type = dag_type(dag, a);
    BitLoop loop = begin_bit_loop(dag, a, dag_constant(dag, type, 0));
    NodeId next_bit = dag_binary_constant(dag, OP_LSHR, loop.first, vt_width(type) - 1);
    NodeId partial =
        dag_binary(dag, OP_OR, dag_binary_constant(dag, OP_SHL, loop.second, 1), next_bit);
    NodeId goes = dag_compare(dag, INT_UGE, partial, b);
    loop.second = dag_select(dag, goes, dag_binary(dag, OP_SUB, partial, b), partial);
    loop.first = dag_binary_constant(dag, OP_SHL, loop.first, 1);
    loop.first = dag_binary(dag, OP_OR, loop.first, dag_resize(dag, OP_ZEXT, type, goes));
    end_bit_loop(dag, &loop);
    return gives_remainder ? loop.second : loop.first;
}

static NodeId divide_huge(Dag *dag, const Node *node) {
    NodeId a = node->operands[0];
    NodeId b = node->operands[1];
    bool gives_remainder = wants_remainder(node->opcode);
    if (!is_signed_division(node->opcode))
        return divide_by_loop(dag, a, b, gives_remainder);
    NodeId sign =
        dag_binary_constant(dag, OP_ASHR, gives_remainder ? a : dag_binary(dag, OP_XOR, a, b),
                            vt_width(node->type) - 1);
    a = dag_unary(dag, OP_ABS, node->type, a);
    b = dag_unary(dag, OP_ABS, node->type, b);
    NodeId magnitude = divide_by_loop(dag, a, b, gives_remainder);
    return dag_binary(dag, OP_SUB, dag_binary(dag, OP_XOR, magnitude, sign), sign);
}

// Takes the first way that applies: a reciprocal, a remainder from the target's division, a loop
// for an integer too wide for the library, or a call of the library.
NodeId expand_division(Dag *dag, const Node *node) {
    NodeId result = divide_by_constant(dag, node);
    if (result)
        return result;
    Opcode divide = is_signed_division(node->opcode) ? OP_SDIV : OP_UDIV;
    if (wants_remainder(node->opcode) && dag_supports(dag, divide, node->type, node->type))
        return remainder_from(dag, node,
                              dag_binary(dag, divide, node->operands[0], node->operands[1]));
    if (vt_is_vector(node->type))
        return NO_NODE;
    unsigned library_width = 2 * vt_width(dag->pointer_type);
    if (vt_width(node->type) > library_width)
        return divide_huge(dag, node);
    if (vt_width(node->type) == library_width || dag_type_is_legal(dag, node->type))
        return expand_to_library_call(dag, node);
    Opcode extension = divide == OP_SDIV ? OP_SEXT : OP_ZEXT;
    NodeId a = dag_resize(dag, extension, vt_integer(library_width), node->operands[0]);
    NodeId b = dag_resize(dag, extension, vt_integer(library_width), node->operands[1]);
    return dag_resize(dag, OP_ANYEXT, node->type, dag_binary(dag, node->opcode, a, b));
}
