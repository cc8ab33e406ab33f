// Conversions between floats and the formats of four to eight bits, which the IR holds in integers.
// Both go by way of an f32, and work on vectors too.
#include "lower/intrinsics/intrinsics.h"

// What a format does besides finite numbers.
typedef enum Specials {
    SPECIALS_AS_IEEE,
    SPECIALS_NAN_ALL_ONES,      // no infinity
    SPECIALS_NAN_NEGATIVE_ZERO, // no infinity, and one zero
    SPECIALS_NONE,
    SPECIALS_POWERS_ONLY, // a NaN of all ones; no sign, fraction, zero or infinity
} Specials;

typedef struct SmallFormat {
    const char *name;
    FloatFormat fields;
    Specials specials;
} SmallFormat;

static const SmallFormat formats[] = {
    {"Float8E5M2", {5, 2, 3, 15}, SPECIALS_AS_IEEE},
    {"Float8E4M3", {4, 3, 4, 7}, SPECIALS_AS_IEEE},
    {"Float8E3M4", {3, 4, 5, 3}, SPECIALS_AS_IEEE},
    {"Float8E4M3FN", {4, 3, 4, 7}, SPECIALS_NAN_ALL_ONES},
    {"Float8E5M2FNUZ", {5, 2, 3, 16}, SPECIALS_NAN_NEGATIVE_ZERO},
    {"Float8E4M3FNUZ", {4, 3, 4, 8}, SPECIALS_NAN_NEGATIVE_ZERO},
    {"Float8E4M3B11FNUZ", {4, 3, 4, 11}, SPECIALS_NAN_NEGATIVE_ZERO},
    {"Float6E3M2FN", {3, 2, 3, 3}, SPECIALS_NONE},
    {"Float6E2M3FN", {2, 3, 4, 1}, SPECIALS_NONE},
    {"Float4E2M1FN", {2, 1, 2, 1}, SPECIALS_NONE},
    {"Float8E8M0FNU", {8, 0, 1, 127}, SPECIALS_POWERS_ONLY},
};

enum { SINGLE_NAN = 0x7fc00000 };

static unsigned magnitude_bits(const SmallFormat *format) {
    return format->fields.exponent_bits + format->fields.fraction_bits;
}

static int64_t largest_finite(const SmallFormat *format) {
    int64_t all_ones = (int64_t)low_mask(magnitude_bits(format));
    switch (format->specials) {
    case SPECIALS_AS_IEEE: return all_ones - (1 << format->fields.fraction_bits);
    case SPECIALS_NAN_ALL_ONES:
    case SPECIALS_POWERS_ONLY: return all_ones - 1;
    default: return all_ones;
    }
}

static int64_t nan_of(const SmallFormat *format) {
    int64_t sign = INT64_C(1) << magnitude_bits(format);
    return format->specials == SPECIALS_NAN_NEGATIVE_ZERO ? sign : sign - 1;
}

static const SmallFormat *named_format(const IntrinsicCall *call, ValueType holder) {
    for (const SmallFormat *format = formats; format < formats + COUNT_OF(formats); format++)
        if (text_is(intrinsic_string(call, 1), format->name) &&
            vt_width(holder) == magnitude_bits(format) + (format->specials != SPECIALS_POWERS_ONLY))
            return format;
    intrinsic_reject_string(call, 1, "a floating-point format as wide as the integer");
}

static NodeId replace_if(Dag *dag, NodeId condition, int64_t replacement, NodeId value) {
    return dag_select(dag, condition, dag_constant(dag, dag_type(dag, value), replacement), value);
}

