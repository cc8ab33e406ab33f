// Values to parts and back, by way of their carrier. The nodes made here may have any type; the
// legaliser turns most of them into nothing.
#include "lower/helpers/parts.h"
#include "dag/scalable.h"

static NodeId as_bits(Dag *dag, NodeId node) {
    return dag_bitcast(dag, dag_wider_integer(dag, vt_bits(dag_type(dag, node))), node);
}

// Extends or truncates all of a value's bits to make another type.
static NodeId convert_bits(Dag *dag, Opcode extension, ValueType type, NodeId node) {
    if (vt_bits(dag_type(dag, node)) != vt_bits(type))
        node = dag_resize(dag, extension, vt_integer(vt_bits(type)), as_bits(dag, node));
    return dag_bitcast(dag, type, node);
}

// The same for each lane of a vector, which also gains or loses lanes.
static NodeId convert(Dag *dag, Opcode extension, ValueType type, NodeId node) {
    ValueType from = dag_type(dag, node);
    if (from == type)
        return node;
    if (!vt_is_vector(from) || !vt_is_vector(type))
        return convert_bits(dag, extension, type, node);
    if (vt_width(from) != vt_width(type)) {
        node = dag_bitcast(dag, vt_as_integer(from), node);
        node = dag_resize(dag, extension, vt_with_width(from, vt_width(type)), node);
    }
    node = dag_bitcast(dag, vt_with_element(from, vt_element(type)), node);
    return vt_lanes(from) == vt_lanes(type) ? node : dag_subvector(dag, type, node, 0);
}

static Opcode extension_of(const AbiValue *value) {
    if (value->attributes.flags & PARAMETER_SIGN_EXTEND)
        return OP_SEXT;
    // Other compilers read a C bool as a byte, whatever the attributes say.
    if ((value->attributes.flags & PARAMETER_ZERO_EXTEND) || value->type == VT_I1)
        return OP_ZEXT;
    return value->padding == PADDING_SIGNS ? OP_SEXT : OP_ANYEXT;
}

static NodeId pad_with_ones(Dag *dag, ValueType type, NodeId node) {
    ValueType bits = vt_as_integer(type);
    NodeId ones = dag_bit_range(dag, bits, vt_bits(dag_type(dag, node)), vt_bits(type));
    return dag_bitcast(dag, type,
                       dag_binary(dag, OP_OR, convert_bits(dag, OP_ANYEXT, bits, node), ones));
}

// Whether the parts have one size.
static bool are_alike(const AbiValue *value, const AbiPart *parts) {
    for (uint32_t i = 1; i < value->part_count; i++)
        if (vt_bits(parts[i].type) != vt_bits(parts[0].type))
            return false;
    return true;
}

// Whether the carrier is a vector whose parts are all alike and hold whole lanes.
static bool cuts_between_lanes(const AbiValue *value, const AbiPart *parts) {
    return vt_is_vector(value->carrier) && are_alike(value, parts) &&
           vt_bits(parts[0].type) % vt_width(value->carrier) == 0 &&
           vt_bits(parts[0].type) * value->part_count == vt_bits(value->carrier);
}

// Whether each lane has several parts. Such a vector may have more bits than any integer.
static bool cuts_within_lanes(const AbiValue *value, const AbiPart *parts) {
    unsigned width = vt_width(value->carrier), each = vt_bits(parts[0].type);
    return vt_is_vector(value->carrier) && each < width && are_alike(value, parts) &&
           value->part_count == vt_lanes(value->carrier) * divide_rounding_up(width, each);
}

static bool is_in_one_part(const AbiValue *value, const AbiPart *parts) {
    return value->part_count == 1 || (value->part_count == 2 && parts[1].is_repeat);
}

// A scalable vector whose carrier has twice its lanes travels in the even ones.
static bool is_in_even_lanes(const AbiValue *value) {
    return vt_lanes(value->carrier) == 2 * vt_lanes(value->type);
}

// The parts of a scalable vector are alike, and have the carrier's kind of lane. The last may have
// lanes to spare.
static void cut_scalable(Dag *dag, const AbiValue *value, NodeId whole, ValueType part,
                         NodeId *nodes) {
    if (is_in_even_lanes(value)) {
        NodeList *twice = dag_new_list(dag, 2);
        twice->items[0] = twice->items[1] = whole;
        whole =
            dag_add(dag, (Node){.opcode = OP_INTERLEAVE, .type = value->carrier, .list = twice});
    }
    whole = dag_resize(dag, OP_ANYEXT, value->carrier, whole);
    for (uint32_t i = 0; i < value->part_count; i++)
        nodes[i] = dag_extract_vector(dag, part, whole, i * vt_lanes(part));
}

static NodeId join_scalable(Dag *dag, const AbiValue *value, ValueType part, const NodeId *nodes) {
    uint64_t lanes = (uint64_t)value->part_count * vt_lanes(part);
    NodeId whole = dag_undefined(dag, vt_with_lanes(part, (unsigned)lanes));
    for (uint32_t i = 0; i < value->part_count; i++)
        whole = dag_insert_vector(dag, whole, nodes[i], i * vt_lanes(part));
    whole = dag_extract_vector(dag, value->carrier, whole, 0);
    return is_in_even_lanes(value) ? dag_unary(dag, OP_DEINTERLEAVE, value->type, whole)
                                   : dag_resize(dag, OP_ANYEXT, value->type, whole);
}

