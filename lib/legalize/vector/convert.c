// Conversions of vectors. A lane changes its width by doubling or halving, one step at a time, and
// changes between integer and float at one width.
#include "legalize/vector/vector.h"

// Converts between slices that have the same number of lanes, and so fill registers of different
// widths: the longest for which the target has the operation. NO_NODE if there are none.
static NodeId convert_slices(Dag *dag, Opcode opcode, ValueType type, NodeId value) {
    ValueType from = dag_type(dag, value);
    unsigned narrower = MIN(vt_width(type), vt_width(from));
    unsigned lanes =
        MIN(vt_lanes(vector_part_type(dag, type)), vt_lanes(vector_part_type(dag, from)));
    if (vt_width(type) == vt_width(from) || lanes == 1)
        return NO_NODE;
    while (lanes * narrower >= VECTOR_BITS &&
           !dag_supports(dag, opcode, vt_vector(type, lanes), vt_vector(from, lanes)))
        lanes /= 2;
    if (lanes * narrower < VECTOR_BITS)
        return NO_NODE;
    ValueType result = vt_vector(type, lanes), source = vt_vector(from, lanes);
    NodeList *slices = dag_new_list(dag, vector_slice_count(type, result));
    for (unsigned index = 0; index < slices->count; index++)
        slices->items[index] =
            dag_unary(dag, opcode, result, vector_slice(dag, value, source, index));
    return vector_from_parts(dag, type, slices);
}

// The operations that extend all of a piece's lanes, and either half of them.
typedef struct Extension {
    Opcode all, low, high;
} Extension;

static NodeId double_lanes(Dag *dag, Extension extension, ValueType type, NodeId narrow) {
    NodeId result = convert_slices(dag, extension.all, type, narrow);
    if (result)
        return result;
    NodeList *pieces = vector_new_pieces(dag, type);
    for (unsigned index = 0; index < pieces->count; index++)
        pieces->items[index] =
            dag_unary(dag, index % 2 ? extension.high : extension.low, vector_piece_type(dag, type),
                      vector_piece(dag, narrow, index / 2));
    return vector_from_parts(dag, type, pieces);
}

// Packs each two registers into one. The second is `undef` only where it is padding.
static NodeId halve_lanes(Dag *dag, Opcode opcode, ValueType type, NodeId wide) {
    ValueType from = dag_type(dag, wide);
    ValueType result = vector_widest_slice(dag, opcode, type, from);
    if (result == VT_VOID)
        result = vector_piece_type(dag, type);
    ValueType source = vector_of_bits(from, vt_bits(result));
    unsigned count = vector_slice_count(from, source);
    NodeList *slices = dag_new_list(dag, vector_slice_count(type, result));
    for (unsigned index = 0; index < slices->count; index++) {
        Node pack = {.opcode = opcode, .type = result};
        for (unsigned side = 0; side < 2; side++)
            pack.operands[side] =
                2 * index + side < count
                    ? dag_defined(dag, vector_slice(dag, wide, source, 2 * index + side))
                    : dag_undefined(dag, source);
        slices->items[index] = dag_add(dag, pack);
    }
    return vector_from_parts(dag, type, slices);
}

// Truncates each register by itself if there is only one, or if two cannot be packed whole.
static NodeId truncate_by_half(Dag *dag, ValueType type, NodeId wide) {
    ValueType from = dag_type(dag, wide), part = vector_part_type(dag, from);
    bool can_pack =
        part != from && dag_supports(dag, OP_NARROW, vector_of_bits(type, vt_bits(part)), part);
    NodeId result = can_pack ? NO_NODE : convert_slices(dag, OP_NARROW_ALL, type, wide);
    return result ? result : halve_lanes(dag, OP_NARROW, type, wide);
}

// Doubles the width of the lanes until they are wide enough. A mask only has to take the width.
NodeId vector_extend(Dag *dag, const Node *node) {
    NodeId value = node->operands[0];
    ValueType from = dag_type(dag, value), to = node->type;
    if (vector_is_scalarised(dag, to))
        return vector_unroll(dag, node);
    if (vector_is_mask(dag, from)) {
        if (node->opcode == OP_ZEXT && mask_is_in_register(dag, value)) {
            NodeId ones = dag_constant(dag, to, 1);
            return dag_select(dag, value, ones, dag_constant(dag, to, 0));
        }
        NodeId lanes = mask_lanes(dag, value, vt_width(to));
        return node->opcode == OP_ZEXT ? dag_negate(dag, lanes) : lanes;
    }
    if (vector_is_scalarised(dag, from))
        return vector_unroll(dag, node);

    if (node->opcode == OP_FPEXT) {
        if (!vector_supports(dag, OP_FPEXT_LOW, to, from) ||
            !vector_supports(dag, OP_FPEXT_HIGH, to, from))
            return vector_unroll(dag, node);
        return double_lanes(dag, (Extension){OP_FPEXT, OP_FPEXT_LOW, OP_FPEXT_HIGH}, to, value);
    }
    Extension extension = node->opcode == OP_SEXT
                              ? (Extension){OP_SEXT_ALL, OP_SEXT_LOW, OP_SEXT_HIGH}
                              : (Extension){OP_ZEXT_ALL, OP_ZEXT_LOW, OP_ZEXT_HIGH};
    for (unsigned width = 2 * vt_width(from); width <= vt_width(to); width *= 2)
        value = double_lanes(dag, extension, vt_with_width(to, width), value);
    return value;
}

