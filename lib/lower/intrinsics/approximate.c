// Exponentials and logarithms of an f32 under -limit-float-precision. Each takes the exponent apart
// from a small rest, and sums as much of a power series of that as the precision needs. The work is
// in f64, where no f32 is subnormal and rounding errors do not count.
#include "lower/helpers/call.h"
#include "lower/helpers/routine_names.h"
#include "lower/intrinsics/intrinsics.h"

#define LN_2 0.6931471805599453
#define LN_10 2.302585092994046

enum { MOST_BITS = 18, FRACTION_BITS = 52, LARGEST_ARGUMENT = 256, MOST_TERMS = 7 };

static NodeId number(Dag *dag, double value) {
    return dag_float_constant(dag, VT_F64, value, 0);
}

static NodeId times(Dag *dag, NodeId a, double factor) {
    return factor == 1 ? a : dag_binary(dag, OP_FMUL, a, number(dag, factor));
}

static NodeId plus(Dag *dag, NodeId a, double addend) {
    return dag_binary(dag, OP_FADD, a, number(dag, addend));
}

// The coefficients begin with the constant one.
static NodeId polynomial(Dag *dag, NodeId x, const double *coefficients, unsigned count) {
    NodeId sum = number(dag, coefficients[--count]);
    while (count--)
        sum = plus(dag, dag_binary(dag, OP_FMUL, sum, x), coefficients[count]);
    return sum;
}

// Adding 1.5 * 2^52 rounds to a whole number, and leaves that in the low bits.
static NodeId power_of_two(Dag *dag, NodeId x, unsigned bits) {
    const double rounder = 0x1.8p52;
    NodeId whole = plus(dag, x, rounder);
    NodeId rest = dag_binary(dag, OP_FSUB, x, plus(dag, whole, -rounder));
    double coefficients[MOST_TERMS] = {1};
    unsigned count = 1 + 2 * (unsigned)divide_rounding_up(bits, 6);
    for (unsigned i = 1; i < count; i++)
        coefficients[i] = coefficients[i - 1] * LN_2 / i;
    NodeId power = dag_float_bits(dag, polynomial(dag, rest, coefficients, count));
    NodeId scale = dag_binary_constant(dag, OP_SHL, dag_float_bits(dag, whole), FRACTION_BITS);
    return dag_bitcast(dag, VT_F64, dag_binary(dag, OP_ADD, power, scale));
}

// With m between the roots of 1/2 and 2, and s = (m - 1) / (m + 1), ln m = 2 (s + s^3 / 3 + ...).
static NodeId binary_logarithm(Dag *dag, NodeId x, unsigned bits) {
    NodeId root_of_half = dag_float_bits(dag, number(dag, 0.7071067811865476));
    NodeId exponent = dag_binary(dag, OP_SUB, dag_float_bits(dag, x), root_of_half);
    exponent = dag_binary_constant(dag, OP_ASHR, exponent, FRACTION_BITS);
    NodeId scale = dag_binary_constant(dag, OP_SHL, exponent, FRACTION_BITS);
    NodeId m = dag_bitcast(dag, VT_F64, dag_binary(dag, OP_SUB, dag_float_bits(dag, x), scale));
    NodeId below = plus(dag, m, -1);
    NodeId s = dag_binary(dag, OP_FDIV, below, plus(dag, m, 1));
    double coefficients[MOST_TERMS];
    unsigned count = bits <= 6 ? 1 : bits <= 12 ? 2 : 4;
    for (unsigned i = 0; i < count; i++)
        coefficients[i] = 2 / LN_2 / (2 * i + 1);
    NodeId series = polynomial(dag, dag_binary(dag, OP_FMUL, s, s), coefficients, count);
    NodeId whole = dag_unary(dag, OP_SITOFP, VT_F64, dag_unary(dag, OP_TRUNC, VT_I32, exponent));
    return dag_binary(dag, OP_FADD, whole, dag_binary(dag, OP_FMUL, series, s));
}

// The binary logarithm of the function's base; 0 if it has no constant one.
static double base_logarithm(const IntrinsicCall *call) {
    switch (call->intrinsic) {
    case INTRINSIC_EXP:
    case INTRINSIC_LOG: return 1 / LN_2;
    case INTRINSIC_EXP2:
    case INTRINSIC_LOG2: return 1;
    case INTRINSIC_POW:
        return call->arguments[0] == dag_float_constant(call->dag, VT_F32, 10, 0) ? LN_10 / LN_2
                                                                                  : 0;
    default: return LN_10 / LN_2;
    }
}

// Infinities, NaNs and arguments outside the domain are left to libm.
NodeId intrinsic_approximable(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    unsigned bits = dag->machine->compilation->options->float_precision;
    if (bits == 0 || bits > MOST_BITS || call->type != VT_F32 || base_logarithm(call) == 0)
        return intrinsic_math_routine(call);
    NodeId argument = call->arguments[call->argument_count - 1];
    NodeId x = dag_float_resize(dag, VT_F64, argument);
    NodeId result, is_usual;
    if (call->variant == APPROXIMATE_POWER) {
        result = power_of_two(dag, times(dag, x, base_logarithm(call)), bits);
        NodeId size = dag_unary(dag, OP_FABS, VT_F64, x);
        is_usual = dag_float_compare(dag, FLOAT_OLT, size, number(dag, LARGEST_ARGUMENT));
    } else {
        result = times(dag, binary_logarithm(dag, x, bits), 1 / base_logarithm(call));
        NodeId above_zero = dag_binary_constant(dag, OP_SUB, dag_float_bits(dag, argument), 1);
        is_usual = dag_compare_constant(dag, INT_ULT, above_zero, SINGLE_INFINITY - 1);
    }
    const char *name = math_routine_name(dag, intrinsic_name(call->intrinsic), VT_F32);
    return dag_shortcut_or_call(dag, is_usual, dag_float_resize(dag, VT_F32, result),
                                (LibraryCall){.name = name,
                                              .arguments = call->arguments,
                                              .argument_count = call->argument_count,
                                              .result_type = VT_F32});
}
