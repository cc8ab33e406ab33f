// Floating-point numbers as bits: their formats, constants, and conversions done with integers.
// Unless a comment says otherwise, these work on vectors too.
#ifndef ISELC_DAG_FLOAT_BITS_H
#define ISELC_DAG_FLOAT_BITS_H

#include "dag/nodes.h"

enum { SINGLE_FRACTION_BITS = 23, SINGLE_INFINITY = 0x7f800000 };
enum { DOUBLE_FRACTION_BITS = 52, DOUBLE_BIAS = 1023 };

// From the top: a sign, an exponent and a fraction.
typedef struct FloatFormat {
    unsigned exponent_bits, fraction_bits;
    unsigned precision; // counts the leading one, which only x87's format has in its fraction
    int bias;
} FloatFormat;

// For a double-double, that of each half.
FloatFormat float_format(ValueType type);

static inline bool vt_is_half_sized_float(ValueType type) {
    return vt_is_float(type) && vt_width(type) == 16;
}

// Whether the function may change the rounding mode or read the exception flags. No expansion may
// then raise an exception that its operation does not.
static inline bool dag_is_strict(const Dag *dag) {
    return dag->machine->global->attributes->flags & FUNCTION_STRICT_FP;
}

// The scalar in each lane of the type, or itself if that is a scalar.
static inline NodeId dag_splat(Dag *dag, ValueType type, NodeId scalar) {
    return vt_is_vector(type) ? dag_unary(dag, OP_SPLAT, type, scalar) : scalar;
}

// significand * 2^exponent, which the type must hold as zero or a normal number, or be too small
// for: that gives an infinity.
NodeId dag_float_constant(Dag *dag, ValueType type, double significand, int exponent);

static inline NodeId dag_float_bits(Dag *dag, NodeId value) {
    return dag_bitcast(dag, vt_as_integer(dag_type(dag, value)), value);
}

// fpext, fptrunc or nothing.
NodeId dag_float_resize(Dag *dag, ValueType type, NodeId value);

// A half or bfloat as the f32 that it would become for each operation anyway; any other as it is.
NodeId dag_at_least_single(Dag *dag, NodeId value);

// The two doubles whose sum a scalar double-double is, and the way back.
NodeId dag_leading_double(Dag *dag, NodeId value);
NodeId dag_trailing_double(Dag *dag, NodeId value);
NodeId dag_join_doubles(Dag *dag, NodeId leading, NodeId trailing);

// A result that is inexact is "rounded to odd" by cutting it short and setting its last bit. It can
// then be rounded to a format that is at least two bits less precise as if for the first time.
//
// `nearest` is the result as usually rounded; the conditions compare it with the exact one.
NodeId dag_make_odd(Dag *dag, NodeId nearest, NodeId is_inexact, NodeId is_too_large);
// Any float as an f32, so rounded.
NodeId dag_single_rounded_to_odd(Dag *dag, NodeId value);

typedef enum Rounding {
    ROUND_TO_EVEN,
    ROUND_TIES_AWAY,
    ROUND_TOWARD_ZERO,
    ROUND_UPWARD,
    ROUND_DOWNWARD,
} Rounding;

// The exponent and fraction, in an i32, that a finite f32 has in a smaller format. There is no
// limit to the exponent: the caller sees to overflow.
NodeId dag_encode_magnitude(Dag *dag, NodeId single, FloatFormat format, Rounding rounding);
// The way back, for a format whose subnormal numbers are normal in an f32.
NodeId dag_decode_magnitude(Dag *dag, NodeId magnitude, FloatFormat format);

#endif
