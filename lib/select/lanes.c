// Recognises masks and splats among vector nodes.
#include "select/lanes.h"

bool select_fits_unsigned(const Selector *selector, NodeId node, unsigned width) {
    uint64_t high_bits = low_mask(vt_width(node_at(selector, node)->type)) & ~low_mask(width);
    return (dag_known_bits(selector->dag, node).zeros & high_bits) == high_bits;
}

NodeId select_low_bits(const Selector *selector, NodeId node, unsigned width) {
    const Node *mask = node_at(selector, node);
    bool keeps_all = mask->opcode == OP_AND &&
                     dag_is_value(selector->dag, mask->operands[1], (int64_t)low_mask(width));
    return keeps_all ? mask->operands[0] : node;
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

MachineOperand select_copy_of(Selector *selector, ClassId class_id, MachineOperand from) {
    MachineOperand to = machine_new_register(selector->machine, class_id);
    machine_emit(selector->machine, MACHINE_COPY, to, from);
    return to;
}

MachineOperand select_copy(Selector *selector, ClassId class_id, NodeId node) {
    return select_copy_of(selector, class_id, select_register(selector, node));
}
