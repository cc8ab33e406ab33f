// Recognises clamps, masks and splats among vector nodes.
#include "select/lanes.h"

// The other operand, if the node is the operation with that constant; otherwise NO_NODE.
static NodeId without(const Selector *selector, NodeId id, Opcode opcode, int64_t value) {
    const Node *node = node_at(selector, id);
    return node->opcode == opcode && dag_is_value(selector->dag, node->operands[1], value)
               ? node->operands[0]
               : NO_NODE;
}

NodeId select_saturated(const Selector *selector, NodeId node, Saturation kind) {
    unsigned width = vt_width(node_at(selector, node)->type) / 2;
    int64_t greatest = (int64_t)low_mask(width - (kind == SATURATION_SIGNED));
    int64_t least = kind == SATURATION_SIGNED ? ~greatest : 0;
    if (kind == SATURATION_UNSIGNED)
        return without(selector, node, OP_UMIN, greatest);
    NodeId inner = without(selector, node, OP_SMIN, greatest);
    if (!inner && least == 0)
        inner = without(selector, node, OP_UMIN, greatest);
    if (inner)
        return without(selector, inner, OP_SMAX, least);
    return without(selector, without(selector, node, OP_SMAX, least), OP_SMIN, greatest);
}

bool select_fits_unsigned(const Selector *selector, NodeId node, unsigned width) {
    uint64_t high_bits = low_mask(vt_width(node_at(selector, node)->type)) & ~low_mask(width);
    return (dag_known_bits(selector->dag, node).zeros & high_bits) == high_bits;
}

NodeId select_low_bits(const Selector *selector, NodeId node, unsigned width) {
    NodeId whole = without(selector, node, OP_AND, (int64_t)low_mask(width));
    return whole ? whole : node;
}

int select_splat_lane(const Selector *selector, NodeId shuffle) {
    const Node *node = node_at(selector, shuffle);
    int lane = -1;
    for (unsigned i = 0; i < vt_lanes(node->type); i++) {
        if (node->mask[i] >= 0 && lane >= 0 && node->mask[i] != lane)
            return -1;
        lane = MAX(lane, node->mask[i]);
    }
    return lane < (int)vt_lanes(node->type) ? lane : -1;
}

MachineOperand select_copy(Selector *selector, ClassId class_id, NodeId node) {
    MachineOperand from = select_register(selector, node);
    MachineOperand to = machine_new_register(selector->machine, class_id);
    machine_emit(selector->machine, MACHINE_COPY, to, from);
    return to;
}
