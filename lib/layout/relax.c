// Branch relaxation: lengthens each conditional branch whose target may be out of its reach. The
// branch is inverted so that it skips an unconditional jump, which reaches much further:
//
//     tbz x0, #3, far    becomes    tbnz x0, #3, past
//                                   b far
//                               past:
//
// Where the usual jump has a reach of its own, the target has a far one, which takes its place here
// and wherever else it is too short.
//
// Lengthening one branch can push another out of reach, so the usual method, that of Szymanski's
// "Assembling Code for Machines with Span-Dependent Instructions" (1978), repeats until nothing
// changes. Here distances are measured as if every branch had already been lengthened. One pass is
// then enough, at the price of now and then lengthening a branch that would just have reached.
#include "layout/layout.h"
#include "machine/inline_asm.h"

static MachineOpcode far_jump(const MachineFunction *machine) {
    const CodeHooks *code = machine->isa->code;
    return code->far_jump_opcode ? code->far_jump_opcode : code->jump_opcode;
}

// The most bytes that the instruction can take, with the jump that relaxing it would add.
static uint64_t relaxed_size(const MachineFunction *machine,
                             const MachineInstruction *instruction) {
    const InstructionInfo *info = machine_info(machine, instruction);
    return greatest_size(machine, instruction) +
           (info->reach ? machine->tables->instructions[far_jump(machine)].size : 0U);
}

static MachineOperand *edge_operand(const MachineInstruction *branch) {
    MachineOperand *operand = branch->operands;
    while (operand->kind != OPERAND_EDGE)
        operand++;
    return operand;
}

// Lengthens the branches of one block that need it. `starts` has the offset of every block.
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
        if (instruction->opcode == machine->isa->code->jump_opcode) {
            machine_replace(machine, &array_last(&machine->emitted), far_jump(machine), edge);
            continue;
        }
        MachineOperand past = operand_symbol(machine_new_label(machine), 0);
        *edge_operand(instruction) = past;
        machine->isa->code->invert_branch(&array_last(&machine->emitted));
        machine_emit(machine, far_jump(machine), edge);
        machine_emit(machine, MACHINE_LABEL, past);
    }
    machine_take_emitted(machine, block);
}

// Finds the greatest offset that each block can have. Most functions are shorter than the reach of
// any of their branches, and need nothing more.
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
