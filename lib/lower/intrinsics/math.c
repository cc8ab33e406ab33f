// Intrinsics that call libm or libgcc. Except for powi, they take scalars. No library knows half or
// bfloat, so those are computed in a wider type.
#include "lower/helpers/call.h"
#include "lower/helpers/routine_names.h"
#include "lower/intrinsics/intrinsics.h"

enum { LARGEST_EXPONENT_FOR_SIZE = 8 };

static ValueType working_type(ValueType type) {
    return vt_is_half_sized_float(type) ? VT_F32 : type;
}

static NodeId working_argument(const IntrinsicCall *call, uint32_t index) {
    return dag_float_resize(call->dag, working_type(call->type), call->arguments[index]);
}

static const char *required(Dag *dag, const char *routine) {
    if (!routine)
        dag_unsupported(dag, "arithmetic on this floating-point type on this target");
    return routine;
}

static bool is_missing(const Dag *dag, const char *routine) {
    const char *missing = dag->target->platform->missing_routines;
    return missing && routine && text_index_in(text_from(routine), missing, ',') >= 0;
}

// The value, as an f64 if it is an f32 for which the platform lacks the function.
static NodeId widen_if_missing(Dag *dag, const char *base, NodeId value) {
    bool widens =
        dag_type(dag, value) == VT_F32 && is_missing(dag, math_routine_name(dag, base, VT_F32));
    return widens ? dag_float_resize(dag, VT_F64, value) : value;
}

// `second` may be NO_NODE. The result has the type of `first`.
static NodeId call_math(Dag *dag, const char *base, NodeId first, NodeId second) {
    ValueType type = dag_type(dag, first);
    return dag_library_call(dag,
                            (LibraryCall){.name = required(dag, math_routine_name(dag, base, type)),
                                          .arguments = (const NodeId[]){first, second},
                                          .argument_count = second ? 2 : 1,
                                          .result_type = type});
}

// The function is named by the last word of the intrinsic's name.
NodeId intrinsic_math_routine(const IntrinsicCall *call) {
    const char *name = intrinsic_name(call->intrinsic);
    const char *dot = strrchr(name, '.');
    NodeId first = working_argument(call, 0);
    bool is_binary = call->argument_count > 1 && call->arguments[1];
    NodeId second = is_binary ? working_argument(call, 1) : NO_NODE;
    return dag_float_resize(call->dag, call->type,
                            call_math(call->dag, dot ? dot + 1 : name, first, second));
}

// ---- Powers and exponents ----

static NodeId call_integer_power(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    ValueType type = working_type(call->type);
    NodeId base = working_argument(call, 0);
    NodeId exponent = dag_resize(dag, OP_SEXT, VT_I32, call->arguments[1]);
    const char *name = required(dag, support_routine_name(dag, "__powi", type, "2"));
    if (is_missing(dag, name)) { // an f32 would lose the last bit of the exponent, and so the sign
        base = dag_float_resize(dag, VT_F64, base);
        exponent = dag_unary(dag, OP_SITOFP, VT_F64, exponent);
        return dag_float_resize(dag, call->type, call_math(dag, "pow", base, exponent));
    }
    return dag_float_resize(dag, call->type, dag_call_routine(dag, name, type, base, exponent));
}

// A known exponent takes the steps that libgcc would: a squaring for each bit, and a product for
// each that is set.
NodeId intrinsic_integer_power(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    if (!dag_is(dag, call->arguments[1], OP_CONST))
        return intrinsic_by_lane(call, call_integer_power);
    int64_t exponent = dag_at(dag, call->arguments[1])->value;
    uint64_t bits = exponent < 0 ? -(uint64_t)exponent : (uint64_t)exponent;
    if ((dag->machine->global->attributes->flags & FUNCTION_OPTIMIZE_SIZE) &&
        bits > LARGEST_EXPONENT_FOR_SIZE)
        return intrinsic_by_lane(call, call_integer_power);

    NodeId one = dag_float_constant(dag, call->type, 1, 0), product = one;
    for (NodeId power = call->arguments[0]; bits; bits >>= 1) {
        if (bits & 1)
            product = product == one ? power : dag_binary(dag, OP_FMUL, product, power);
        power = dag_binary(dag, OP_FMUL, power, power);
    }
    return exponent < 0 ? dag_binary(dag, OP_FDIV, one, product) : product;
}

// A small type is scaled as an f64, which is exact until long after the result has become zero.
NodeId intrinsic_scale_by_exponent(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId exponent = call->arguments[1];
    if (vt_width(dag_type(dag, exponent)) > 32) {
        exponent = dag_binary_constant(dag, OP_SMIN, exponent, INT32_MAX);
        exponent = dag_binary_constant(dag, OP_SMAX, exponent, INT32_MIN);
    }
    exponent = dag_resize(dag, OP_SEXT, VT_I32, exponent);
    ValueType type = vt_is_half_sized_float(call->type) ? VT_F64 : call->type;
    NodeId value = widen_if_missing(dag, "ldexp", dag_float_resize(dag, type, call->arguments[0]));
    return dag_float_resize(dag, call->type, call_math(dag, "ldexp", value, exponent));
}

