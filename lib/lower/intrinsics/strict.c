// The constrained floating-point intrinsics. Each rounds as the dynamic rounding mode says, and
// raises exactly the exceptions that IEEE 754 gives its operation.
//
// These lowerings take scalars that the dispatch has pinned, and it pins their results, so nothing
// is folded with its surroundings or moved. Where an operation is one instruction or one routine of
// the libraries, that is all it needs. The ordinary expansions of the others assume rounding to
// nearest, and compute values that they may not use. Here every step is exact and quiet, or else
// raises only what the whole operation must. What the steps do not raise, `raise_if` does.
#include "lower/intrinsics/intrinsics.h"

// ---- Raising exceptions ----

typedef enum Exception { EXCEPTION_INVALID, EXCEPTION_INEXACT, EXCEPTION_UNDERFLOW } Exception;

// Divides by one, unless the condition holds. An underflow is inexact too.
static void raise_if(const IntrinsicCall *call, NodeId condition, Exception exception) {
    static const struct {
        double dividend, divisor;
    } divisions[] = {[EXCEPTION_INVALID] = {0, 0},
                     [EXCEPTION_INEXACT] = {1, 3},
                     [EXCEPTION_UNDERFLOW] = {0x1p-126, 3}};
    Dag *dag = call->dag;
    NodeId dividend = dag_float_constant(dag, VT_F32, divisions[exception].dividend, 0);
    NodeId raising = dag_float_constant(dag, VT_F32, divisions[exception].divisor, 0);
    NodeId divisor = dag_select(dag, condition, raising, dag_float_constant(dag, VT_F32, 1, 0));
    intrinsic_pin(call, dag_binary(dag, OP_FDIV, dividend, divisor));
}

// ---- Rounding to half and bfloat ----

// What adds `exponent` to that of an f64, read as an integer.
static int64_t exponent_step(int exponent) {
    return exponent * (INT64_C(1) << DOUBLE_FRACTION_BITS);
}

static NodeId magnitude_bits(Dag *dag, NodeId value) {
    return dag_binary_constant(dag, OP_AND, dag_float_bits(dag, value), INT64_MAX);
}

// Rounds an f64 to the format's precision, with no limit to the exponent above. A power of two of
// the same sign is added, so large that the sum ends at the last bit that is to be kept.
static NodeId round_significand(Dag *dag, NodeId value, FloatFormat format) {
    NodeId power = dag_binary_constant(dag, OP_AND, magnitude_bits(dag, value), exponent_step(-1));
    power = dag_binary_constant(dag, OP_SMAX, power, exponent_step(DOUBLE_BIAS + 1 - format.bias));
    power = dag_binary_constant(dag, OP_SMIN, power, exponent_step(DOUBLE_BIAS + 1 + format.bias));
    power = dag_binary_constant(dag, OP_ADD, power,
                                exponent_step(DOUBLE_FRACTION_BITS - (int)format.fraction_bits));
    power = dag_binary(dag, OP_COPYSIGN, dag_bitcast(dag, VT_F64, power), value);
    NodeId rounded = dag_binary(dag, OP_FSUB, dag_binary(dag, OP_FADD, value, power), power);
    return dag_binary(dag, OP_COPYSIGN, rounded, value);
}

// Scales an f64 so that it overflows just when the format would, and back. The rounding mode then
// chooses between an infinity and the largest f64, whose leading bits are the format's largest.
static NodeId limit_exponent(Dag *dag, NodeId value, FloatFormat format) {
    int headroom = DOUBLE_BIAS - format.bias;
    value = dag_binary(dag, OP_FMUL, value, dag_float_constant(dag, VT_F64, 1, headroom));
    NodeId kept = dag_bit_range(dag, VT_I64, DOUBLE_FRACTION_BITS - format.fraction_bits, 64);
    value = dag_bitcast(dag, VT_F64, dag_binary(dag, OP_AND, dag_float_bits(dag, value), kept));
    return dag_binary(dag, OP_FMUL, value, dag_float_constant(dag, VT_F64, 1, -headroom));
}

