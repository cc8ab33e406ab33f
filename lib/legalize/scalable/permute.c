// Moving the lanes of scalable vectors: on their parts where those line up, else through memory.
#include "legalize/scalable/scalable.h"

static unsigned lane_bytes(ValueType type) {
    return vt_width(type) / 8;
}

// ---- Subvectors ----

// A slot that holds a scalable vector, and where a subvector lies in it.
typedef struct Window {
    Access whole, part;
} Window;

// There is room for the subvector wherever it lies, although past the end it is undefined.
static Window open_window(Dag *dag, NodeId vector, ValueType part, unsigned first) {
    ValueType type = dag_type(dag, vector);
    uint64_t lanes = MAX(vt_lanes(type), first + vt_lanes(part));
    Access whole =
        dag_scalable_temporary(dag, lanes * lane_bytes(type), dag->abi->layout.stack_alignment);
    if (!dag_is(dag, vector, OP_UNDEF))
        dag_store(dag, whole, vector);
    int64_t offset = (int64_t)first * lane_bytes(type);
    return (Window){whole, vt_is_scalable(part) ? dag_access_at_scaled(dag, whole, offset)
                                                : dag_access_at(dag, whole, offset)};
}

// The legal fixed type of integers that is the start of the vector's first part, if the subvector
// is the start of that in turn; otherwise VT_VOID.
static ValueType shared_register(const Dag *dag, ValueType whole, ValueType part, unsigned first) {
    ValueType fixed = vt_as_integer(vt_fixed(scalable_part_type(dag, whole)));
    bool is_shared = !vt_is_scalable(part) && first == 0 && vt_lanes(part) <= vt_lanes(fixed) &&
                     dag_fills_register(dag, scalable_part_type(dag, whole));
    return is_shared && dag_type_is_legal(dag, fixed) ? fixed : VT_VOID;
}

NodeId scalable_extract_vector(Dag *dag, const Node *node) {
    NodeId whole = node->operands[0];
    unsigned first = (unsigned)dag_at(dag, node->operands[1])->value;
    unsigned lanes = vt_is_scalable(node->type) ? scalable_part_lanes(dag, node->type) : 0;
    if (lanes && first % lanes == 0) {
        NodeList *parts = dag_new_list(dag, scalable_slice_count(node->type, lanes));
        for (unsigned index = 0; index < parts->count; index++)
            parts->items[index] = scalable_slice(dag, whole, lanes, first / lanes + index);
        return scalable_from_slices(dag, node->type, parts);
    }
    if (vt_width(node->type) == 1)
        return scalable_through_bytes(dag, node);
    ValueType fixed = shared_register(dag, dag_type(dag, whole), node->type, first);
    if (fixed == VT_VOID)
        return dag_load(dag, node->type, open_window(dag, whole, node->type, first).part);
    NodeId start = dag_unary(dag, OP_REINTERPRET, fixed, scalable_part(dag, whole, 0));
    return dag_bitcast(dag, node->type, dag_subvector(dag, vt_as_integer(node->type), start, 0));
}

static NodeId insert_in_register(Dag *dag, NodeId whole, NodeId part, ValueType fixed) {
    ValueType type = dag_type(dag, whole), first = scalable_part_type(dag, type);
    NodeId count = dag_constant(dag, VT_I32, vt_lanes(dag_type(dag, part)));
    NodeId start = dag_subvector(dag, fixed, dag_float_bits(dag, part), 0);
    start = dag_unary(dag, OP_REINTERPRET, first, start);
    NodeList *parts = scalable_slices(dag, whole, vt_lanes(first));
    parts->items[0] =
        dag_is(dag, whole, OP_UNDEF)
            ? start
            : dag_select(dag, dag_first_lanes(dag, first, count), start, parts->items[0]);
    return scalable_from_slices(dag, type, parts);
}

// Whether the subvector's parts can take the place of slices of the whole. Their padding must then
// replace nothing that matters.
static bool replaces_slices(const Dag *dag, NodeId whole, ValueType part, unsigned first) {
    return vt_is_scalable(part) && first % scalable_part_lanes(dag, part) == 0 &&
           (!scalable_has_padding(dag, part) || dag_is(dag, whole, OP_UNDEF) ||
            first + vt_lanes(part) == vt_lanes(dag_type(dag, whole)));
}