NodeId intrinsic_split_off_exponent(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    Access exponent = intrinsic_scratch(call, vt_bytes(VT_I32));
    NodeId value = widen_if_missing(dag, "frexp", working_argument(call, 0));
    NodeId fraction = call_math(dag, "frexp", value, exponent.address);
    ValueType wanted = vt_element(vt_from_ir(type_member(call->instruction->type, 1)));
    call->results[1] = dag_resize(dag, OP_SEXT, wanted, dag_load(dag, VT_I32, exponent));
    return dag_float_resize(dag, call->type, fraction);
}

// ---- Sines and cosines together ----

typedef struct Point {
    NodeId sine, cosine;
} Point;

static Point call_sine_and_cosine(const IntrinsicCall *call, NodeId angle) {
    Dag *dag = call->dag;
    ValueType type = dag_type(dag, angle);
    const char *name = required(dag, math_routine_name(dag, "sincos", type));
    if (is_missing(dag, name)) {
        NodeId sine = call_math(dag, "sin", angle, NO_NODE);
        return (Point){sine, call_math(dag, "cos", angle, NO_NODE)};
    }
    uint64_t size = round_up_to_power_of_two(vt_bytes(type));
    Access sine = intrinsic_scratch(call, 2 * size);
    Access cosine = dag_access_at(dag, sine, (int64_t)size);
    dag_call_routine(dag, name, VT_VOID, angle, sine.address, cosine.address);
    Point point = {.sine = dag_load(dag, type, sine)};
    point.cosine = dag_load(dag, type, cosine);
    return point;
}

static NodeId give_point(const IntrinsicCall *call, Point point) {
    call->results[1] = dag_float_resize(call->dag, call->type, point.cosine);
    return dag_float_resize(call->dag, call->type, point.sine);
}

NodeId intrinsic_sine_and_cosine(const IntrinsicCall *call) {
    return give_point(call, call_sine_and_cosine(call, working_argument(call, 0)));
}

// Takes from `value`, exactly, the nearest multiple of 2^exponent. Returns which multiple.
static NodeId remove_multiple(Dag *dag, NodeId *value, int exponent) {
    ValueType type = dag_type(dag, *value);
    NodeId count = dag_binary(dag, OP_FMUL, *value, dag_float_constant(dag, type, 1, -exponent));
    count = dag_unary(dag, OP_ROUNDEVEN, type, count);
    NodeId taken = dag_binary(dag, OP_FMUL, count, dag_float_constant(dag, type, 1, exponent));
    *value = dag_binary(dag, OP_FSUB, *value, taken);
    return count;
}

static NodeId pi(Dag *dag, ValueType type) {
    static const double terms[] = {0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53,
                                   -0x1.f1976b7ed8fbcp-109};
    NodeId sum = dag_float_constant(dag, type, terms[0], 0);
    for (size_t i = 1; type != VT_F64 && i < COUNT_OF(terms); i++)
        sum = dag_binary(dag, OP_FADD, sum, dag_float_constant(dag, type, terms[i], 0));
    return sum;
}

static NodeId negate_if_bit_1(Dag *dag, NodeId value, NodeId bits) {
    NodeId is_set = dag_compare_constant(dag, INT_NE, dag_binary_constant(dag, OP_AND, bits, 2), 0);
    return dag_select(dag, is_set, dag_unary(dag, OP_FNEG, dag_type(dag, value), value), value);
}

// The argument counts half turns. Whole turns and then quarter turns are taken out of it before it
// is multiplied by pi, so the results are exact at their multiples. Few C libraries have this.
NodeId intrinsic_sine_and_cosine_of_turn(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    ValueType type = vt_width(call->type) < 64 ? VT_F64 : call->type;
    NodeId value = dag_float_resize(dag, type, call->arguments[0]), rest = value;
    remove_multiple(dag, &rest, 1);
    NodeId quarters = dag_unary(dag, OP_FPTOSI, VT_I32, remove_multiple(dag, &rest, -1));
    Point near = call_sine_and_cosine(call, dag_binary(dag, OP_FMUL, rest, pi(dag, type)));

    NodeId is_odd = dag_unary(dag, OP_TRUNC, VT_I1, quarters);
    NodeId sine = negate_if_bit_1(dag, dag_select(dag, is_odd, near.cosine, near.sine), quarters);
    NodeId cosine = dag_select(dag, is_odd, near.sine, near.cosine);
    cosine = negate_if_bit_1(dag, cosine, dag_binary_constant(dag, OP_ADD, quarters, 1));

    // A sine of zero has the sign of the argument, and a cosine of zero is positive.
    NodeId zero = dag_constant(dag, type, 0);
    NodeId is_zero = dag_float_compare(dag, FLOAT_OEQ, sine, zero);
    sine = dag_select(dag, is_zero, dag_binary(dag, OP_COPYSIGN, zero, value), sine);
    return give_point(call, (Point){sine, dag_binary(dag, OP_FADD, cosine, zero)});
}