// The value as the call's type, which is no wider. Where no instruction does this, the f64 is
// first made one that the type holds exactly, and tininess is detected before rounding.
static NodeId narrow(const IntrinsicCall *call, NodeId value) {
    Dag *dag = call->dag;
    if (!vt_is_half_sized_float(call->type) ||
        (call->type == VT_F16 && dag_supports(dag, OP_TO_F16_BITS, VT_I32, VT_F32)))
        return dag_float_resize(dag, call->type, value);
    if (vt_width(dag_type(dag, value)) > 64)
        value = dag_single_rounded_to_odd(dag, value);
    value = dag_float_resize(dag, VT_F64, value);
    FloatFormat format = float_format(call->type);
    NodeId rounded = round_significand(dag, value, format);

    NodeId magnitude = magnitude_bits(dag, value);
    NodeId is_tiny =
        dag_compare_constant(dag, INT_SLT, magnitude, exponent_step(DOUBLE_BIAS + 1 - format.bias));
    NodeId is_inexact = dag_compare(dag, INT_NE, magnitude_bits(dag, rounded), magnitude);
    raise_if(call, dag_binary(dag, OP_AND, is_tiny, is_inexact), EXCEPTION_UNDERFLOW);
    NodeId single = dag_float_resize(dag, VT_F32, limit_exponent(dag, rounded, format));
    return dag_float_resize(dag, call->type, single);
}

// ---- Arithmetic ----

// A half or bfloat is computed as an f64, which has over twice its precision and range.
static NodeId compute(const IntrinsicCall *call, IntrinsicLowering *lowering) {
    enum { MOST_OPERANDS = 3 };
    if (!vt_is_half_sized_float(call->type))
        return lowering(call);
    NodeId arguments[MOST_OPERANDS] = {NO_NODE};
    IntrinsicCall wide = *call;
    wide.type = VT_F64;
    wide.arguments = arguments;
    wide.argument_count = MIN(call->argument_count, MOST_OPERANDS);
    for (uint32_t i = 0; i < wide.argument_count; i++) {
        NodeId argument = call->arguments[i];
        bool is_float = dag_type(call->dag, argument) == call->type;
        arguments[i] = is_float ? dag_float_resize(call->dag, VT_F64, argument) : argument;
    }
    return narrow(call, lowering(&wide));
}

NodeId intrinsic_strict_operation(const IntrinsicCall *call) {
    return compute(call, intrinsic_operation);
}

NodeId intrinsic_strict_routine(const IntrinsicCall *call) {
    switch (call->intrinsic) {
    case INTRINSIC_EXPERIMENTAL_CONSTRAINED_POWI: return compute(call, intrinsic_integer_power);
    case INTRINSIC_EXPERIMENTAL_CONSTRAINED_LDEXP:
        return compute(call, intrinsic_scale_by_exponent);
    default: return compute(call, intrinsic_math_routine);
    }
}

// A term that lies wholly below the other's last bit matters only by its sign, so it may be raised
// to where their sum is exact. Neither has more than 22 bits, which is a product of halves.
static NodeId within_reach_of(Dag *dag, NodeId term, NodeId other) {
    enum { FARTHEST = 26 };
    NodeId magnitude = magnitude_bits(dag, term);
    NodeId least =
        dag_binary_constant(dag, OP_SUB, magnitude_bits(dag, other), exponent_step(FARTHEST));
    NodeId raised = dag_select(dag, dag_compare_constant(dag, INT_EQ, magnitude, 0), magnitude,
                               dag_binary(dag, OP_SMAX, magnitude, least));
    return dag_binary(dag, OP_COPYSIGN, dag_bitcast(dag, VT_F64, raised), term);
}

static NodeId multiply_add_exactly(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId product = dag_binary(dag, OP_FMUL, call->arguments[0], call->arguments[1]);
    NodeId addend = within_reach_of(dag, call->arguments[2], product);
    return dag_binary(dag, OP_FADD, within_reach_of(dag, product, call->arguments[2]), addend);
}

NodeId intrinsic_strict_fused(const IntrinsicCall *call) {
    return vt_is_half_sized_float(call->type) ? compute(call, multiply_add_exactly)
                                              : intrinsic_operation(call);
}

NodeId intrinsic_strict_multiply_add(const IntrinsicCall *call) {
    if (!vt_is_half_sized_float(call->type))
        return intrinsic_multiply_add(call);
    IntrinsicCall step = *call;
    step.variant = OP_FMUL;
    NodeId terms[2] = {intrinsic_strict_operation(&step), call->arguments[2]};
    step.variant = OP_FADD;
    step.arguments = terms;
    step.argument_count = 2;
    return intrinsic_strict_operation(&step);
}

// ---- Comparisons ----

NodeId intrinsic_signalling_compare(const IntrinsicCall *call) {
    raise_if(call, dag_float_compare(call->dag, FLOAT_UNO, call->arguments[0], call->arguments[1]),
             EXCEPTION_INVALID);
    return intrinsic_named_compare(call);
}

