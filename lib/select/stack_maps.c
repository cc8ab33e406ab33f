// The operands that stand for a stack map's values, which are the last of its call's node.
#include "select/stack_maps.h"

#include "machine/stack_map.h"

static MachineOperand new_register_like(const Selector *selector, NodeId node) {
    return machine_new_register(selector->machine,
                                dag_class_for(selector->dag, node_at(selector, node)->type));
}

static MachineOperand select_recorded(Selector *selector, const MapValue *value, NodeId id) {
    const Node *node = node_at(selector, id);
    if (value->placement == PLACED_AS_RESULT)
        return new_register_like(selector, id);
    if (value->placement == PLACED_IN_REGISTER)
        return select_register(selector, id);
    if (node->opcode == OP_UNDEF)
        return operand_immediate(UNDEFINED_MARK);
    if (node->opcode == OP_CONST && !vt_is_vector(node->type) && vt_bits(node->type) <= 64)
        return operand_immediate(node->value);
    if (node->opcode == OP_SLOT && !value->is_relocated)
        return select_slot(selector, id);
    return select_register(selector, id);
}

// Each value gets an operand, and a relocated one gets a second for the register in which it comes
// back. The call's results past those of the callee are then defined as these operands.
MachineOperand *select_recorded_operands(Selector *selector, NodeId call) {
    const CallDescription *description = node_at(selector, call)->call;
    const StackMap *map = description->stack_map;
    const NodeList *list = node_at(selector, call)->list;
    const NodeId *nodes = list->items + list->count - map->values.count;
    MachineOperand *operands =
        arena_zeroed(selector->machine->arena, MachineOperand, map->operand_count);
    array_for_each (value, &map->values) {
        NodeId node = nodes[value - map->values.items];
        MachineOperand *operand = &operands[value->operand];
        *operand = select_recorded(selector, value, node);
        if (value->is_relocated && operand->kind == OPERAND_VIRTUAL)
            operand[1] = new_register_like(selector, node);
    }

    for (NodeId result = selector->results[call]; result; result = selector->results[result]) {
        uint32_t index = node_at(selector, result)->operands[1];
        if (index < description->results.parts.count)
            continue;
        index -= description->results.parts.count;
        const MapValue *value = &map->values.items[index];
        MachineOperand output = operands[value->operand + value->is_relocated];
        // A reference may have turned out to be a constant, which stays as it is.
        if (output.kind == OPERAND_NONE)
            output = select_register(selector, nodes[index]);
        select_define(selector, result, output);
    }
    return operands;
}