// Halves the width of the lanes until they are narrow enough. A mask is made from the lowest bit of
// each.
NodeId vector_truncate(Dag *dag, const Node *node) {
    NodeId value = node->operands[0];
    ValueType from = dag_type(dag, value), to = node->type;
    if (vector_is_scalarised(dag, from))
        return vector_unroll(dag, node);
    if (mask_has_register(dag, to))
        return dag_compare_constant(dag, INT_NE, dag_binary_constant(dag, OP_AND, value, 1), 0);
    if (vector_is_mask(dag, to))
        return mask_from_lanes(dag, dag_negate(dag, dag_binary_constant(dag, OP_AND, value, 1)));
    if (vector_is_scalarised(dag, to))
        return vector_unroll(dag, node);

    if (node->opcode == OP_FPTRUNC) {
        NodeId result = convert_slices(dag, OP_FPTRUNC, to, value);
        if (!result && vector_supports(dag, OP_FNARROW, to, from))
            result = halve_lanes(dag, OP_FNARROW, to, value);
        return result ? result : vector_unroll(dag, node);
    }
    for (unsigned width = vt_width(from) / 2; width >= vt_width(to); width /= 2)
        value = truncate_by_half(dag, vt_with_width(to, width), value);
    return value;
}

// Every step but the last keeps the sign, if the lanes have one.
static Opcode saturating_step(Opcode opcode, ValueType type, unsigned width) {
    return opcode == OP_NARROW_TO_UNSIGNED && width > vt_width(type) ? OP_NARROW_SIGNED : opcode;
}

NodeId vector_saturate(Dag *dag, Opcode opcode, ValueType type, NodeId value) {
    unsigned first = vt_width(dag_type(dag, value)) / 2;
    for (unsigned width = first; width >= vt_width(type); width /= 2)
        if (!vector_supports(dag, saturating_step(opcode, type, width), vt_with_width(type, width),
                             vt_with_width(type, 2 * width)))
            return NO_NODE;
    for (unsigned width = first; width >= vt_width(type); width /= 2)
        value = halve_lanes(dag, saturating_step(opcode, type, width), vt_with_width(type, width),
                            value);
    return value;
}

// Looks for a conversion that the target has, with an extension before it or a truncation after.
// Failing that, converts lane by lane.
NodeId vector_float_to_integer(Dag *dag, const Node *node) {
    NodeId value = node->operands[0];
    ValueType from = dag_type(dag, value), to = node->type, same_width = vt_as_integer(from);
    if (to == same_width)
        return vector_lanewise(dag, node);
    NodeId result = convert_slices(dag, node->opcode, to, value);
    if (result)
        return result;
    if (vt_width(to) < vt_width(from) && vector_supports(dag, OP_FPTOSI, same_width, from))
        return dag_unary(dag, OP_TRUNC, to, dag_unary(dag, OP_FPTOSI, same_width, value));
    ValueType words = vt_with_width(to, 32);
    if (vt_width(to) + (node->opcode == OP_FPTOUI) <= 32 &&
        vector_supports(dag, OP_NARROW_FPTOSI, words, from)) {
        result = convert_slices(dag, OP_FPTOSI, words, value);
        return dag_resize(dag, OP_ANYEXT, to,
                          result ? result : halve_lanes(dag, OP_NARROW_FPTOSI, words, value));
    }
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

// Extends the integers to a width from which the target converts. Failing that, converts lane by
// lane.
NodeId vector_integer_to_float(Dag *dag, const Node *node) {
    NodeId value = node->operands[0];
    ValueType from = dag_type(dag, value), to = node->type, same_width = vt_as_integer(to);
    if (from == same_width)
        return vector_lanewise(dag, node);
    if (vector_is_scalarised(dag, to))
        return vector_unroll(dag, node);
    if (vt_width(from) > vt_width(to)) {
        NodeId narrowed = convert_slices(dag, node->opcode, to, value);
        return narrowed ? narrowed : vector_unroll(dag, node);
    }
    Opcode extension = node->opcode == OP_SITOFP ? OP_SEXT : OP_ZEXT;
    if (vt_element(to) == VT_F64 && vt_width(from) < 32)
        return dag_unary(dag, OP_SITOFP, to,
                         dag_unary(dag, extension, vt_with_width(to, 32), value));
    NodeId result = convert_slices(dag, node->opcode, to, value);
    if (result)
        return result;
    if (vector_supports(dag, OP_SITOFP, to, same_width))
        return dag_unary(dag, OP_SITOFP, to, dag_unary(dag, extension, same_width, value));
    if (vt_element(to) == VT_F64 && vt_width(from) == 32)
        return words_to_doubles(dag, node->opcode, to, value);
    return vector_unroll(dag, node);
}