// Pinned, because a select may make a comparison one with it that signals on any NaN.
static NodeId compare_quietly(const IntrinsicCall *call, FloatPredicate predicate, NodeId a,
                              NodeId b) {
    return intrinsic_pin(call, dag_float_compare(call->dag, predicate, a, b));
}

static NodeId has_bit(Dag *dag, NodeId value, unsigned bit) {
    return dag_unary(dag, OP_TRUNC, VT_I1,
                     dag_binary_constant(dag, OP_LSHR, dag_float_bits(dag, value), bit));
}

// minnum and maxnum pass over a quiet NaN. To all four, -0 is less than +0.
NodeId intrinsic_strict_extremum(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    // A target that has a rule for `minimum` does all four as IEEE 754 defines them.
    if (dag_supports(dag, OP_MINIMUM, call->type, call->type))
        return intrinsic_operation(call);
    bool is_least = call->variant == OP_MINNUM || call->variant == OP_MINIMUM;
    bool passes_over = call->variant == OP_MINNUM || call->variant == OP_MAXNUM;
    FloatFormat format = float_format(call->type);
    unsigned quiet_bit = format.precision - 2,
             sign_bit = format.fraction_bits + format.exponent_bits;
    NodeId a = call->arguments[0], b = call->arguments[1];

    NodeId is_nan = NO_NODE, gives_nan = dag_constant(dag, VT_I1, 0);
    for (unsigned i = 0; i < 2; i++) {
        NodeId operand = call->arguments[i];
        is_nan = compare_quietly(call, FLOAT_UNO, operand, operand);
        NodeId counts = passes_over ? dag_not(dag, has_bit(dag, operand, quiet_bit)) : is_nan;
        gives_nan = dag_binary(dag, OP_OR, gives_nan, dag_binary(dag, OP_AND, is_nan, counts));
    }
    NodeId wins_tie = has_bit(dag, is_least ? a : b, sign_bit);
    wins_tie = dag_binary(dag, OP_AND, wins_tie, compare_quietly(call, FLOAT_OEQ, a, b));
    NodeId prefers_a = compare_quietly(call, is_least ? FLOAT_OLT : FLOAT_OGT, a, b);
    prefers_a = dag_binary(dag, OP_OR, prefers_a, dag_binary(dag, OP_OR, wins_tie, is_nan));
    NodeId nan = dag_bit_range(dag, vt_as_integer(call->type), quiet_bit, sign_bit);
    return dag_select(dag, gives_nan, dag_bitcast(dag, call->type, nan),
                      dag_select(dag, prefers_a, a, b));
}

// ---- Conversions between floats ----

// Extending may only move bits, so a product by one first makes a signalling NaN quiet.
NodeId intrinsic_strict_extend(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId value = dag_at_least_single(dag, call->arguments[0]);
    ValueType type = dag_type(dag, value);
    value = dag_binary(dag, OP_FMUL, value, dag_float_constant(dag, type, 1, 0));
    return dag_float_resize(dag, call->type, value);
}

// The sum of the halves as an f64: rounded as usual, or to odd if it will be rounded again.
static NodeId sum_of_doubles(const IntrinsicCall *call, NodeId value) {
    Dag *dag = call->dag;
    NodeId leading = dag_leading_double(dag, value), trailing = dag_trailing_double(dag, value);
    NodeId is_inexact = dag_compare_constant(dag, INT_NE, magnitude_bits(dag, trailing), 0);
    if (call->type == VT_F64) {
        NodeId zero = dag_binary(dag, OP_COPYSIGN, trailing, leading);
        return dag_binary(dag, OP_FADD, leading, dag_select(dag, is_inexact, trailing, zero));
    }
    NodeId signs = dag_binary(dag, OP_XOR, has_bit(dag, leading, 63), has_bit(dag, trailing, 63));
    return dag_make_odd(dag, leading, is_inexact, dag_binary(dag, OP_AND, is_inexact, signs));
}

NodeId intrinsic_strict_narrow(const IntrinsicCall *call) {
    NodeId value = call->arguments[0];
    bool has_halves = dag_type(call->dag, value) == VT_DOUBLE_DOUBLE;
    return narrow(call, has_halves ? sum_of_doubles(call, value) : value);
}

// ---- Conversions from integers ----

