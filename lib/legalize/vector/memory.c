// The bits of vectors: loads, stores and bitcasts. Lanes lie side by side with no gaps, the first
// lowest, even when they are narrower than a byte. No access touches a byte outside the vector.
#include "legalize/vector/vector.h"

enum { VECTOR_BYTES = VECTOR_BITS / 8 };

// ---- A value's bits, as a row of scalar integers ----

// Each has `width` bits, except that the last may have fewer, or run past the value's end.
typedef struct Chunks {
    const NodeList *list;
    unsigned width;
} Chunks;

// An integer made of `width` bits of the row, from `start` on.
static NodeId extract_bits(Dag *dag, Chunks chunks, unsigned start, unsigned width) {
    if (width > MAX(HALVED_INTEGER_BITS, chunks.width)) {
        unsigned half = (unsigned)round_up_to_power_of_two(width) / 2;
        NodeId low = extract_bits(dag, chunks, start, half);
        return dag_concatenate(dag, low, extract_bits(dag, chunks, start + half, width - half));
    }
    NodeId result = NO_NODE;
    for (unsigned i = start / chunks.width;
         i < chunks.list->count && i * chunks.width < start + width; i++) {
        unsigned position = i * chunks.width;
        NodeId piece =
            dag_extract_bits(dag, chunks.list->items[i], MAX(start, position) - position, width);
        if (position > start)
            piece = dag_binary_constant(dag, OP_SHL, piece, position - start);
        result = result ? dag_binary(dag, OP_OR, result, piece) : piece;
    }
    return result ? result : dag_undefined(dag, vt_integer(width));
}

// How many bits move at a time between a vector register and a scalar one.
static unsigned word_width(const Dag *dag, ValueType type) {
    return MIN(vt_width(dag->pointer_type), (unsigned)round_up_to_power_of_two(vt_bits(type)));
}

static Chunks chunks_of_mask(Dag *dag, NodeId mask) {
    if (mask_is_in_register(dag, mask)) {
        NodeList *only = dag_new_list(dag, 1);
        only->items[0] = mask_register_bits(dag, mask);
        return (Chunks){only, vt_lanes(dag_type(dag, mask))};
    }
    NodeId lanes = mask_own_lanes(dag, mask);
    ValueType slice = dag_type(dag, lanes);
    if (vt_bits(slice) > VECTOR_BITS && !dag_supports(dag, OP_LANE_SIGNS, VT_I32, slice))
        lanes = mask_lanes(dag, mask, vt_width(mask_usual_type(dag_type(dag, mask))));
    ValueType type = dag_type(dag, lanes);
    slice = vector_part_type(dag, type);
    while (vt_bits(slice) > VECTOR_BITS && !dag_supports(dag, OP_LANE_SIGNS, VT_I32, slice))
        slice = vt_vector(slice, vt_lanes(slice) / 2);
    NodeList *list = dag_new_list(dag, vector_slice_count(type, slice));
    for (unsigned i = 0; i < list->count; i++)
        list->items[i] = mask_part_bits(dag, vector_slice(dag, lanes, slice, i));
    return (Chunks){list, vt_lanes(slice)};
}

static Chunks chunks_of(Dag *dag, NodeId value) {
    ValueType type = dag_type(dag, value);
    if (vector_is_mask(dag, type))
        return chunks_of_mask(dag, value);
    bool is_scalarised = vector_is_scalarised(dag, type);
    unsigned width = is_scalarised ? vt_width(type) : word_width(dag, type);
    NodeList *list = dag_new_list(dag, (uint32_t)divide_rounding_up(vt_bits(type), width));
    for (unsigned i = 0; i < list->count; i++) {
        if (is_scalarised) {
            NodeId lane = vt_is_vector(type) ? vector_part(dag, value, i) : value;
            list->items[i] = dag_bitcast(dag, vt_integer(width), lane);
        } else {
            NodeId part = vector_piece(dag, value, i * width / VECTOR_BITS);
            list->items[i] = dag_extract_lane(dag, vector_view_as(dag, vt_integer(width), part),
                                              i % (VECTOR_BITS / width));
        }
    }
    return (Chunks){list, width};
}

