// Conversions of vectors. A lane changes its width by doubling or halving, one step at a time, and
// changes between integer and float at one width.
#include "legalize/vector.h"

// Extends each part into two.
static NodeId double_lanes(Dag *dag, Opcode low, Opcode high, ValueType type, NodeId narrow) {
    NodeList *parts = vector_new_parts(dag, type);
    for (unsigned index = 0; index < parts->count; index++)
        parts->items[index] = dag_unary(dag, index % 2 ? high : low, vector_part_type(dag, type),
                                        vector_part(dag, narrow, index / 2));
    return vector_from_parts(dag, type, parts);
}

// Packs each two parts into one.
static NodeId halve_lanes(Dag *dag, Opcode opcode, ValueType type, NodeId wide) {
    unsigned last = vector_part_count(dag, dag_type(dag, wide)) - 1;
    NodeList *parts = vector_new_parts(dag, type);
    for (unsigned index = 0; index < parts->count; index++) {
        Node pack = {.opcode = opcode, .type = vector_part_type(dag, type)};
        pack.operands[0] = vector_part(dag, wide, 2 * index);
        pack.operands[1] = vector_part(dag, wide, MIN(2 * index + 1, last));
        parts->items[index] = dag_add(dag, pack);
    }
    return vector_from_parts(dag, type, parts);
}

NodeId vector_extend(Dag *dag, const Node *node) {
    NodeId value = node->operands[0];
    ValueType from = dag_type(dag, value), to = node->type;
    if (vector_is_scalarised(dag, to))
        return vector_unroll(dag, node);
    if (vector_is_mask(dag, from)) {
        NodeId lanes = mask_lanes(dag, value, vt_width(to));
        return node->opcode == OP_ZEXT ? dag_negate(dag, lanes) : lanes;
    }
    if (vector_is_scalarised(dag, from))
        return vector_unroll(dag, node);

    if (node->opcode == OP_FPEXT) {
        if (!vector_supports(dag, OP_FPEXT_LOW, to, from) ||
            !vector_supports(dag, OP_FPEXT_HIGH, to, from))
            return vector_unroll(dag, node);
        return double_lanes(dag, OP_FPEXT_LOW, OP_FPEXT_HIGH, to, value);
    }
    bool is_signed = node->opcode == OP_SEXT;
    for (unsigned width = 2 * vt_width(from); width <= vt_width(to); width *= 2)
        value =
            double_lanes(dag, is_signed ? OP_SEXT_LOW : OP_ZEXT_LOW,
                         is_signed ? OP_SEXT_HIGH : OP_ZEXT_HIGH, vt_with_width(to, width), value);
    return value;
}

NodeId vector_truncate(Dag *dag, const Node *node) {
    NodeId value = node->operands[0];
    ValueType from = dag_type(dag, value), to = node->type;
    if (vector_is_scalarised(dag, from))
        return vector_unroll(dag, node);
    if (vector_is_mask(dag, to))
        return mask_from_lanes(dag, dag_negate(dag, dag_binary_constant(dag, OP_AND, value, 1)));
    if (vector_is_scalarised(dag, to))
        return vector_unroll(dag, node);

    if (node->opcode == OP_FPTRUNC)
        return vector_supports(dag, OP_FNARROW, to, from) ? halve_lanes(dag, OP_FNARROW, to, value)
                                                          : vector_unroll(dag, node);
    for (unsigned width = vt_width(from) / 2; width >= vt_width(to); width /= 2)
        value = halve_lanes(dag, OP_NARROW, vt_with_width(to, width), value);
    return value;
}

NodeId vector_float_to_integer(Dag *dag, const Node *node) {
    NodeId value = node->operands[0];
    ValueType from = dag_type(dag, value), to = node->type, same_width = vt_as_integer(from);
    if (to == same_width)
        return vector_lanewise(dag, node);
    if (vt_width(to) < vt_width(from) && vector_supports(dag, OP_FPTOSI, same_width, from))
        return dag_unary(dag, OP_TRUNC, to, dag_unary(dag, OP_FPTOSI, same_width, value));
    ValueType doubles = vt_with_element(from, VT_F64);
    if (vt_element(to) == VT_I64 && vt_element(from) == VT_F32 &&
        vector_supports(dag, node->opcode, to, doubles))
        return dag_unary(dag, node->opcode, to, dag_unary(dag, OP_FPEXT, doubles, value));
    return vector_unroll(dag, node);
}

// The fraction of 2^52 counts units, so an unsigned integer put there is added to it exactly.
static NodeId words_to_doubles(Dag *dag, Opcode opcode, ValueType type, NodeId words) {
    const int64_t two_to_the_52 = INT64_C(0x4330000000000000);
    int64_t bias = opcode == OP_SITOFP ? INT64_C(1) << 31 : 0;
    NodeId bits = dag_unary(dag, OP_ZEXT, vt_as_integer(type), words);
    bits = dag_binary_constant(dag, OP_XOR, bits, two_to_the_52 + bias);
    return dag_binary_constant(dag, OP_FSUB, dag_bitcast(dag, type, bits), two_to_the_52 + bias);
}

NodeId vector_integer_to_float(Dag *dag, const Node *node) {
    NodeId value = node->operands[0];
    ValueType from = dag_type(dag, value), to = node->type, same_width = vt_as_integer(to);
    if (from == same_width)
        return vector_lanewise(dag, node);
    if (vt_width(from) > vt_width(to) || vector_is_scalarised(dag, to))
        return vector_unroll(dag, node);
    Opcode extension = node->opcode == OP_SITOFP ? OP_SEXT : OP_ZEXT;
    if (vector_supports(dag, OP_SITOFP, to, same_width))
        return dag_unary(dag, OP_SITOFP, to, dag_unary(dag, extension, same_width, value));
    if (vt_element(to) == VT_F64 && vt_width(from) <= 32)
        return words_to_doubles(dag, node->opcode, to,
                                dag_resize(dag, extension, vt_with_width(from, 32), value));
    return vector_unroll(dag, node);
}
