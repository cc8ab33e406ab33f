// Cutting scalable vectors into parts and slices, and putting them together again.
#include "legalize/scalable/scalable.h"

enum { MOST_PART_LANES = 64 };

// The smallest legal type that holds all the lanes, or else the largest.
ValueType scalable_part_type(const Dag *dag, ValueType type) {
    if (dag_type_is_legal(dag, type))
        return type;
    ValueType held = type, best = VT_VOID;
    if (vt_is_integer(type) && vt_width(type) > 1 && vt_width(type) < 64)
        held = vt_with_width(type, (unsigned)round_up_to_power_of_two(MAX(vt_width(type), 8)));
    for (unsigned lanes = 1; lanes <= MOST_PART_LANES; lanes *= 2) {
        if (!dag_type_is_legal(dag, vt_with_lanes(held, lanes)))
            continue;
        best = vt_with_lanes(held, lanes);
        if (lanes >= vt_lanes(type))
            break;
    }
    if (best != VT_VOID)
        return best;
    Buffer what = {.arena = dag->arena};
    buffer_string(&what, "a scalable vector of ");
    vt_print(&what, vt_element(type));
    dag_unsupported(dag, buffer_terminated(&what));
}

NodeId scalable_part(Dag *dag, NodeId vector, unsigned index) {
    return scalable_slice(dag, vector, scalable_part_lanes(dag, dag_type(dag, vector)), index);
}

// The lanes of both, in a type of twice as many.
static NodeId join(Dag *dag, NodeId low, NodeId high) {
    Node a = *dag_at(dag, low), b = *dag_at(dag, high);
    ValueType type = vt_with_lanes(a.type, 2 * vt_lanes(a.type));
    if (a.opcode == OP_LOW_HALF && b.opcode == OP_HIGH_HALF && a.operands[0] == b.operands[0])
        return a.operands[0];
    if (low == high && opcode_is(a.opcode, OPCODE_FLOATING)) {
        a.type = type;
        return dag_add(dag, a);
    }
    return dag_add(dag, (Node){.opcode = OP_JOIN, .type = type, .operands = {low, high}});
}

// A slice of `lanes` lanes, from a list of others. Past the end, the last of those is repeated.
static NodeId reslice(Dag *dag, const NodeId *slices, unsigned count, unsigned lanes,
                      unsigned index) {
    ValueType given = dag_type(dag, slices[0]);
    if (lanes == vt_lanes(given))
        return slices[MIN(index, count - 1)];
    if (lanes < vt_lanes(given))
        return dag_unary(dag, index % 2 ? OP_HIGH_HALF : OP_LOW_HALF, vt_with_lanes(given, lanes),
                         reslice(dag, slices, count, 2 * lanes, index / 2));
    NodeId low = reslice(dag, slices, count, lanes / 2, 2 * index);
    return join(dag, low, reslice(dag, slices, count, lanes / 2, 2 * index + 1));
}

// A constant or a splat is made anew in the type that is wanted.
NodeId scalable_slice(Dag *dag, NodeId vector, unsigned lanes, unsigned index) {
    Node node = *dag_at(dag, vector);
    if (opcode_is(node.opcode, OPCODE_FLOATING)) {
        node.type = vt_with_lanes(scalable_part_type(dag, node.type), lanes);
        return dag_add(dag, node);
    }
    const NodeId *parts = node.opcode == OP_PARTS ? node.list->items : &vector;
    unsigned count = node.opcode == OP_PARTS ? node.list->count : 1;
    Node first = *dag_at(dag, parts[0]);
    if (count > 1 || first.opcode != OP_SPLAT || lanes == vt_lanes(first.type))
        return reslice(dag, parts, count, lanes, index);
    return dag_unary(dag, OP_SPLAT, vt_with_lanes(first.type, lanes), first.operands[0]);
}

NodeList *scalable_slices(Dag *dag, NodeId vector, unsigned lanes) {
    NodeList *slices = dag_new_list(dag, scalable_slice_count(dag_type(dag, vector), lanes));
    for (unsigned index = 0; index < slices->count; index++)
        slices->items[index] = scalable_slice(dag, vector, lanes, index);
    return slices;
}

NodeId scalable_from_slices(Dag *dag, ValueType type, const NodeList *slices) {
    ValueType part = scalable_part_type(dag, type);
    NodeList *parts = dag_new_list(dag, scalable_slice_count(type, vt_lanes(part)));
    for (unsigned index = 0; index < parts->count; index++)
        parts->items[index] = reslice(dag, slices->items, slices->count, vt_lanes(part), index);
    return part == type ? parts->items[0]
                        : dag_add(dag, (Node){.opcode = OP_PARTS, .type = type, .list = parts});
}

NodeId scalable_real_lanes(Dag *dag, ValueType type, unsigned lanes, unsigned index) {
    ValueType predicate = vt_with_lanes(vt_with_width(type, 1), lanes);
    unsigned real = scalable_lanes_in_slice(type, lanes, index);
    return real == lanes ? dag_constant(dag, predicate, -1)
                         : dag_first_lanes(dag, predicate, dag_vscale(dag, real));
}

unsigned scalable_common_lanes(const Dag *dag, const Node *node) {
    unsigned lanes =
        vt_is_scalable(node->type) ? scalable_part_lanes(dag, node->type) : MOST_PART_LANES;
    for (unsigned i = 0; i < node_operand_count(node); i++) {
        ValueType type = dag_type(dag, node->operands[i]);
        if (vt_is_scalable(type))
            lanes = MIN(lanes, scalable_part_lanes(dag, type));
    }
    return lanes;
}

NodeId scalable_map_slices(Dag *dag, const Node *node) {
    unsigned lanes = scalable_common_lanes(dag, node);
    NodeList *slices = dag_new_list(dag, scalable_slice_count(node->type, lanes));
    Node each = *node;
    each.type = vt_with_lanes(node->type, lanes);
    for (unsigned index = 0; index < slices->count; index++) {
        for (unsigned i = 0; i < node_operand_count(node); i++)
            if (vt_is_scalable(dag_type(dag, node->operands[i])))
                each.operands[i] = scalable_slice(dag, node->operands[i], lanes, index);
        slices->items[index] = dag_add(dag, each);
    }
    return scalable_from_slices(dag, node->type, slices);
}