// Every lane gets all the bits, and tests its own.
static NodeId mask_from_bits(Dag *dag, ValueType type, NodeId bits) {
    unsigned lanes = vt_lanes(type), width = (unsigned)round_up_to_power_of_two(MAX(lanes, 8));
    ValueType wide = vt_with_width(type, width);
    uint64_t *words = arena_zeroed(dag->arena, uint64_t, divide_rounding_up(vt_bits(wide), 64));
    for (unsigned lane = 0; lane < lanes; lane++)
        words_deposit(words, (uint64_t)lane * width, width, UINT64_C(1) << lane);
    NodeId weights = dag_constant_words(dag, wide, words);
    NodeId all = dag_unary(dag, OP_SPLAT, wide, dag_resize(dag, OP_ANYEXT, vt_element(wide), bits));
    return dag_compare(dag, INT_EQ, dag_binary(dag, OP_AND, all, weights), weights);
}

static NodeId registers_from_chunks(Dag *dag, ValueType type, Chunks chunks) {
    unsigned width = word_width(dag, type), bits = vt_bits(type);
    NodeList *parts = vector_new_pieces(dag, type);
    for (unsigned index = 0, start = 0; index < parts->count; index++) {
        NodeId part = dag_undefined(dag, vt_vector(vt_integer(width), VECTOR_BITS / width));
        for (unsigned lane = 0; lane < VECTOR_BITS / width && start < bits; lane++, start += width)
            part = dag_insert_lane(dag, part, extract_bits(dag, chunks, start, width), lane);
        parts->items[index] = vector_view_as(dag, vt_element(type), part);
    }
    return vector_from_parts(dag, type, parts);
}

static NodeId from_chunks(Dag *dag, ValueType type, Chunks chunks) {
    unsigned lanes = vt_lanes(type), width = vt_width(type);
    if (mask_has_register(dag, type))
        return mask_register_from_bits(dag, type, extract_bits(dag, chunks, 0, lanes));
    if (vector_is_mask(dag, type) && lanes <= 32)
        return mask_from_bits(dag, type, extract_bits(dag, chunks, 0, lanes));
    if (!vector_is_scalarised(dag, type))
        return registers_from_chunks(dag, type, chunks);
    NodeId *scalars = arena_new(dag->arena, NodeId, lanes);
    for (unsigned lane = 0; lane < lanes; lane++)
        scalars[lane] =
            dag_bitcast(dag, vt_element(type), extract_bits(dag, chunks, lane * width, width));
    return vt_is_vector(type) ? dag_build_vector(dag, type, scalars) : scalars[0];
}

// ---- Bitcasts ----

// Whether the scalar is a float that can be a lane of a legal vector.
static bool is_float_lane(const Dag *dag, ValueType type) {
    return !vt_is_vector(type) && vt_is_float(type) &&
           !vector_is_scalarised(dag, vt_vector(type, 2));
}

// Between vectors that lie in registers, each part is only seen as another type. Otherwise the bits
// go by way of scalar integers.
NodeId vector_bitcast(Dag *dag, const Node *node) {
    NodeId value = node->operands[0];
    ValueType from = dag_type(dag, value), to = node->type;
    if (vt_is_vector(from) && vt_lanes(from) == 1)
        return dag_bitcast(dag, to, vector_part(dag, value, 0));
    if (vt_is_vector(to) && vt_lanes(to) == 1) {
        NodeId scalar = dag_bitcast(dag, vt_element(to), value);
        return dag_build_vector(dag, to, &scalar);
    }

    bool from_registers = !vector_is_scalarised(dag, from);
    bool to_registers = !vector_is_scalarised(dag, to);
    if (from_registers && is_float_lane(dag, to))
        return dag_extract_lane(dag, vector_view_as(dag, to, vector_part(dag, value, 0)), 0);
    if (!to_registers || (!from_registers && !is_float_lane(dag, from)))
        return from_chunks(dag, to, chunks_of(dag, value));

    if (!from_registers) {
        ValueType holder = vt_vector(from, VECTOR_BITS / vt_width(from));
        value = dag_insert_lane(dag, dag_undefined(dag, holder), value, 0);
    }
    NodeList *parts = vector_new_parts(dag, to);
    for (unsigned index = 0; index < parts->count; index++)
        parts->items[index] = vector_view_as(dag, vt_element(to), vector_part(dag, value, index));
    return vector_from_parts(dag, to, parts);
}

// ---- Loads and stores ----

static Access access_of(const Node *node) {
    return (Access){node->operands[0], node->variant, node->flags & NODE_VOLATILE};
}

