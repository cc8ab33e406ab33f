// Between vectors and their lanes: extracting, inserting, building and reducing.
#include "legalize/vector/vector.h"

// ---- A lane whose number is known only at run time is reached through memory ----

typedef struct SpilledVector {
    ValueType type; // with lanes of whole bytes
    Access whole, lane;
} SpilledVector;

// Stores the vector in a new slot, and works out the address of the lane there.
static SpilledVector spill_for_lane(Dag *dag, NodeId vector, NodeId lane) {
    ValueType type = dag_in_whole_bytes(dag, dag_type(dag, vector));
    vector = dag_resize(dag, OP_ANYEXT, type, vector);
    // A number that is out of range may give anything, but must stay within the slot.
    unsigned room = (unsigned)round_up_to_power_of_two(vt_lanes(type));
    unsigned lane_bytes = vt_width(type) / 8, alignment = dag_type_is_legal(dag, type) ? 16 : 8;
    NodeId slot = dag_temporary(dag, (uint64_t)room * lane_bytes, alignment);
    Access whole = access_aligned(slot, alignment);
    dag_store(dag, whole, vector);

    NodeId offset = dag_resize(dag, OP_ZEXT, dag->pointer_type, lane);
    offset = dag_binary_constant(dag, OP_AND, offset, room - 1);
    offset = dag_binary_constant(dag, OP_MUL, offset, lane_bytes);
    Access element = {.address = dag_binary(dag, OP_ADD, slot, offset),
                      .alignment_log2 = (uint8_t)trailing_zeros(lane_bytes | alignment)};
    return (SpilledVector){type, whole, element};
}

// Extends or truncates integers, and leaves floats, which never differ, alone.
static NodeId fit(Dag *dag, Opcode extension, ValueType type, NodeId value) {
    return vt_is_integer(type) ? dag_resize(dag, extension, type, value) : value;
}

// Whether a lane of the legal vector is too wide for a scalar register, and so moves as two words.
static bool has_split_lanes(const Dag *dag, ValueType type) {
    return vt_element(type) == VT_I64 && dag->pointer_type == VT_I32;
}

static NodeId extract_from_piece(Dag *dag, NodeId piece, unsigned lane) {
    if (!has_split_lanes(dag, dag_type(dag, piece)))
        return dag_extract_lane(dag, piece, lane);
    NodeId words = vector_view_as(dag, VT_I32, piece);
    NodeId low = dag_unary(dag, OP_ZEXT, VT_I64, dag_extract_lane(dag, words, 2 * lane));
    NodeId high = dag_unary(dag, OP_ZEXT, VT_I64, dag_extract_lane(dag, words, 2 * lane + 1));
    return dag_binary(dag, OP_OR, low, dag_binary_constant(dag, OP_SHL, high, 32));
}

static NodeId insert_in_piece(Dag *dag, NodeId piece, NodeId scalar, unsigned lane) {
    ValueType type = dag_type(dag, piece);
    if (!has_split_lanes(dag, type))
        return dag_insert_lane(dag, piece, scalar, lane);
    NodeId words = vector_view_as(dag, VT_I32, piece);
    for (unsigned half = 0; half < 2; half++) {
        NodeId word = dag_binary_constant(dag, OP_LSHR, scalar, half ? 32 : 0);
        words =
            dag_insert_lane(dag, words, dag_unary(dag, OP_TRUNC, VT_I32, word), 2 * lane + half);
    }
    return dag_bitcast(dag, type, words);
}

// Reads the lane from the piece that holds it, or from memory if its number is not known.
NodeId vector_extract_lane(Dag *dag, const Node *node) {
    NodeId vector = node->operands[0], number = node->operands[1];
    ValueType type = dag_type(dag, vector);
    NodeId scalar;
    if (mask_is_in_register(dag, vector)) {
        NodeId bits = mask_register_bits(dag, vector);
        number = dag_resize(dag, OP_ZEXT, dag_type(dag, bits), number);
        scalar = dag_binary(dag, OP_LSHR, bits, number);
    } else if (!dag_is(dag, number, OP_CONST)) {
        SpilledVector spilled = spill_for_lane(dag, vector, number);
        scalar = dag_load(dag, vt_element(spilled.type), spilled.lane);
    } else {
        uint64_t lane = node_unsigned(dag_at(dag, number));
        if (lane >= vt_lanes(type))
            return dag_undefined(dag, node->type);
        if (vector_is_mask(dag, type))
            vector = mask_own_lanes(dag, vector);
        ValueType piece = vector_piece_type(dag, dag_type(dag, vector));
        scalar = vector_piece(dag, vector, (unsigned)lane / vt_lanes(piece));
        if (vt_is_vector(piece))
            scalar = extract_from_piece(dag, scalar, (unsigned)lane % vt_lanes(piece));
    }
    return fit(dag, OP_ZEXT, node->type, fit(dag, OP_ZEXT, vt_element(type), scalar));
}

// Changes the piece that holds the lane, or goes through memory if its number is not known.
NodeId vector_insert_lane(Dag *dag, const Node *node) {
    NodeId vector = node->operands[0], number = node->operands[2];
    NodeId scalar = fit(dag, OP_ANYEXT, vt_element(node->type), node->operands[1]);
    if (!dag_is(dag, number, OP_CONST)) {
        SpilledVector spilled = spill_for_lane(dag, vector, number);
        dag_store(dag, spilled.lane, fit(dag, OP_ANYEXT, vt_element(spilled.type), scalar));
        return fit(dag, OP_ANYEXT, node->type, dag_load(dag, spilled.type, spilled.whole));
    }

    uint64_t lane = node_unsigned(dag_at(dag, number));
    if (lane >= vt_lanes(node->type))
        return vector;
    NodeList *pieces = vector_new_pieces(dag, node->type);
    for (unsigned index = 0; index < pieces->count; index++)
        pieces->items[index] = vector_piece(dag, vector, index);
    unsigned piece_lanes = vt_lanes(vector_piece_type(dag, node->type));
    NodeId *piece = &pieces->items[lane / piece_lanes];
    *piece = piece_lanes == 1 ? scalar : insert_in_piece(dag, *piece, scalar, lane % piece_lanes);
    return vector_from_parts(dag, node->type, pieces);
}

