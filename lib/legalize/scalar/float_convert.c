// Conversions between scalar floats and integers of any width.
#include "legalize/scalar/floats.h"
#include "lower/helpers/routine_names.h"

static bool is_too_wide_for_library(const Dag *dag, ValueType integer) {
    return vt_width(integer) > 2 * vt_width(dag->pointer_type);
}

// The narrowest integer, of at least this width, that an instruction or a routine converts.
static ValueType convertible_integer(ValueType integer, ValueType real) {
    unsigned least = real == VT_DOUBLE_DOUBLE ? 64 : 32;
    return vt_integer(MAX(least, (unsigned)round_up_to_power_of_two(vt_width(integer))));
}

// `sign` is 0 or -1.
static NodeId apply_sign(Dag *dag, NodeId value, NodeId sign) {
    return dag_binary(dag, OP_SUB, dag_binary(dag, OP_XOR, value, sign), sign);
}

static NodeId sign_of(Dag *dag, NodeId integer) {
    return dag_binary_constant(dag, OP_ASHR, integer, vt_width(dag_type(dag, integer)) - 1);
}

// ---- To integers ----

// Shifts the significand to where the exponent says.
static NodeId shift_significand(Dag *dag, ValueType type, NodeId value) {
    FloatFormat format = float_format(dag_type(dag, value));
    NodeId bits = dag_float_bits(dag, value);
    ValueType narrow = dag_type(dag, bits);
    NodeId significand = dag_extend_in_place(dag, OP_ZEXT, bits, format.fraction_bits);
    significand = dag_binary(dag, OP_OR, significand,
                             dag_bit_range(dag, narrow, format.precision - 1, format.precision));

    NodeId exponent = dag_binary_constant(dag, OP_LSHR, bits, format.fraction_bits);
    exponent = dag_resize(dag, OP_ZEXT, VT_I32, exponent);
    exponent = dag_extend_in_place(dag, OP_ZEXT, exponent, format.exponent_bits);
    exponent = dag_binary_constant(dag, OP_SUB, exponent, format.bias + (int)format.precision - 1);
    NodeId left = dag_binary_constant(dag, OP_SMAX, exponent, 0);
    NodeId right = dag_binary_constant(dag, OP_SMIN, dag_binary(dag, OP_SUB, left, exponent),
                                       format.precision);

    NodeId result = dag_binary(dag, OP_LSHR, significand, dag_resize(dag, OP_ZEXT, narrow, right));
    result = dag_resize(dag, OP_ZEXT, type, result);
    result = dag_binary(dag, OP_SHL, result, dag_resize(dag, OP_ZEXT, type, left));
    return apply_sign(dag, result, dag_resize(dag, OP_SEXT, type, sign_of(dag, bits)));
}

static NodeId to_wide_integer(Dag *dag, ValueType type, NodeId value) {
    if (dag_type(dag, value) != VT_DOUBLE_DOUBLE)
        return shift_significand(dag, type, value);
    NodeId whole = dag_unary(dag, OP_FTRUNC, VT_DOUBLE_DOUBLE, value);
    NodeId leading = shift_significand(dag, type, dag_leading_double(dag, whole));
    return dag_binary(dag, OP_ADD, leading,
                      shift_significand(dag, type, dag_trailing_double(dag, whole)));
}

