// Floating-point intrinsics that are more than one node.
#include "dag/float_bits.h"
#include "dag/intrinsics.h"

NodeId intrinsic_multiply_add(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    const NodeId *arguments = call->arguments;
    ValueType element = vt_element(call->type);
    if (dag_supports(dag, OP_FMA, element, element))
        return dag_ternary(dag, OP_FMA, arguments[0], arguments[1], arguments[2]);
    return dag_binary(dag, OP_FADD, dag_binary(dag, OP_FMUL, arguments[0], arguments[1]),
                      arguments[2]);
}

// Refuses what is not float or double.
static bool is_single(const IntrinsicCall *call) {
    ValueType type = dag_type(call->dag, call->arguments[0]);
    if (type != VT_F32 && type != VT_F64)
        machine_unsupported(call->dag->machine, "this intrinsic on this type");
    return type == VT_F32;
}

// A call of the libm function of the same name.
NodeId intrinsic_math_routine(const IntrinsicCall *call) {
    Buffer name = {.arena = call->dag->arena};
    buffer_string(&name, intrinsic_name(call->intrinsic));
    buffer_string(&name, is_single(call) ? "f" : "");
    buffer_char(&name, '\0');
    return dag_library_call(call->dag, (LibraryCall){.name = name.bytes,
                                                     .arguments = call->arguments,
                                                     .argument_count = call->argument_count,
                                                     .result_type = call->type});
}

NodeId intrinsic_integer_power(const IntrinsicCall *call) {
    return dag_call_routine(call->dag, is_single(call) ? "__powisf2" : "__powidf2", call->type,
                            call->arguments[0],
                            dag_resize(call->dag, OP_SEXT, VT_I32, call->arguments[1]));
}

// Apart from the sign, each class is a range of the bits read as an integer.
NodeId intrinsic_is_float_class(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId value = call->arguments[0];
    if (dag_type(dag, value) == VT_DOUBLE_DOUBLE)
        value = dag_leading_double(dag, value);
    FloatFormat format = float_format(dag_type(dag, value));
    ValueType type = vt_as_integer(dag_type(dag, value));
    unsigned top = vt_width(type) - 1, quiet = format.precision - 2;
    NodeId sign = dag_bit_range(dag, type, top, top + 1);
    NodeId normal = dag_bit_range(dag, type, format.fraction_bits, format.fraction_bits + 1);
    NodeId infinity = dag_bit_range(dag, type, quiet + 1, top);
    // Zero, subnormal, normal, infinite, signalling and quiet, and their bits in the test.
    const NodeId starts[] = {dag_constant(dag, type, 0),
                             dag_constant(dag, type, 1),
                             normal,
                             infinity,
                             dag_binary_constant(dag, OP_OR, infinity, 1),
                             dag_bit_range(dag, type, quiet, top),
                             sign};
    static const uint8_t tests[2][6] = {{6, 7, 8, 9, 0, 1}, {5, 4, 3, 2, 0, 1}};

    NodeId bits = dag_bitcast(dag, type, value);
    NodeId result = dag_constant(dag, call->type, 0);
    for (unsigned negative = 0; negative < 2; negative++) {
        for (unsigned first = 0, end; first < 6; first = end + 1) {
            for (end = first; end < 6 && intrinsic_literal(call, 1) >> tests[negative][end] & 1;)
                end++;
            if (end == first)
                continue;
            NodeId start = negative ? dag_binary(dag, OP_OR, starts[first], sign) : starts[first];
            NodeId is_within = dag_compare(dag, INT_ULT, dag_binary(dag, OP_SUB, bits, start),
                                           dag_binary(dag, OP_SUB, starts[end], starts[first]));
            result = dag_binary(dag, OP_OR, result, is_within);
        }
    }
    return result;
}

NodeId intrinsic_saturating_conversion(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId value = call->arguments[0];
    ValueType from = dag_type(dag, value);
    bool is_signed = call->variant == OP_FPTOSI;
    unsigned width = vt_width(call->type);
    unsigned magnitude = width - is_signed;
    uint64_t bias = is_single(call) ? 127 : 1023;
    uint64_t exponent = bias + MIN(magnitude, bias + 1);
    NodeId limit = dag_constant(dag, from, (int64_t)(exponent << (is_single(call) ? 23 : 52)));

    NodeId zero = dag_constant(dag, call->type, 0);
    NodeId result = dag_unary(dag, call->variant, call->type, value);
    NodeId is_high = dag_float_compare(dag, FLOAT_OGE, value, limit);
    result = dag_select(dag, is_high, dag_bit_range(dag, call->type, 0, magnitude), result);
    if (!is_signed)
        return dag_select(dag, dag_float_compare(dag, FLOAT_OGT, value, dag_constant(dag, from, 0)),
                          result, zero);
    NodeId is_low = dag_float_compare(dag, FLOAT_OLE, value, dag_unary(dag, OP_FNEG, from, limit));
    result = dag_select(dag, is_low, dag_bit_range(dag, call->type, magnitude, width), result);
    return dag_select(dag, dag_float_compare(dag, FLOAT_UNO, value, value), zero, result);
}