// Decodes the magnitude as an f32, replaces the codes that stand for a NaN or an infinity, and adds
// the sign.
NodeId intrinsic_from_small_float(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    const SmallFormat *format = named_format(call, dag_type(dag, call->arguments[0]));
    NodeId bits = dag_resize(dag, OP_ZEXT, vt_with_width(call->type, 32), call->arguments[0]);
    NodeId magnitude = dag_extend_in_place(dag, OP_ZEXT, bits, magnitude_bits(format));
    NodeId result;
    if (format->specials == SPECIALS_POWERS_ONLY) // the least is subnormal in an f32
        result = dag_binary_constant(dag, OP_SMAX,
                                     dag_binary_constant(dag, OP_SHL, bits, SINGLE_FRACTION_BITS),
                                     1 << (SINGLE_FRACTION_BITS - 1));
    else
        result = dag_float_bits(dag, dag_decode_magnitude(dag, magnitude, format->fields));

    int64_t largest = largest_finite(format);
    NodeId is_nan = format->specials == SPECIALS_NAN_NEGATIVE_ZERO
                        ? dag_compare_constant(dag, INT_EQ, bits, nan_of(format))
                        : dag_compare_constant(dag, INT_SGT, magnitude, largest);
    result = replace_if(dag, is_nan, SINGLE_NAN, result);
    if (format->specials == SPECIALS_AS_IEEE)
        result = replace_if(dag, dag_compare_constant(dag, INT_EQ, magnitude, largest + 1),
                            SINGLE_INFINITY, result);
    NodeId sign = dag_binary_constant(dag, OP_LSHR, bits, magnitude_bits(format));
    result = dag_binary(dag, OP_OR, result, dag_binary_constant(dag, OP_SHL, sign, 31));
    return dag_float_resize(dag, call->type,
                            dag_bitcast(dag, vt_with_element(call->type, VT_F32), result));
}

// The code of a power of two is its exponent in an f32, and code 0 stands for half the least
// normal.
static NodeId nearby_power(Dag *dag, const SmallFormat *format, NodeId single, Rounding rounding) {
    enum { ONE = 1 << SINGLE_FRACTION_BITS };
    NodeId bits = dag_float_bits(dag, single);
    NodeId doubled =
        dag_binary_constant(dag, OP_ADD, dag_binary_constant(dag, OP_SHL, bits, 1), -ONE);
    bits = dag_select(dag, dag_compare_constant(dag, INT_SLT, bits, ONE),
                      dag_binary_constant(dag, OP_SMAX, doubled, 0), bits);
    int64_t bias = rounding == ROUND_UPWARD ? ONE - 1 : rounding <= ROUND_TIES_AWAY ? ONE / 2 : 0;
    NodeId code = dag_binary_constant(dag, OP_LSHR, dag_binary_constant(dag, OP_ADD, bits, bias),
                                      SINGLE_FRACTION_BITS);
    code = dag_binary_constant(dag, OP_UMIN, code, largest_finite(format));
    return replace_if(dag, dag_float_compare(dag, FLOAT_UNO, single, single), nan_of(format), code);
}

// Encodes the magnitude, limits it to what the format holds, and adds the sign. Where the format
// has no infinity or NaN to give, the result is poison and anything will do.
NodeId intrinsic_to_small_float(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    const SmallFormat *format = named_format(call, call->type);
    NodeId single = dag_single_rounded_to_odd(dag, call->arguments[0]);
    if (format->specials == SPECIALS_POWERS_ONLY)
        return dag_resize(dag, OP_ZEXT, call->type,
                          nearby_power(dag, format, single, intrinsic_rounding(call, 2)));
    NodeId result = dag_encode_magnitude(dag, single, format->fields, intrinsic_rounding(call, 2));
    bool overflows = format->specials == SPECIALS_AS_IEEE && !intrinsic_literal(call, 3);
    result = dag_binary_constant(dag, OP_UMIN, result, largest_finite(format) + overflows);

    NodeId sign = dag_binary_constant(dag, OP_LSHR, dag_float_bits(dag, single), 31);
    if (format->specials == SPECIALS_NAN_NEGATIVE_ZERO)
        sign = replace_if(dag, dag_compare_constant(dag, INT_EQ, result, 0), 0, sign);
    result = dag_binary(dag, OP_OR, result,
                        dag_binary_constant(dag, OP_SHL, sign, magnitude_bits(format)));
    result =
        replace_if(dag, dag_float_compare(dag, FLOAT_UNO, single, single), nan_of(format), result);
    return dag_resize(dag, OP_ZEXT, call->type, result);
}
