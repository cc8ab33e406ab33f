// Loads, stores and bitcasts of scalable vectors. No access touches a part's padding.
#include "legalize/scalable/scalable.h"

// The lanes of a predicate share bytes, so only a whole register of them can be accessed.
static void check_access(Dag *dag, const Node *node, ValueType type) {
    if (vt_width(type) > 1)
        return;
    if ((node->opcode != OP_LOAD && node->opcode != OP_STORE) || scalable_has_padding(dag, type) ||
        !dag_fills_register(dag, scalable_part_type(dag, type)))
        dag_unsupported(dag, "an access to memory of such a scalable vector of i1");
}

static Access place_of_part(Dag *dag, const Node *access, ValueType part, unsigned index) {
    Access whole = {access->operands[0], access->variant, access->flags};
    return dag_access_at_scaled(dag, whole, (int64_t)index * vt_bytes(part));
}

// The lanes of a slice that are accessed. `predicate` is NO_NODE for all of them.
static NodeId active_lanes(Dag *dag, ValueType type, NodeId predicate, unsigned lanes,
                           unsigned index) {
    NodeId real = scalable_real_lanes(dag, type, lanes, index);
    return predicate ? dag_binary(dag, OP_AND, scalable_slice(dag, predicate, lanes, index), real)
                     : real;
}

NodeId scalable_load(Dag *dag, const Node *node) {
    check_access(dag, node, node->type);
    ValueType part = scalable_part_type(dag, node->type);
    NodeId predicate = node->opcode == OP_LOAD ? NO_NODE : node->operands[1];
    NodeList *parts = dag_new_list(dag, scalable_slice_count(node->type, vt_lanes(part)));
    for (unsigned index = 0; index < parts->count; index++) {
        NodeId active = active_lanes(dag, node->type, predicate, vt_lanes(part), index);
        parts->items[index] =
            dag_load_active(dag, part, place_of_part(dag, node, part, index), active);
    }
    return scalable_from_slices(dag, node->type, parts);
}

NodeId scalable_store(Dag *dag, const Node *node) {
    ValueType type = dag_type(dag, node->operands[1]), part = scalable_part_type(dag, type);
    check_access(dag, node, type);
    NodeId predicate = node->opcode == OP_STORE ? NO_NODE : node->operands[2];
    const NodeList *parts = scalable_slices(dag, node->operands[1], vt_lanes(part));
    for (unsigned index = 0; index < parts->count; index++) {
        NodeId active = active_lanes(dag, type, predicate, vt_lanes(part), index);
        dag_store_active(dag, place_of_part(dag, node, part, index), parts->items[index], active);
    }
    return dag->last_effect;
}

// A scatter's slices go in order, so that of two lanes with one address the later wins.
NodeId scalable_gather_or_scatter(Dag *dag, const Node *node) {
    bool is_scatter = node->opcode == OP_SCATTER;
    NodeId offsets = node->operands[1 + is_scatter], predicate = node->operands[2 + is_scatter];
    ValueType type = is_scatter ? dag_type(dag, node->operands[1]) : node->type;
    check_access(dag, node, type);
    unsigned lanes = scalable_common_lanes(dag, node);
    NodeList *slices = is_scatter ? scalable_slices(dag, node->operands[1], lanes)
                                  : dag_new_list(dag, scalable_slice_count(type, lanes));
    for (unsigned index = 0; index < slices->count; index++) {
        LanePlaces places = {node->operands[0], scalable_slice(dag, offsets, lanes, index),
                             node->variant};
        NodeId active = active_lanes(dag, type, predicate, lanes, index);
        if (is_scatter)
            dag_scatter(dag, places, slices->items[index], active);
        else
            slices->items[index] = dag_gather(dag, vt_with_lanes(type, lanes), places, active);
    }
    return is_scatter ? dag->last_effect : scalable_from_slices(dag, type, slices);
}

// Whether the parts hold the vector's bits as memory would.
static bool is_packed(const Dag *dag, ValueType type) {
    return vt_width(type) > 1 && dag_fills_register(dag, scalable_part_type(dag, type));
}

NodeId scalable_bitcast(Dag *dag, const Node *node) {
    NodeId vector = node->operands[0];
    ValueType from = dag_type(dag, vector);
    if (vt_lanes(from) == vt_lanes(node->type))
        return scalable_map_slices(dag, node);
    if (is_packed(dag, from) && is_packed(dag, node->type)) {
        NodeList *parts = scalable_slices(dag, vector, scalable_part_lanes(dag, from));
        for (unsigned index = 0; index < parts->count; index++)
            parts->items[index] =
                dag_bitcast(dag, scalable_part_type(dag, node->type), parts->items[index]);
        return scalable_from_slices(dag, node->type, parts);
    }
    Access room = dag_room_for_scalable(dag, from, 1);
    dag_store(dag, room, vector);
    return dag_load(dag, node->type, room);
}