NodeId scalable_insert_vector(Dag *dag, const Node *node) {
    NodeId whole = node->operands[0], part = node->operands[1];
    unsigned first = (unsigned)dag_at(dag, node->operands[2])->value;
    ValueType inserted = dag_type(dag, part);
    if (replaces_slices(dag, whole, inserted, first)) {
        unsigned lanes = scalable_part_lanes(dag, inserted);
        NodeList *slices = scalable_slices(dag, whole, lanes);
        for (unsigned index = 0; index < scalable_slice_count(inserted, lanes); index++)
            slices->items[first / lanes + index] = scalable_part(dag, part, index);
        return scalable_from_slices(dag, node->type, slices);
    }
    if (vt_width(node->type) == 1)
        return scalable_through_bytes(dag, node);
    ValueType fixed = shared_register(dag, node->type, inserted, first);
    if (fixed != VT_VOID)
        return insert_in_register(dag, whole, part, fixed);
    Window window = open_window(dag, whole, inserted, first);
    dag_store(dag, window.part, part);
    return dag_load(dag, node->type, window.whole);
}

// ---- Reversing and splicing ----

// With padding, the reversed parts start with that, so the vector is what follows it.
NodeId scalable_reverse(Dag *dag, const Node *node) {
    ValueType part = scalable_part_type(dag, node->type);
    NodeList *parts = dag_new_list(dag, scalable_slice_count(node->type, vt_lanes(part)));
    for (unsigned index = 0; index < parts->count; index++)
        parts->items[parts->count - 1 - index] =
            dag_unary(dag, OP_REVERSE, part, scalable_part(dag, node->operands[0], index));
    uint64_t padded = (uint64_t)parts->count * vt_lanes(part);
    if (padded > MAX_VECTOR_LANES)
        dag_unsupported(dag, "reversing so long a scalable vector");
    NodeId reversed = scalable_from_slices(dag, vt_with_lanes(part, (unsigned)padded), parts);
    return dag_extract_vector(dag, node->type, reversed, (unsigned)padded - vt_lanes(node->type));
}

// Whether each part of the result comes from two parts that are known.
static bool splices_by_parts(const Dag *dag, const Node *node) {
    unsigned lanes = scalable_part_lanes(dag, node->type);
    const Node *count = dag_at(dag, node->operands[2]);
    return !scalable_has_padding(dag, node->type) &&
           (lanes == vt_lanes(node->type) ||
            (count->opcode == OP_CONST && node_unsigned(count) <= lanes));
}

static NodeId splice_by_parts(Dag *dag, const Node *node) {
    ValueType part = scalable_part_type(dag, node->type);
    NodeList *parts = dag_new_list(dag, scalable_slice_count(node->type, vt_lanes(part)));
    bool is_from_end = node->variant == SPLICE_FROM_LAST;
    NodeId skipped = node->operands[2];
    if (is_from_end)
        skipped = dag_binary(dag, OP_SUB, dag_lane_count(dag, part), skipped);
    for (unsigned index = 0; index < parts->count; index++) {
        NodeId sides[2];
        for (unsigned side = 0; side < 2; side++) {
            unsigned source = index + side + (is_from_end ? parts->count - 1 : 0);
            sides[side] =
                scalable_part(dag, node->operands[source / parts->count], source % parts->count);
        }
        parts->items[index] = dag_ternary(dag, OP_SPLICE, sides[0], sides[1], skipped);
    }
    return scalable_from_slices(dag, node->type, parts);
}

NodeId scalable_splice(Dag *dag, const Node *node) {
    ValueType type = node->type;
    if (vt_width(type) == 1)
        return scalable_through_bytes(dag, node);
    if (splices_by_parts(dag, node))
        return splice_by_parts(dag, node);
    Access both = dag_room_for_scalable(dag, type, 2);
    dag_store(dag, both, node->operands[0]);
    dag_store(dag, dag_access_at_scaled(dag, both, vt_bytes(type)), node->operands[1]);
    NodeId first = dag_binary(dag, OP_UMIN, node->operands[2], dag_lane_count(dag, type));
    if (node->variant == SPLICE_FROM_LAST)
        first = dag_binary(dag, OP_SUB, dag_lane_count(dag, type), first);
    NodeId offset = dag_binary_constant(dag, OP_MUL, first, lane_bytes(type));
    return dag_load(
        dag, type, access_aligned(dag_binary(dag, OP_ADD, both.address, offset), lane_bytes(type)));
}
