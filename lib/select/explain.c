// The rules that were applied, and the origins of the virtual registers.
#include "select/explain.h"
#include "dag/print.h"

void explain_rule(const Selector *selector, NodeId node, const char *rule) {
    const MachineFunction *machine = selector->machine;
    Buffer text = {.arena = machine->arena};
    dag_print_node(&text, selector->dag, node);
    buffer_format(&text, " was selected by the rule at %s.", rule);
    explain(machine->explanation, machine->origin, &text);
}

void explain_registers(const Selector *selector) {
    const MachineFunction *machine = selector->machine;
    const Graph *graph = &selector->dag->graph;
    Origin *origins = arena_new(machine->arena, Origin, machine->classes.count);
    for (VReg reg = 0; reg < machine->classes.count; reg++)
        origins[reg] = WHOLE_FUNCTION;
    array_for_each (block, &machine->blocks)
        for_each_instruction (instruction, block)
            for_each_operand (operand, instruction)
                if (operand->kind == OPERAND_VIRTUAL && (operand->role & ROLE_DEFINES))
                    origins[operand->index] = instruction->origin;
    // No instruction of their own defines these.
    for (NodeId node = 0; node < graph->nodes.count; node++) {
        Opcode opcode = node_at(selector, node)->opcode;
        if ((opcode == OP_PARAMETER || opcode == OP_INCOMING) && selector->values[node] != NO_VREG)
            origins[selector->values[node]] = graph->origins[node];
    }
    machine->explanation->origins.items = origins;
    machine->explanation->origins.count = machine->classes.count;
}