// ---- Building ----

static NodeId splat_part(Dag *dag, ValueType type, NodeId scalar) {
    if (!vt_is_vector(type))
        return scalar;
    if (dag_supports(dag, OP_SPLAT, type, dag_type(dag, scalar)))
        return dag_unary(dag, OP_SPLAT, type, scalar);
    NodeId part = dag_undefined(dag, type);
    for (unsigned lane = 0; lane < vt_lanes(type); lane++)
        part = dag_insert_lane(dag, part, scalar, lane);
    return part;
}

NodeId vector_splat(Dag *dag, const Node *node) {
    ValueType slice = vector_widest_slice(dag, OP_SPLAT, node->type, node->type);
    if (slice == VT_VOID)
        slice = vector_piece_type(dag, node->type);
    NodeList *slices = dag_new_list(dag, vector_slice_count(node->type, slice));
    NodeId each = splat_part(dag, slice, node->operands[0]);
    for (unsigned index = 0; index < slices->count; index++)
        slices->items[index] = each;
    return vector_from_parts(dag, node->type, slices);
}

// Starts from the constant lanes, and inserts the others.
static NodeId build_piece(Dag *dag, ValueType type, const NodeId *scalars, unsigned count) {
    uint64_t words[VECTOR_BITS / 64] = {0};
    unsigned width = vt_width(type), repeats = 0;
    bool has_constant = false;
    for (unsigned lane = 0; lane < count; lane++) {
        repeats += scalars[lane] == scalars[0];
        const Node *scalar = dag_at(dag, scalars[lane]);
        if (scalar->opcode == OP_CONST) {
            words_deposit(words, (uint64_t)lane * width, width, (uint64_t)scalar->value);
            has_constant = true;
        }
    }
    if (count > 1 && repeats == count)
        return splat_part(dag, type, scalars[0]);
    NodeId part = has_constant ? dag_constant_words(dag, type, words) : dag_undefined(dag, type);
    for (unsigned lane = 0; lane < count; lane++)
        if (!dag_is(dag, scalars[lane], OP_CONST) && !dag_is(dag, scalars[lane], OP_UNDEF))
            part = dag_insert_lane(dag, part, scalars[lane], lane);
    return part;
}

NodeId vector_build(Dag *dag, const Node *node) {
    ValueType type = vector_piece_type(dag, node->type);
    if (!vt_is_vector(type))
        return vector_from_parts(dag, node->type, node->list);
    unsigned repeats = 1;
    while (repeats < node->list->count && node->list->items[repeats] == node->list->items[0])
        repeats++;
    if (repeats == node->list->count)
        return dag_unary(dag, OP_SPLAT, node->type, node->list->items[0]);
    NodeList *parts = vector_new_pieces(dag, node->type);
    for (unsigned index = 0; index < parts->count; index++) {
        unsigned first = index * vt_lanes(type);
        parts->items[index] = build_piece(dag, type, &node->list->items[first],
                                          MIN(vt_lanes(type), node->list->count - first));
    }
    return vector_from_parts(dag, node->type, parts);
}

// ---- Reducing ----

// With one instruction, or NO_NODE.
static NodeId reduce_register(Dag *dag, Opcode opcode, NodeId vector) {
    ValueType type = dag_type(dag, vector), element = vt_element(type);
    ValueType result_type = vt_width(type) < 32 ? VT_I32 : element;
    Opcode reduction = opcode == OP_ADD ? OP_REDUCE_ADD : OP_REDUCE_UMAX;
    if ((opcode != OP_ADD && opcode != OP_UMAX) || !dag_type_is_legal(dag, type) ||
        !dag_supports(dag, reduction, result_type, type))
        return NO_NODE;
    return dag_resize(dag, OP_ANYEXT, element, dag_unary(dag, reduction, result_type, vector));
}

// Applies the operation to the vector's two halves, again and again, until one lane is left or an
// instruction can finish.
static NodeId reduce(Dag *dag, Opcode opcode, NodeId vector) {
    ValueType type = dag_type(dag, vector);
    unsigned lanes = vt_lanes(type);
    if (lanes == 1)
        return dag_extract_lane(dag, vector, 0);
    NodeId result = reduce_register(dag, opcode, vector);
    if (result)
        return result;

    unsigned low_lanes = (unsigned)round_up_to_power_of_two(lanes) / 2;
    NodeId low = dag_subvector(dag, vt_vector(type, low_lanes), vector, 0);
    NodeId high = dag_subvector(dag, vt_vector(type, lanes - low_lanes), vector, low_lanes);
    if (2 * low_lanes == lanes)
        return reduce(dag, opcode, dag_binary(dag, opcode, low, high));
    low = reduce(dag, opcode, low);
    return dag_binary(dag, opcode, low, reduce(dag, opcode, high));
}

NodeId vector_reduce(Dag *dag, const Node *node) {
    if (vector_is_mask(dag, dag_type(dag, node->operands[0])))
        return mask_reduce(dag, node);
    return reduce(dag, node->variant, node->operands[0]);
}
