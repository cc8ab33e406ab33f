// Floating-point intrinsics that are more than one node. All of them work on vectors too.
#include "lower/helpers/target_nodes.h"
#include "lower/intrinsics/intrinsics.h"

static NodeId is_nan(Dag *dag, NodeId value) {
    return dag_float_compare(dag, FLOAT_UNO, value, value);
}

static NodeId magnitude_of(Dag *dag, NodeId value) {
    return dag_unary(dag, OP_FABS, dag_type(dag, value), value);
}

// ---- Arithmetic ----

// Takes a negation off the node, and says whether there was one.
static bool strip_negation(const Dag *dag, NodeId *node) {
    if (!dag_is(dag, *node, OP_FNEG))
        return false;
    *node = dag_at(dag, *node)->operands[0];
    return true;
}

NodeId intrinsic_multiply_add(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    const NodeId *arguments = call->arguments;
    ValueType element = vt_element(call->type);
    if (dag->machine->compilation->options->contraction != CONTRACTION_OFF &&
        (dag_supports(dag, OP_FMA, element, element) ||
         (vt_is_scalable(call->type) && element == VT_F16) ||
         (element == VT_F16 && find_own_operation(dag, "fma", call->type))))
        return dag_arithmetic(dag, (Node){.opcode = OP_FMA,
                                          .type = call->type,
                                          .operands = {arguments[0], arguments[1], arguments[2]}});
    // Front ends spell c - a * b and a * b - c with a negation. Rounding to nearest is symmetric,
    // so a subtraction gives the same bits without it.
    NodeId a = arguments[0], b = arguments[1], c = arguments[2];
    if (strip_negation(dag, &a) != strip_negation(dag, &b))
        return dag_binary(dag, OP_FSUB, c, dag_binary(dag, OP_FMUL, a, b));
    Opcode opcode = strip_negation(dag, &c) ? OP_FSUB : OP_FADD;
    return dag_binary(dag, opcode, dag_binary(dag, OP_FMUL, a, b), c);
}

// A product is canonical, so no fold may drop one by 1.0.
NodeId intrinsic_canonicalize(const IntrinsicCall *call) {
    return dag_binary(call->dag, OP_FMUL, call->arguments[0],
                      dag_float_constant(call->dag, call->type, 1, 0));
}

NodeId dag_extreme_number(Dag *dag, Opcode opcode, NodeId a, NodeId b) {
    a = dag_select(dag, is_nan(dag, a), b, a);
    return dag_binary(dag, opcode, a, dag_select(dag, is_nan(dag, b), a, b));
}

NodeId intrinsic_extreme_number(const IntrinsicCall *call) {
    return dag_extreme_number(call->dag, call->variant, call->arguments[0], call->arguments[1]);
}

// An infinity is whole, although taking it from itself gives no zero.
NodeId intrinsic_split_off_fraction(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId value = call->arguments[0];
    NodeId whole = call->results[1] = dag_unary(dag, OP_FTRUNC, call->type, value);
    NodeId fraction = dag_binary(dag, OP_FSUB, value, whole);
    NodeId is_whole = dag_float_compare(dag, FLOAT_OEQ, value, whole);
    fraction = dag_select(dag, is_whole, dag_constant(dag, call->type, 0), fraction);
    return dag_binary(dag, OP_COPYSIGN, fraction, value);
}

// ---- Tests ----

NodeId intrinsic_named_compare(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId a = call->arguments[0], b = call->arguments[1];
    Text name = intrinsic_string(call, 2);
    if (vt_is_float(dag_type(dag, a))) {
        for (FloatPredicate predicate = FLOAT_FALSE; predicate <= FLOAT_TRUE; predicate++)
            if (text_is(name, float_predicate_name(predicate)))
                return dag_float_compare(dag, predicate, a, b);
    } else {
        for (IntPredicate predicate = INT_EQ; predicate <= INT_SLE; predicate++)
            if (text_is(name, int_predicate_name(predicate)))
                return dag_compare(dag, predicate, a, b);
    }
    intrinsic_reject_string(call, 2, "a predicate");
}

// Zero, subnormal, normal, infinite, signalling and quiet.
enum { CLASS_COUNT = 6, NAN_CLASSES = 3 << 4 };

// Of the classes with the given sign, those that the test names, in the order above.
static unsigned tested_classes(uint64_t test, bool is_negative) {
    static const uint8_t places[2][CLASS_COUNT] = {{6, 7, 8, 9, 0, 1}, {5, 4, 3, 2, 0, 1}};
    unsigned classes = 0;
    for (unsigned i = 0; i < CLASS_COUNT; i++)
        classes |= (test >> places[is_negative][i] & 1) << i;
    return classes;
}

