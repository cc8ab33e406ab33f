// The instructions that the shared passes ask for: calls, moves and inverted branches.
#include "ppc64le/hooks.h"

MachineOpcode ppc64le_address_load(MachineFunction *machine, MachineOperand *symbol) {
    if (LIKELY(!symbol->symbol->pointer))
        return I_GOT_LOAD;
    *symbol = machine_address_pointer(machine, symbol->symbol);
    return I_TOC_LOAD;
}

static void emit_call(MachineFunction *machine, const CallDescription *call, MachineOperand callee,
                      const MachineOperand *extras, uint32_t extra_count) {
    MachineOpcode opcode;
    if (call->is_tail_call && callee.kind == OPERAND_SYMBOL &&
        !ppc64le_can_branch_to(machine, callee.symbol)) {
        MachineOpcode load = ppc64le_address_load(machine, &callee);
        callee = machine_emit_value(machine, load, callee);
    }
    if (callee.kind != OPERAND_SYMBOL)
        opcode = call->is_tail_call ? I_TAIL_INDIRECT : I_CALL_INDIRECT;
    else if (call->is_tail_call)
        opcode = I_TAIL_NEAR;
    else
        opcode = ppc64le_shares_toc(callee.symbol) ? I_CALL_NEAR : I_CALL_FAR;
    machine_emit_with(machine, opcode, &callee, extras, extra_count);
}

static void invert_branch(MachineInstruction *branch) {
    if (branch->opcode == I_BC)
        branch->operands[1].value ^= CONDITION_NOT;
    else
        branch->opcode = branch->opcode == I_BDNZ ? I_BDZ : I_BDNZ;
}

void ppc64le_emit_access(MachineFunction *machine, MachineOpcode opcode, Register reg,
                         MachineOperand base, int64_t offset) {
    machine_emit(machine, opcode, operand_register(reg), base, operand_none(),
                 operand_immediate(offset));
}

typedef struct MoveOpcodes {
    MachineOpcode copy, load, store;
} MoveOpcodes;

static const MoveOpcodes move_opcodes[] = {
    [CLASS_GPR] = {I_MR, I_LD, I_STD},
    [CLASS_FPR] = {I_FMR, I_LFD, I_STFD},
    [CLASS_VR] = {I_VMR, I_LVX, I_STVX},
    [CLASS_CR] = {I_MCRF, I_LWZ, I_STW},
};

// A condition field reaches memory through r0.
static void emit_move(MachineFunction *machine, ClassId class_id, MachineOperand to,
                      MachineOperand from) {
    static const MoveOpcodes with_offsets = {I_VMR, I_LXV, I_STXV};
    bool has_offsets = class_id == CLASS_VR && (machine->features & FEATURE_POWER9_VECTOR);
    const MoveOpcodes *opcodes = has_offsets ? &with_offsets : &move_opcodes[class_id];
    bool is_field = class_id == CLASS_CR;
    if (to.kind == OPERAND_SLOT) {
        if (is_field)
            machine_emit(machine, I_FROM_FIELD, operand_register(REG_R0), from);
        ppc64le_emit_access(machine, opcodes->store, is_field ? REG_R0 : (Register)from.index, to,
                            0);
    } else if (from.kind == OPERAND_SLOT) {
        ppc64le_emit_access(machine, opcodes->load, is_field ? REG_R0 : (Register)to.index, from,
                            0);
        if (is_field)
            machine_emit(machine, I_TO_FIELD, to, operand_register(REG_R0));
    } else {
        machine_emit(machine, opcodes->copy, to, from);
    }
}

static void improve_before_allocation(MachineFunction *machine) {
    ppc64le_remove_swaps(machine);
    if (!machine_optimizes_for_size(machine))
        ppc64le_count_loops(machine);
}

const CodeHooks ppc64le_code = {
    .emit_call = emit_call,
    .return_opcode = I_BLR,
    .jump_opcode = I_B,
    .entry_sled = I_ENTRY_SLED,
    .exit_sled = I_EXIT_SLED,
    .invert_branch = invert_branch,
    .emit_move = emit_move,
    .upper_half = ppc64le_upper_half,
    .improve_before_allocation = improve_before_allocation,
    .improve_after_allocation = ppc64le_improve_block,
};