// A number too large for a signed conversion loses its top bit first, and gets it back after.
static NodeId to_unsigned_by_signed(Dag *dag, ValueType type, NodeId value) {
    unsigned top = vt_width(type) - 1;
    NodeId limit = dag_float_constant(dag, dag_type(dag, value), 1, (int)top);
    NodeId is_large = dag_float_compare(dag, FLOAT_OGE, value, limit);
    if (dag_is_strict(dag)) {
        // Only the conversion that is wanted may raise an exception.
        NodeId lost = dag_select(dag, is_large, limit, dag_constant(dag, dag_type(dag, value), 0));
        NodeId rest = dag_unary(dag, OP_FPTOSI, type, dag_binary(dag, OP_FSUB, value, lost));
        NodeId top_bit = dag_resize(dag, OP_ZEXT, type, is_large);
        return dag_binary(dag, OP_XOR, rest, dag_binary_constant(dag, OP_SHL, top_bit, top));
    }
    NodeId small = dag_unary(dag, OP_FPTOSI, type, value);
    NodeId large = dag_unary(dag, OP_FPTOSI, type, dag_binary(dag, OP_FSUB, value, limit));
    large = dag_binary(dag, OP_XOR, large, dag_bit_range(dag, type, top, top + 1));
    return dag_select(dag, is_large, large, small);
}

NodeId expand_float_to_integer(Dag *dag, const Node *node) {
    NodeId value = node->operands[0];
    ValueType from = dag_type(dag, value), to = node->type;
    if (is_too_wide_for_library(dag, to))
        return to_wide_integer(dag, to, value);
    ValueType wider = convertible_integer(to, from);
    if (to == VT_I32 && dag_supports(dag, OP_FPTOSI, VT_I64, from))
        wider = VT_I64;
    if (wider != to)
        return dag_unary(dag, OP_TRUNC, to, dag_unary(dag, OP_FPTOSI, wider, value));
    if (node->opcode == OP_FPTOUI && dag_supports(dag, OP_FPTOSI, to, from))
        return to_unsigned_by_signed(dag, to, value);
    // Some of the library's routines raise the inexact exception even for whole numbers.
    return dag_is_strict(dag) ? to_wide_integer(dag, to, value) : NO_NODE;
}

// ---- From integers ----

// 2^exponent, for an i32 that does not make it subnormal. Too large a one gives the largest power.
static NodeId power_of_two(Dag *dag, ValueType type, NodeId exponent) {
    if (type == VT_DOUBLE_DOUBLE)
        return dag_unary(dag, OP_FPEXT, type, power_of_two(dag, VT_F64, exponent));
    FloatFormat format = float_format(type);
    NodeId bits = dag_binary_constant(dag, OP_SMIN, exponent, format.bias);
    bits = dag_resize(dag, OP_SEXT, vt_as_integer(type), bits);
    bits = dag_binary_constant(dag, OP_SHL, bits, format.fraction_bits);
    NodeId one = dag_float_bits(dag, dag_float_constant(dag, type, 1, 0));
    return dag_bitcast(dag, type, dag_binary(dag, OP_ADD, bits, one));
}

// Shifts the magnitude up to the top, keeps its leading bits with a sticky bit for the rest,
// converts those, and scales the result by the bits that were dropped.
NodeId convert_leading_bits(Dag *dag, const Node *node, unsigned kept) {
    NodeId value = node->operands[0];
    ValueType from = dag_type(dag, value), to = node->type, leading_type = vt_integer(kept);
    bool is_signed = node->opcode == OP_SITOFP;
    unsigned spare = vt_width(from) - kept + is_signed;
    NodeId sign = is_signed ? sign_of(dag, value) : dag_constant(dag, from, 0);
    NodeId magnitude = apply_sign(dag, value, sign);
    NodeId zeros = dag_unary(dag, OP_CTLZ, from, dag_binary_constant(dag, OP_OR, magnitude, 1));
    NodeId normal = dag_binary(dag, OP_SHL, magnitude, zeros);

    NodeId leading =
        dag_unary(dag, OP_TRUNC, leading_type, dag_binary_constant(dag, OP_LSHR, normal, spare));
    NodeId is_inexact =
        dag_compare_constant(dag, INT_NE, dag_unary(dag, OP_TRUNC, vt_integer(spare), normal), 0);
    leading = dag_binary(dag, OP_OR, leading, dag_resize(dag, OP_ZEXT, leading_type, is_inexact));

    NodeId exponent = dag_binary(dag, OP_SUB, dag_constant(dag, VT_I32, spare),
                                 dag_resize(dag, OP_ZEXT, VT_I32, zeros));
    // The sign goes back first, because the direction of rounding may depend on it.
    leading = apply_sign(dag, leading, dag_unary(dag, OP_TRUNC, leading_type, sign));
    NodeId result = dag_unary(dag, node->opcode, to, leading);
    return dag_binary(dag, OP_FMUL, result, power_of_two(dag, to, exponent));
}