// Each class is a range of the bits read as an integer. Nothing with the top bit set is in any.
static NodeId is_in_classes(Dag *dag, NodeId bits, FloatFormat format, unsigned classes) {
    ValueType type = dag_type(dag, bits);
    unsigned top = vt_width(type) - 1, quiet = format.precision - 2;
    NodeId starts[CLASS_COUNT + 1];
    starts[0] = dag_constant(dag, type, 0);
    starts[1] = dag_constant(dag, type, 1);
    starts[2] = dag_bit_range(dag, type, format.fraction_bits, format.fraction_bits + 1);
    starts[3] = dag_bit_range(dag, type, quiet + 1, top);
    starts[4] = dag_binary_constant(dag, OP_OR, starts[3], 1);
    starts[5] = dag_bit_range(dag, type, quiet, top);
    starts[6] = dag_bit_range(dag, type, top, top + 1);

    NodeId result = dag_constant(dag, vt_with_width(type, 1), 0);
    for (unsigned first = 0, end; first < CLASS_COUNT; first = end + 1) {
        end = first + trailing_zeros(~(classes >> first));
        if (end == first)
            continue;
        NodeId length = dag_binary(dag, OP_SUB, starts[end], starts[first]);
        NodeId distance = dag_binary(dag, OP_SUB, bits, starts[first]);
        result = dag_binary(dag, OP_OR, result, dag_compare(dag, INT_ULT, distance, length));
    }
    return result;
}

// Tests the float's bits as an integer, so that no exception is raised. Only a plain test for NaN
// may be a compare.
NodeId intrinsic_is_float_class(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId value = call->arguments[0];
    if (vt_element(dag_type(dag, value)) == VT_DOUBLE_DOUBLE) {
        if (vt_is_vector(call->type))
            return intrinsic_by_lane(call, intrinsic_is_float_class);
        value = dag_leading_double(dag, value);
    }
    ValueType type = dag_type(dag, value);
    unsigned positive = tested_classes(intrinsic_literal(call, 1), false);
    unsigned negative = tested_classes(intrinsic_literal(call, 1), true);
    if (positive == NAN_CLASSES && negative == NAN_CLASSES && dag_type_is_legal(dag, type) &&
        !dag_is_strict(dag))
        return is_nan(dag, value);

    FloatFormat format = float_format(type);
    NodeId bits = dag_float_bits(dag, value);
    unsigned top = vt_width(type) - 1;
    if (positive == negative)
        return is_in_classes(dag, dag_extend_in_place(dag, OP_ZEXT, bits, top), format, positive);
    NodeId negated =
        dag_binary(dag, OP_XOR, bits, dag_bit_range(dag, dag_type(dag, bits), top, top + 1));
    NodeId result = is_in_classes(dag, bits, format, positive);
    return dag_binary(dag, OP_OR, result, is_in_classes(dag, negated, format, negative));
}

// ---- Conversions ----

NodeId intrinsic_round_to_integer(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId value = dag_at_least_single(dag, call->arguments[0]);
    return dag_unary(dag, OP_FPTOSI, call->type,
                     dag_unary(dag, call->variant, dag_type(dag, value), value));
}

// Converts, with zero in place of a NaN, and then replaces a result that is out of range by the
// nearest limit.
NodeId intrinsic_saturating_conversion(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId value = dag_at_least_single(dag, call->arguments[0]);
    ValueType from = dag_type(dag, value);
    bool is_signed = call->variant == OP_FPTOSI;
    unsigned width = vt_width(call->type);
    unsigned magnitude = width - is_signed;

    NodeId zero = dag_constant(dag, from, 0);
    NodeId counts = is_signed ? dag_float_compare(dag, FLOAT_ORD, value, value)
                              : dag_float_compare(dag, FLOAT_OGT, value, zero);
    NodeId result = dag_unary(dag, call->variant, call->type, dag_select(dag, counts, value, zero));
    NodeId is_high =
        dag_float_compare(dag, FLOAT_OGE, value, dag_float_constant(dag, from, 1, (int)magnitude));
    result = dag_select(dag, is_high, dag_bit_range(dag, call->type, 0, magnitude), result);
    if (!is_signed)
        return result;
    NodeId is_low =
        dag_float_compare(dag, FLOAT_OLE, value, dag_float_constant(dag, from, -1, (int)magnitude));
    return dag_select(dag, is_low, dag_bit_range(dag, call->type, magnitude, width), result);
}