// The widest scalar that moves some of the `bytes` that are left of a partly filled register.
static ValueType piece_type(const Dag *dag, ValueType type, unsigned bytes) {
    if (bytes >= 8 && dag_type_is_legal(dag, VT_V2F64))
        return VT_F64;
    return vt_element(type) == VT_F32 ? VT_F32 : vt_integer(8U << floor_log2(MIN(bytes, 4)));
}

static NodeId load_pieces(Dag *dag, ValueType type, Access from, unsigned bytes) {
    NodeId part = dag_undefined(dag, type);
    for (unsigned offset = 0; offset < bytes;) {
        ValueType piece = piece_type(dag, type, bytes - offset);
        NodeId scalar = dag_load(dag, piece, dag_access_at(dag, from, offset));
        part = dag_insert_lane(dag, vector_view_as(dag, piece, part), scalar,
                               offset / vt_bytes(piece));
        offset += vt_bytes(piece);
    }
    return dag_bitcast(dag, type, part);
}

// Loads a whole register that ends where the bytes do, and moves them to its start.
static NodeId load_overlapping(Dag *dag, ValueType type, Access from, unsigned bytes) {
    unsigned excess = VECTOR_BYTES - bytes;
    NodeId whole = dag_load(dag, type, dag_access_at(dag, from, -(int64_t)excess));
    return dag_subvector(dag, type, whole, 8 * excess / vt_width(type));
}

static NodeId load_chunks(Dag *dag, ValueType type, Access from) {
    unsigned width = vt_width(dag->pointer_type), bits = vt_bits(type);
    NodeList *list = dag_new_list(dag, (uint32_t)divide_rounding_up(bits, width));
    for (unsigned i = 0; i < list->count; i++)
        list->items[i] = dag_load(dag, vt_integer(MIN(width, bits - i * width)),
                                  dag_access_at(dag, from, i * width / 8));
    return from_chunks(dag, type, (Chunks){list, width});
}

// Loads each part. A last part that is not full is loaded in smaller pieces, or so that it overlaps
// the one before.
NodeId vector_load(Dag *dag, const Node *node) {
    if (vt_width(node->type) % 8 != 0)
        return load_chunks(dag, node->type, access_of(node));
    ValueType type = vector_part_type(dag, node->type);
    NodeList *parts = vector_new_parts(dag, node->type);
    for (unsigned index = 0; index < parts->count; index++) {
        unsigned offset = index * vt_bytes(type), left = vt_bytes(node->type) - offset;
        Access from = dag_access_at(dag, access_of(node), offset);
        if (left >= vt_bytes(type))
            parts->items[index] = dag_load(dag, type, from);
        else if (index > 0 && !is_power_of_two(left) && !(node->flags & NODE_VOLATILE))
            parts->items[index] = load_overlapping(dag, type, from, left);
        else
            parts->items[index] = load_pieces(dag, type, from, left);
    }
    return vector_from_parts(dag, node->type, parts);
}

static void store_pieces(Dag *dag, Access to, NodeId part, unsigned bytes) {
    for (unsigned offset = 0; offset < bytes;) {
        ValueType piece = piece_type(dag, dag_type(dag, part), bytes - offset);
        NodeId scalar =
            dag_extract_lane(dag, vector_view_as(dag, piece, part), offset / vt_bytes(piece));
        dag_store(dag, dag_access_at(dag, to, offset), scalar);
        offset += vt_bytes(piece);
    }
}

static void store_chunks(Dag *dag, Access to, NodeId value) {
    unsigned width = vt_width(dag->pointer_type), bits = vt_bits(dag_type(dag, value));
    Chunks chunks = chunks_of(dag, value);
    for (unsigned start = 0; start < bits; start += width) {
        NodeId word = extract_bits(dag, chunks, start, MIN(width, bits - start));
        dag_store(dag, dag_access_at(dag, to, start / 8), word);
    }
}

NodeId vector_store(Dag *dag, const Node *node) {
    NodeId value = node->operands[1];
    ValueType type = dag_type(dag, value);
    if (vt_width(type) % 8 != 0) {
        store_chunks(dag, access_of(node), value);
        return dag->last_effect;
    }
    unsigned part_bytes = vt_bytes(vector_part_type(dag, type));
    for (unsigned index = 0; index < vector_part_count(dag, type); index++) {
        unsigned offset = index * part_bytes, left = vt_bytes(type) - offset;
        NodeId part = vector_part(dag, value, index);
        Access to = dag_access_at(dag, access_of(node), offset);
        if (left >= part_bytes)
            dag_store(dag, to, part);
        else
            store_pieces(dag, to, part, left);
    }
    return dag->last_effect;
}