// Converts the value to its carrier, and cuts that: between lanes or within them if it is a vector
// whose parts allow, and otherwise as one long integer.
void cut_into_parts(Dag *dag, const AbiValue *value, NodeId whole, const AbiPart *parts,
                    NodeId *nodes) {
    if (UNLIKELY(vt_is_scalable(value->type))) {
        cut_scalable(dag, value, whole, parts[0].type, nodes);
        return;
    }
    NodeId carrier = UNLIKELY(value->padding == PADDING_ONES)
                         ? pad_with_ones(dag, value->carrier, whole)
                         : convert(dag, extension_of(value), value->carrier, whole);
    if (is_in_one_part(value, parts)) {
        for (uint32_t i = 0; i < value->part_count; i++)
            nodes[i] = convert_bits(dag, extension_of(value), parts[i].type, carrier);
        return;
    }
    bool by_lanes = cuts_between_lanes(value, parts);
    uint32_t per_lane =
        cuts_within_lanes(value, parts) ? value->part_count / vt_lanes(value->carrier) : 0;
    unsigned start = 0;
    for (uint32_t i = 0; i < value->part_count; i++) {
        if (parts[i].is_repeat) {
            nodes[i] = convert_bits(dag, OP_ANYEXT, parts[i].type, nodes[i - 1]);
            continue;
        }
        unsigned bits = vt_bits(parts[i].type), lanes = bits / vt_width(value->carrier);
        NodeId piece;
        if (per_lane)
            piece =
                dag_extract_bits(dag, as_bits(dag, dag_extract_lane(dag, carrier, i / per_lane)),
                                 i % per_lane * bits, bits);
        else if (!by_lanes)
            piece = dag_extract_bits(dag, as_bits(dag, carrier), start, bits);
        else if (lanes == 1)
            piece = dag_extract_lane(dag, carrier, i);
        else
            piece = dag_subvector(dag, vt_vector(value->carrier, lanes), carrier, i * lanes);
        nodes[i] = convert_bits(dag, OP_ANYEXT, parts[i].type, piece);
        start += bits;
    }
}

static NodeId join_lanes(Dag *dag, ValueType type, uint32_t count, const NodeId *nodes) {
    unsigned lanes = vt_lanes(type) / count;
    ValueType piece = lanes == 1 ? vt_element(type) : vt_vector(type, lanes);
    NodeId *pieces = arena_new(dag->arena, NodeId, count);
    for (uint32_t i = 0; i < count; i++)
        pieces[i] = dag_bitcast(dag, piece, nodes[i]);
    return lanes == 1 ? dag_build_vector(dag, type, pieces)
                      : dag_join_vectors(dag, type, pieces, count);
}

// Lays the parts end to end, the first lowest. A very wide value is joined by halves.
static NodeId join_bits(Dag *dag, ValueType type, uint32_t count, const NodeId *nodes) {
    ValueType bits = dag_wider_integer(dag, vt_bits(type));
    unsigned start = 0;
    if (vt_bits(type) > HALVED_INTEGER_BITS) {
        uint32_t half = count / 2;
        for (uint32_t i = 0; i < half; i++)
            start += vt_bits(dag_type(dag, nodes[i]));
        NodeId low = join_bits(dag, vt_integer(start), half, nodes);
        NodeId high = join_bits(dag, vt_integer(vt_bits(type) - start), count - half, nodes + half);
        return dag_bitcast(dag, type, dag_concatenate(dag, low, high));
    }
    NodeId whole = dag_constant(dag, bits, 0);
    for (uint32_t i = 0; i < count; start += vt_bits(dag_type(dag, nodes[i++]))) {
        NodeId piece = dag_resize(dag, OP_ZEXT, bits, as_bits(dag, nodes[i]));
        whole = dag_binary(dag, OP_OR, whole, dag_binary_constant(dag, OP_SHL, piece, start));
    }
    return dag_bitcast(dag, type, whole);
}

static NodeId join_within_lanes(Dag *dag, ValueType type, uint32_t count, const NodeId *nodes) {
    uint32_t lanes = vt_lanes(type), per_lane = count / lanes;
    NodeId *scalars = arena_new(dag->arena, NodeId, lanes);
    for (uint32_t lane = 0; lane < lanes; lane++, nodes += per_lane)
        scalars[lane] = join_bits(dag, vt_element(type), per_lane, nodes);
    return dag_build_vector(dag, type, scalars);
}

NodeId join_parts(Dag *dag, const AbiValue *value, const AbiPart *parts, const NodeId *nodes) {
    if (UNLIKELY(vt_is_scalable(value->type)))
        return join_scalable(dag, value, parts[0].type, nodes);
    NodeId carrier;
    if (is_in_one_part(value, parts))
        carrier = convert_bits(dag, OP_ANYEXT, value->carrier, nodes[0]);
    else if (cuts_between_lanes(value, parts))
        carrier = join_lanes(dag, value->carrier, value->part_count, nodes);
    else if (cuts_within_lanes(value, parts))
        carrier = join_within_lanes(dag, value->carrier, value->part_count, nodes);
    else
        carrier = join_bits(dag, value->carrier, value->part_count, nodes);
    return convert(dag, OP_ANYEXT, value->type, carrier);
}

NodeId take_parts_from_list(Dag *dag, NodeId list, AbiValue value, AbiParts cut) {
    AbiPart *parts = arena_new(dag->arena, AbiPart, cut.count);
    NodeId *nodes = arena_new(dag->arena, NodeId, cut.count);
    for (uint32_t i = 0; i < cut.count; i++) {
        parts[i] = (AbiPart){.type = cut.type};
        nodes[i] = dag->abi->build_va_arg(dag, list, cut.type);
    }
    value.part_count = cut.count;
    return join_parts(dag, &value, parts, nodes);
}
