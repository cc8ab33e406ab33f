// half and bfloat, computed as f32. That has more than twice their precision, so rounding the
// result of a basic operation twice does no harm. Where it would, the first rounding is to odd.
// Few targets' libgcc can convert these types, so the conversions are inline.
#include "legalize/scalar/floats.h"

enum { SIGN = 0x8000, MAGNITUDE = 0x7fff };

static int64_t infinity_of(FloatFormat format) {
    return (int64_t)(low_mask(format.exponent_bits) << format.fraction_bits);
}

// A half or bfloat as an f32, which is exact.
static NodeId to_single(Dag *dag, NodeId value) {
    NodeId bits = dag_unary(dag, OP_ZEXT, VT_I32, dag_float_bits(dag, value));
    if (dag_type(dag, value) == VT_BF16)
        return dag_bitcast(dag, VT_F32, dag_binary_constant(dag, OP_SHL, bits, 16));

    if (dag_supports(dag, OP_FROM_F16_BITS, VT_F32, VT_I32))
        return dag_unary(dag, OP_FROM_F16_BITS, VT_F32, bits);

    FloatFormat format = float_format(VT_F16);
    NodeId magnitude = dag_binary_constant(dag, OP_AND, bits, MAGNITUDE);
    NodeId result = dag_float_bits(dag, dag_decode_magnitude(dag, magnitude, format));
    NodeId is_finite = dag_compare_constant(dag, INT_SLT, magnitude, infinity_of(format));
    result = dag_select(dag, is_finite, result,
                        dag_binary_constant(dag, OP_OR, result, SINGLE_INFINITY));
    NodeId sign =
        dag_binary_constant(dag, OP_SHL, dag_binary_constant(dag, OP_AND, bits, SIGN), 16);
    return dag_bitcast(dag, VT_F32, dag_binary(dag, OP_OR, result, sign));
}

// An f32 as a half or bfloat, rounded to the nearest.
static NodeId from_single(Dag *dag, ValueType type, NodeId single) {
    if (type == VT_F16 && dag_supports(dag, OP_TO_F16_BITS, VT_I32, VT_F32)) {
        NodeId half = dag_unary(dag, OP_TO_F16_BITS, VT_I32, single);
        return dag_bitcast(dag, type, dag_unary(dag, OP_TRUNC, VT_I16, half));
    }
    FloatFormat format = float_format(type);
    NodeId number = dag_encode_magnitude(dag, single, format, ROUND_TO_EVEN);
    number = dag_binary_constant(dag, OP_UMIN, number, infinity_of(format));

    // A NaN keeps the top of its payload, and becomes quiet.
    NodeId bits = dag_float_bits(dag, single);
    NodeId nan = dag_binary_constant(dag, OP_LSHR, bits,
                                     float_format(VT_F32).fraction_bits - format.fraction_bits);
    nan = dag_binary_constant(dag, OP_AND, nan, MAGNITUDE);
    nan = dag_binary_constant(dag, OP_OR, nan, infinity_of(format) | infinity_of(format) >> 1);
    NodeId is_nan = dag_compare_constant(
        dag, INT_SGT, dag_binary_constant(dag, OP_AND, bits, INT32_MAX), SINGLE_INFINITY);

    NodeId sign =
        dag_binary_constant(dag, OP_AND, dag_binary_constant(dag, OP_LSHR, bits, 16), SIGN);
    NodeId result = dag_binary(dag, OP_OR, dag_select(dag, is_nan, nan, number), sign);
    return dag_bitcast(dag, type, dag_unary(dag, OP_TRUNC, VT_I16, result));
}

// In f64 the product is exact, and what the sum loses can be computed (Knuth's two-sum).
static NodeId multiply_add_to_odd(Dag *dag, const NodeId *singles) {
    NodeId wide[3];
    for (unsigned i = 0; i < 3; i++)
        wide[i] = dag_unary(dag, OP_FPEXT, VT_F64, singles[i]);
    NodeId product = dag_binary(dag, OP_FMUL, wide[0], wide[1]), addend = wide[2];
    NodeId sum = dag_binary(dag, OP_FADD, product, addend);
    NodeId of_addend = dag_binary(dag, OP_FSUB, sum, product);
    NodeId of_product = dag_binary(dag, OP_FSUB, sum, of_addend);
    NodeId lost = dag_binary(dag, OP_FSUB, product, of_product);
    lost = dag_binary(dag, OP_FADD, lost, dag_binary(dag, OP_FSUB, addend, of_addend));

    NodeId zero = dag_constant(dag, VT_F64, 0);
    NodeId is_inexact = dag_float_compare(dag, FLOAT_ONE, lost, zero);
    NodeId is_too_large =
        dag_float_compare(dag, FLOAT_OLT, dag_binary(dag, OP_FMUL, lost, sum), zero);
    return dag_single_rounded_to_odd(dag, dag_make_odd(dag, sum, is_inexact, is_too_large));
}

// An integer that an f32 cannot hold is too large for a half, but not for a bfloat.
static bool would_round_twice(const Dag *dag, const Node *node) {
    return node->type == VT_BF16 && (node->opcode == OP_SITOFP || node->opcode == OP_UITOFP) &&
           vt_width(dag_type(dag, node->operands[0])) > float_format(VT_F32).precision;
}

// Widens the operands to f32, does the operation there, and narrows the result.
NodeId expand_half_operation(Dag *dag, const Node *node) {
    Node single = *node;
    for (unsigned i = 0; i < node_operand_count(node); i++)
        if (vt_is_half_sized_float(dag_type(dag, node->operands[i])))
            single.operands[i] = to_single(dag, node->operands[i]);
    if (node->opcode == OP_FPEXT)
        return dag_float_resize(dag, node->type, single.operands[0]);
    if (!vt_is_half_sized_float(node->type))
        return dag_add(dag, single);

    single.type = VT_F32;
    NodeId result;
    if (node->opcode == OP_FPTRUNC)
        result = dag_single_rounded_to_odd(dag, node->operands[0]);
    else if (node->opcode == OP_FMA)
        result = multiply_add_to_odd(dag, single.operands);
    else if (would_round_twice(dag, node))
        result = convert_leading_bits(dag, &single, float_format(VT_F32).precision);
    else
        result = dag_add(dag, single);
    return from_single(dag, node->type, result);
}