// The integer, rounded to odd so that it has no more significant bits than an f64 holds.
static NodeId integer_rounded_to_odd(Dag *dag, NodeId value, bool is_signed) {
    enum { KEPT_BITS = 48 };
    ValueType type = dag_type(dag, value);
    unsigned width = vt_width(type);
    if (width <= KEPT_BITS)
        return value;
    NodeId leading = value;
    if (is_signed)
        leading =
            dag_binary(dag, OP_XOR, value, dag_binary_constant(dag, OP_ASHR, value, width - 1));
    NodeId zeros = dag_unary(dag, OP_CTLZ, type, dag_binary_constant(dag, OP_OR, leading, 1));
    NodeId dropped =
        dag_binary(dag, OP_LSHR, dag_bit_range(dag, type, 0, width - KEPT_BITS), zeros);
    // Adding the mask carries into the last bit that is kept if any below it is set.
    NodeId sticky = dag_binary(dag, OP_ADD, dag_binary(dag, OP_AND, value, dropped), dropped);
    return dag_binary(dag, OP_AND, dag_binary(dag, OP_OR, value, sticky), dag_not(dag, dropped));
}

// A type narrower than f64 is reached through one that is exact, unless an instruction converts.
NodeId intrinsic_strict_from_integer(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId value = call->arguments[0];
    bool has_instruction = dag_supports(dag, OP_SITOFP, call->type, dag->pointer_type) &&
                           vt_width(dag_type(dag, value)) <= vt_width(dag->pointer_type);
    if (has_instruction || vt_width(call->type) >= 64)
        return intrinsic_operation(call);
    value = integer_rounded_to_odd(dag, value, call->variant == OP_SITOFP);
    return narrow(call, dag_unary(dag, call->variant, VT_F64, value));
}

// ---- Conversions to integers ----

// Whether the integer type holds the value, once that has lost its fraction.
static NodeId is_in_range(Dag *dag, NodeId value, unsigned width, bool is_signed) {
    ValueType type = dag_type(dag, value);
    FloatFormat format = float_format(type);
    int top = (int)width - is_signed;
    NodeId is_below =
        dag_float_compare(dag, FLOAT_OLT, value, dag_float_constant(dag, type, 1, top));
    NodeId least = dag_float_constant(dag, type, -1, is_signed ? top : 0);
    FloatPredicate above = FLOAT_OGT;
    if (is_signed && top == 0) {
        least = dag_float_constant(dag, type, -2, 0);
    } else if (is_signed && top < (int)format.precision) {
        unsigned unit = format.precision - 1 - (unsigned)top;
        NodeId one_further = dag_bit_range(dag, vt_as_integer(type), unit, unit + 1);
        least =
            dag_bitcast(dag, type, dag_binary(dag, OP_OR, dag_float_bits(dag, least), one_further));
    } else if (is_signed && top <= format.bias) {
        above = FLOAT_OGE; // the next float down is at least two less
    }
    return dag_binary(dag, OP_AND, is_below, dag_float_compare(dag, above, value, least));
}

// A result that is out of range is invalid, and then not inexact. `rounding` is the operation that
// makes the value whole; with OP_ROUND, a fraction does not count as inexact.
static NodeId to_integer(const IntrinsicCall *call, Opcode conversion, Opcode rounding) {
    Dag *dag = call->dag;
    NodeId value = dag_at_least_single(dag, call->arguments[0]);
    ValueType from = dag_type(dag, value);
    unsigned width = vt_width(call->type);
    bool instruction_rounds = rounding == OP_FTRUNC && width <= vt_width(dag->pointer_type) &&
                              dag_supports(dag, OP_FPTOSI, dag->pointer_type, from);
    if (instruction_rounds && dag_supports(dag, conversion, call->type, from))
        return dag_unary(dag, conversion, call->type, value);

    NodeId whole = instruction_rounds ? value : dag_unary(dag, rounding, from, value);
    NodeId fits = is_in_range(dag, whole, width, conversion == OP_FPTOSI);
    raise_if(call, dag_invert_condition(dag, fits), EXCEPTION_INVALID);
    if (!instruction_rounds && rounding != OP_ROUND) {
        NodeId has_fraction = dag_float_compare(dag, FLOAT_UNE, whole, value);
        raise_if(call, dag_binary(dag, OP_AND, fits, has_fraction), EXCEPTION_INEXACT);
    }
    return dag_unary(dag, conversion, call->type,
                     dag_select(dag, fits, whole, dag_constant(dag, from, 0)));
}

NodeId intrinsic_strict_to_integer(const IntrinsicCall *call) {
    return to_integer(call, call->variant, OP_FTRUNC);
}

NodeId intrinsic_strict_round_to_integer(const IntrinsicCall *call) {
    return to_integer(call, OP_FPTOSI, call->variant);
}