enum { FP80_LEADING_BIT = 63, FP80_EXPONENT_MASK = 0x7fff };

// A float's bits, without a leading one that is spelt out. Its neighbours have one more and one
// less.
static NodeId place_among_floats(Dag *dag, NodeId value) {
    NodeId bits = dag_float_bits(dag, value);
    if (vt_element(dag_type(dag, value)) != VT_F80)
        return bits;
    NodeId high = dag_binary_constant(dag, OP_LSHR, bits, FP80_LEADING_BIT + 1);
    return dag_binary(dag, OP_OR, dag_extend_in_place(dag, OP_ZEXT, bits, FP80_LEADING_BIT),
                      dag_binary_constant(dag, OP_SHL, high, FP80_LEADING_BIT));
}

static NodeId float_at_place(Dag *dag, ValueType type, NodeId place) {
    if (vt_element(type) != VT_F80)
        return dag_bitcast(dag, type, place);
    NodeId high = dag_binary_constant(dag, OP_LSHR, place, FP80_LEADING_BIT);
    NodeId is_normal = dag_compare_constant(
        dag, INT_NE, dag_binary_constant(dag, OP_AND, high, FP80_EXPONENT_MASK), 0);
    high = dag_binary(dag, OP_OR, dag_binary_constant(dag, OP_SHL, high, 1),
                      dag_resize(dag, OP_ZEXT, vt_as_integer(type), is_normal));
    return dag_bitcast(dag, type,
                       dag_binary(dag, OP_OR,
                                  dag_extend_in_place(dag, OP_ZEXT, place, FP80_LEADING_BIT),
                                  dag_binary_constant(dag, OP_SHL, high, FP80_LEADING_BIT)));
}

// Of the two floats that enclose the value, the usual conversion finds one, and the rounding mode
// says whether the outer is wanted.
NodeId intrinsic_narrow_with_rounding(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    Rounding rounding = intrinsic_rounding(call, 1);
    NodeId value = call->arguments[0];
    NodeId nearest = dag_unary(dag, OP_FPTRUNC, call->type, value);
    if (rounding == ROUND_TO_EVEN)
        return nearest;

    ValueType wide = dag_type(dag, value), bits = vt_as_integer(call->type);
    NodeId wanted = magnitude_of(dag, value);
    NodeId got = magnitude_of(dag, dag_float_resize(dag, wide, nearest));
    NodeId is_outer = dag_float_compare(dag, FLOAT_OGT, got, wanted);
    NodeId inner = place_among_floats(dag, nearest);
    inner = dag_binary(dag, OP_SUB, inner, dag_resize(dag, OP_ZEXT, bits, is_outer));
    if (rounding == ROUND_TOWARD_ZERO)
        return float_at_place(dag, call->type, inner);

    NodeId outer = float_at_place(dag, call->type, dag_binary_constant(dag, OP_ADD, inner, 1));
    NodeId wants_outer;
    if (rounding == ROUND_TIES_AWAY) {
        NodeId above = magnitude_of(dag, dag_float_resize(dag, wide, outer));
        above = dag_binary(dag, OP_FSUB, above, wanted);
        wants_outer =
            dag_float_compare(dag, FLOAT_OEQ, above, dag_binary(dag, OP_FSUB, wanted, got));
        return dag_select(dag, wants_outer, outer, nearest);
    }
    wants_outer = dag_float_compare(dag, rounding == ROUND_UPWARD ? FLOAT_OGT : FLOAT_OLT, value,
                                    dag_constant(dag, wide, 0));
    wants_outer =
        dag_binary(dag, OP_AND, wants_outer, dag_float_compare(dag, FLOAT_ONE, got, wanted));
    return dag_select(dag, wants_outer, outer, float_at_place(dag, call->type, inner));
}

NodeId intrinsic_from_half_bits(const IntrinsicCall *call) {
    if (vt_is_vector(call->type) || call->type == VT_BF16)
        dag_unsupported(call->dag, "llvm.convert.from.fp16 to this type");
    return dag_float_resize(call->dag, call->type,
                            dag_bitcast(call->dag, VT_F16, call->arguments[0]));
}

NodeId intrinsic_to_half_bits(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    if (vt_is_vector(dag_type(dag, call->arguments[0])))
        dag_unsupported(dag, "llvm.convert.to.fp16 of a vector");
    NodeId value = dag_at_least_single(dag, call->arguments[0]);
    return dag_float_bits(dag, dag_float_resize(dag, VT_F16, value));
}