// The float holds either half of the integer exactly, so only their sum is rounded.
static NodeId from_two_halves(Dag *dag, const Node *node, unsigned half) {
    ValueType to = node->type;
    Opcode extension = node->opcode == OP_SITOFP ? OP_SEXT : OP_ZEXT;
    NodeId value = dag_resize(dag, extension, vt_integer(2 * half), node->operands[0]);
    NodeId low = dag_extract_bits(dag, value, 0, half);
    NodeId high = dag_extract_bits(dag, value, half, half);
    NodeId weight = dag_float_constant(dag, to, 1, (int)half);
    high = dag_binary(dag, OP_FMUL, dag_unary(dag, node->opcode, to, high), weight);
    return dag_binary(dag, OP_FADD, high, dag_unary(dag, OP_UITOFP, to, low));
}

// A number with its top bit set reads as negative. If nothing is rounded that can be put right
// afterwards. Otherwise the number is halved, rounding to odd, and the result doubled.
static NodeId from_unsigned_by_signed(Dag *dag, ValueType type, NodeId value) {
    unsigned width = vt_width(dag_type(dag, value));
    NodeId is_large = dag_compare_constant(dag, INT_SLT, value, 0);
    if (float_format(type).precision >= width) {
        NodeId lost = dag_float_constant(dag, type, 1, (int)width);
        lost = dag_select(dag, is_large, lost, dag_constant(dag, type, 0));
        return dag_binary(dag, OP_FADD, dag_unary(dag, OP_SITOFP, type, value), lost);
    }
    NodeId half = dag_binary_constant(dag, OP_LSHR, value, 1);
    half = dag_binary(dag, OP_OR, half, dag_binary_constant(dag, OP_AND, value, 1));
    NodeId result = dag_unary(dag, OP_SITOFP, type, dag_select(dag, is_large, half, value));
    return dag_select(dag, is_large, dag_binary(dag, OP_FADD, result, result), result);
}

// Brings the conversion to one that an instruction or a routine does: by cutting down an integer
// that is too wide, by extending one that is too narrow, or by going from unsigned to signed.
NodeId expand_integer_to_float(Dag *dag, const Node *node) {
    NodeId value = node->operands[0];
    ValueType from = dag_type(dag, value), to = node->type;
    if (!libraries_know(dag, to))
        return NO_NODE;
    if (is_too_wide_for_library(dag, from)) {
        unsigned kept = vt_width(to) > 64 ? 128 : 64;
        return vt_width(from) > kept ? convert_leading_bits(dag, node, kept)
                                     : from_two_halves(dag, node, kept / 2);
    }
    ValueType wider = convertible_integer(from, to);
    if (from == VT_I32 && dag_supports(dag, OP_SITOFP, to, VT_I64))
        wider = VT_I64;
    if (wider != from) {
        Opcode extension = node->opcode == OP_SITOFP ? OP_SEXT : OP_ZEXT;
        return dag_unary(dag, OP_SITOFP, to, dag_unary(dag, extension, wider, value));
    }
    if (node->opcode == OP_UITOFP && dag_supports(dag, OP_SITOFP, to, from))
        return from_unsigned_by_signed(dag, to, value);
    // A routine that works without the floating-point unit always rounds to nearest.
    if (dag_is_strict(dag) && float_format(to).precision >= vt_width(dag->pointer_type) &&
        dag_supports(dag, OP_SITOFP, to, dag->pointer_type))
        return from_two_halves(dag, node, vt_width(dag->pointer_type));
    return NO_NODE;
}
