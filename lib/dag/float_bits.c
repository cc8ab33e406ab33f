// Floating-point numbers as bits.
#include "dag/float_bits.h"

enum { SINGLE_BIAS = 127 };

FloatFormat float_format(ValueType type) {
    switch (vt_element(type)) {
    case VT_F16: return (FloatFormat){5, 10, 11, 15};
    case VT_BF16: return (FloatFormat){8, 7, 8, 127};
    case VT_F32: return (FloatFormat){8, 23, 24, 127};
    case VT_F80: return (FloatFormat){15, 64, 64, 16383};
    case VT_F128: return (FloatFormat){15, 112, 113, 16383};
    default: return (FloatFormat){11, 52, 53, 1023};
    }
}

// Lays out the sign, exponent and fraction in the type's own format.
NodeId dag_float_constant(Dag *dag, ValueType type, double significand, int exponent) {
    FloatFormat format = float_format(type);
    uint64_t bits, words[2] = {0};
    memcpy(&bits, &significand, sizeof bits);
    words_deposit(words, format.fraction_bits + format.exponent_bits, 1, bits >> 63);
    if (significand != 0) {
        exponent += (int)words_extract(&bits, DOUBLE_FRACTION_BITS, 11) - DOUBLE_BIAS;
        if (exponent > format.bias) {
            exponent = format.bias + 1;
            bits = 0;
        }
        unsigned after_one = format.precision - 1, kept = MIN(after_one, DOUBLE_FRACTION_BITS);
        words_deposit(words, after_one - kept, kept, bits >> (DOUBLE_FRACTION_BITS - kept));
        words_deposit(words, after_one, format.fraction_bits - after_one, 1);
        words_deposit(words, format.fraction_bits, format.exponent_bits,
                      (uint64_t)exponent + (uint64_t)format.bias);
    }
    return dag_splat(dag, type, dag_constant_words(dag, vt_element(type), words));
}

NodeId dag_float_resize(Dag *dag, ValueType type, NodeId value) {
    ValueType from = dag_type(dag, value);
    if (from == type)
        return value;
    return dag_unary(dag, vt_width(from) < vt_width(type) ? OP_FPEXT : OP_FPTRUNC, type, value);
}

NodeId dag_at_least_single(Dag *dag, NodeId value) {
    ValueType type = dag_type(dag, value);
    return vt_width(type) < 32 ? dag_float_resize(dag, vt_with_element(type, VT_F32), value)
                               : value;
}

// ---- Double-doubles: the leading half comes first in memory ----

NodeId dag_leading_double(Dag *dag, NodeId value) {
    return dag_bitcast(dag, VT_F64, dag_unary(dag, OP_TRUNC, VT_I64, dag_float_bits(dag, value)));
}

NodeId dag_trailing_double(Dag *dag, NodeId value) {
    NodeId bits = dag_binary_constant(dag, OP_LSHR, dag_float_bits(dag, value), 64);
    return dag_bitcast(dag, VT_F64, dag_unary(dag, OP_TRUNC, VT_I64, bits));
}

NodeId dag_join_doubles(Dag *dag, NodeId leading, NodeId trailing) {
    NodeId low = dag_unary(dag, OP_ZEXT, VT_I128, dag_float_bits(dag, leading));
    NodeId high = dag_unary(dag, OP_ZEXT, VT_I128, dag_float_bits(dag, trailing));
    NodeId bits = dag_binary(dag, OP_OR, low, dag_binary_constant(dag, OP_SHL, high, 64));
    return dag_bitcast(dag, VT_DOUBLE_DOUBLE, bits);
}

// ---- Rounding to odd ----

NodeId dag_make_odd(Dag *dag, NodeId nearest, NodeId is_inexact, NodeId is_too_large) {
    NodeId bits = dag_float_bits(dag, nearest);
    ValueType type = dag_type(dag, bits);
    bits = dag_binary(dag, OP_SUB, bits, dag_resize(dag, OP_ZEXT, type, is_too_large));
    bits = dag_binary(dag, OP_OR, bits, dag_resize(dag, OP_ZEXT, type, is_inexact));
    return dag_bitcast(dag, dag_type(dag, nearest), bits);
}

