// Removing work that an instruction just before has already done: a division whose other result is
// wanted, and a comparison after a subtraction. This runs within a block, in SSA form.
#include "x86_64/peephole.h"

// One division gives both the quotient and the remainder. If the same division was just emitted,
// this copies its results in place of dividing again, and returns true.
static bool reuse_division(MachineFunction *machine, const MachineInstruction *division) {
    for (uint32_t i = machine->emitted.count, seen = 0; i-- > 0 && seen < WINDOW; seen++) {
        const MachineOperand *earlier = machine->emitted.items[i].operands;
        if (machine->emitted.items[i].opcode == division->opcode &&
            operands_share_place(&earlier[2], &division->operands[2]) &&
            operands_share_place(&earlier[3], &division->operands[3])) {
            for (int result = 0; result < 2; result++)
                machine_emit(machine, MACHINE_COPY,
                             operand_virtual(division->operands[result].index),
                             operand_virtual(earlier[result].index));
            return true;
        }
    }
    return false;
}

static bool is_division(MachineOpcode opcode) {
    return IS(opcode, UDIV, ) || IS(opcode, SDIV, );
}

// A subtraction sets the flags as a comparison of its operands does.
static bool repeats_subtraction(const MachineBlock *block, MachineInstruction *compare) {
    MachineOpcode subtraction = compare->opcode == I_CMP32 ? I_SUB32 : I_SUB64;
    const MachineInstruction *setter = flags_setter(block, compare);
    return setter && setter->opcode == subtraction &&
           operands_share_place(&setter->operands[1], &compare->operands[0]) &&
           operands_share_place(&setter->operands[2], &compare->operands[1]);
}

void x86_64_remove_repeated_work(MachineFunction *machine, MachineBlock *block) {
    unsigned divisions = 0;
    for_each_instruction (instruction, block) {
        divisions += is_division(instruction->opcode);
        if (IS(instruction->opcode, CMP, ) && repeats_subtraction(block, instruction))
            machine_delete(instruction);
    }
    if (divisions < 2)
        return;
    for_each_instruction (instruction, block)
        if (!is_division(instruction->opcode) || !reuse_division(machine, instruction))
            machine_keep(machine, instruction);
    machine_take_emitted(machine, block);
}
