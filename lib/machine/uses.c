// Counting the uses of virtual registers.
#include "machine/uses.h"

uint32_t *machine_count_uses(const MachineFunction *machine) {
    uint32_t *uses = arena_zeroed(machine->arena, uint32_t, machine->classes.count);
    array_for_each (block, &machine->blocks) {
        for_each_instruction (instruction, block)
            for_each_operand (operand, instruction)
                if (operand->kind == OPERAND_VIRTUAL && !(operand->role & ROLE_DEFINES))
                    uses[operand->index]++;
        for_each_edge (edge, block)
            for (uint32_t i = 0; i < machine->blocks.items[edge->target].parameter_count; i++)
                uses[edge->arguments[i]]++;
    }
    return uses;
}