NodeId dag_single_rounded_to_odd(Dag *dag, NodeId value) {
    ValueType type = dag_type(dag, value);
    NodeId nearest = dag_float_resize(dag, vt_with_element(type, VT_F32), value);
    if (vt_width(type) <= 32)
        return nearest;
    NodeId got = dag_unary(dag, OP_FABS, type, dag_unary(dag, OP_FPEXT, type, nearest));
    NodeId wanted = dag_unary(dag, OP_FABS, type, value);
    NodeId is_inexact = dag_float_compare(dag, FLOAT_ONE, got, wanted);
    return dag_make_odd(dag, nearest, is_inexact, dag_float_compare(dag, FLOAT_OGT, got, wanted));
}

// ---- Formats smaller than an f32 ----

// What to add to `significand` before its lowest `dropped` bits are dropped.
static NodeId rounding_increment(Dag *dag, Rounding rounding, NodeId bits, NodeId significand,
                                 NodeId dropped) {
    ValueType type = dag_type(dag, bits);
    NodeId unit = dag_binary(dag, OP_SHL, dag_constant(dag, type, 1), dropped);
    NodeId half = dag_binary_constant(dag, OP_LSHR, unit, 1);
    switch (rounding) {
    case ROUND_TOWARD_ZERO: return dag_constant(dag, type, 0);
    case ROUND_TIES_AWAY: return half;
    case ROUND_TO_EVEN: {
        NodeId kept = dag_binary(dag, OP_LSHR, significand, dropped);
        NodeId is_odd = dag_binary_constant(dag, OP_AND, kept, 1);
        return dag_binary(dag, OP_ADD, dag_binary_constant(dag, OP_ADD, half, -1), is_odd);
    }
    default: {
        NodeId is_negative = dag_binary_constant(dag, OP_ASHR, bits, 31);
        NodeId grows = rounding == ROUND_DOWNWARD ? is_negative : dag_not(dag, is_negative);
        return dag_binary(dag, OP_AND, dag_binary_constant(dag, OP_ADD, unit, -1), grows);
    }
    }
}

// The exponent stays above the fraction, so a carry out of one goes into the other. A result that
// is subnormal loses one more bit for each step that its exponent is too low.
NodeId dag_encode_magnitude(Dag *dag, NodeId single, FloatFormat format, Rounding rounding) {
    NodeId bits = dag_float_bits(dag, single);
    ValueType type = dag_type(dag, bits);
    NodeId significand = dag_binary_constant(dag, OP_AND, bits, INT32_MAX);
    NodeId dropped = dag_constant(dag, type, SINGLE_FRACTION_BITS - format.fraction_bits);
    int rebias = SINGLE_BIAS - format.bias;
    if (rebias > 0) {
        NodeId excess = dag_binary_constant(dag, OP_LSHR, significand, SINGLE_FRACTION_BITS);
        excess = dag_binary_constant(dag, OP_SMAX, dag_binary_constant(dag, OP_ADD, excess, -1), 0);
        excess = dag_binary_constant(dag, OP_SMIN, excess, rebias);
        significand = dag_binary(dag, OP_SUB, significand,
                                 dag_binary_constant(dag, OP_SHL, excess, SINGLE_FRACTION_BITS));
        dropped =
            dag_binary(dag, OP_SUB, dag_binary_constant(dag, OP_ADD, dropped, rebias), excess);
        dropped = dag_binary_constant(dag, OP_SMIN, dropped, 31);
    }
    NodeId increment = rounding_increment(dag, rounding, bits, significand, dropped);
    return dag_binary(dag, OP_LSHR, dag_binary(dag, OP_ADD, significand, increment), dropped);
}

NodeId dag_decode_magnitude(Dag *dag, NodeId magnitude, FloatFormat format) {
    ValueType type = vt_with_element(dag_type(dag, magnitude), VT_F32);
    NodeId normal =
        dag_binary_constant(dag, OP_SHL, magnitude, SINGLE_FRACTION_BITS - format.fraction_bits);
    normal = dag_binary_constant(dag, OP_ADD, normal,
                                 (int64_t)(SINGLE_BIAS - format.bias) << SINGLE_FRACTION_BITS);
    NodeId unit = dag_float_constant(dag, type, 1, 1 - format.bias - (int)format.fraction_bits);
    NodeId subnormal = dag_binary(dag, OP_FMUL, dag_unary(dag, OP_SITOFP, type, magnitude), unit);
    NodeId is_subnormal =
        dag_compare_constant(dag, INT_SLT, magnitude, INT64_C(1) << format.fraction_bits);
    return dag_bitcast(dag, type,
                       dag_select(dag, is_subnormal, dag_float_bits(dag, subnormal), normal));
}
