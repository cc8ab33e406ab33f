// Branch relaxation. A branch that may not reach its target is inverted, to skip a jump that does.
// Distances are reckoned as if every branch were relaxed, so one pass is enough.
#include "layout/layout.h"
#include "machine/inline_asm.h"

static uint64_t relaxed_size(const MachineFunction *machine,
                             const MachineInstruction *instruction) {
    const InstructionInfo *info = machine_info(machine, instruction);
    const InstructionInfo *jump = &machine->tables->instructions[machine->isa->code->jump_opcode];
    return greatest_size(machine, instruction) + (info->reach ? jump->size : 0U);
}

static MachineOperand *edge_operand(const MachineInstruction *branch) {
    MachineOperand *operand = branch->operands;
    while (operand->kind != OPERAND_EDGE)
        operand++;
    return operand;
}

static void relax_block(MachineFunction *machine, BlockId id, const uint64_t *starts) {
    MachineBlock *block = &machine->blocks.items[id];
    uint64_t offset = starts[id];
    for_each_instruction (instruction, block) {
        machine_keep(machine, instruction);
        uint32_t reach = machine_info(machine, instruction)->reach;
        uint64_t here = offset;
        offset += relaxed_size(machine, instruction);
        if (reach == 0)
            continue;
        MachineOperand edge = *edge_operand(instruction);
        uint64_t there = starts[block->edges[edge.index].target];
        if (MAX(offset, there) - MIN(here, there) <= reach)
            continue;
        MachineOperand past = operand_symbol(machine_new_label(machine), 0);
        *edge_operand(instruction) = past;
        machine->isa->code->invert_branch(&array_last(&machine->emitted));
        machine_emit(machine, machine->isa->code->jump_opcode, edge);
        machine_emit(machine, MACHINE_LABEL, past);
    }
    machine_take_emitted(machine, block);
}

void relax_branches(MachineFunction *machine) {
    if (machine->tables->least_reach == UINT32_MAX)
        return;
    uint64_t *starts = arena_new(machine->arena, uint64_t, machine->blocks.count);
    uint64_t size = 0, least_reach = UINT64_MAX;
    array_for_each (id, &machine->layout) {
        const MachineBlock *block = &machine->blocks.items[*id];
        starts[*id] = size += low_mask(block->alignment_log2);
        for_each_instruction (instruction, block) {
            uint32_t reach = machine_info(machine, instruction)->reach;
            size += relaxed_size(machine, instruction);
            least_reach = reach ? MIN(least_reach, reach) : least_reach;
        }
    }
    if (size > least_reach)
        array_for_each (id, &machine->layout)
            relax_block(machine, *id, starts);
}
