// The instructions that target-independent passes ask for: calls, moves and branches.
#include "aarch64/hooks.h"
#include "select/upper_half.h"

#define SINGLE(NAME, bytes, PAIRED) [I_##NAME] = {bytes, false, I_##NAME##_UPDATE, PAIRED}
#define PAIR(NAME, bytes) [I_##NAME] = {bytes, true, I_##NAME##_UPDATE, 0}
#define UNPAIRED(KIND, bytes) SINGLE(LDR##KIND, bytes, 0), SINGLE(STR##KIND, bytes, 0)
#define PAIRED(KIND, bytes)                                                       \
    SINGLE(LDR##KIND, bytes, I_LDP##KIND), SINGLE(STR##KIND, bytes, I_STP##KIND), \
        PAIR(LDP##KIND, bytes), PAIR(STP##KIND, bytes)

static const AccessForms access_forms[] = {
    UNPAIRED(B, 1),        UNPAIRED(H, 2),
    UNPAIRED(VB, 1),       UNPAIRED(VH, 2),
    PAIRED(W, 4),          PAIRED(X, 8),
    PAIRED(S, 4),          PAIRED(D, 8),
    PAIRED(Q, 16),         PAIRED(VS, 4),
    PAIRED(VD, 8),         SINGLE(LDRSB32, 1, 0),
    SINGLE(LDRSB64, 1, 0), SINGLE(LDRSH32, 2, 0),
    SINGLE(LDRSH64, 2, 0), SINGLE(LDRSW, 4, I_LDPSW),
    PAIR(LDPSW, 4),        [I_PRFM] = {8, false, 0, 0},
};

AccessForms aarch64_access_forms(MachineOpcode opcode) {
    return opcode < COUNT_OF(access_forms) ? access_forms[opcode] : (AccessForms){0};
}

MachineOperand aarch64_emit_constant(MachineFunction *machine, MachineOperand to, int64_t value) {
    MachineOpcode opcode = I_MOV_PIECES;
    if (fits_unsigned(value, 32) && is_move_immediate32(value)) {
        opcode = I_MOVi32;
        value = (int32_t)value;
    } else if (is_move_immediate64(value)) {
        opcode = I_MOVi64;
    }
    return machine_emit(machine, opcode, to, operand_immediate(value))->operands[0];
}

static void emit_call(MachineFunction *machine, const CallDescription *call, MachineOperand callee,
                      const MachineOperand *extras, uint32_t extra_count) {
    if (UNLIKELY(call->is_authenticated)) {
        aarch64_emit_signed_call(machine, call, callee, extras, extra_count);
        return;
    }
    if (UNLIKELY(call->checks_type) && callee.kind != OPERAND_SYMBOL) {
        aarch64_emit_checked_call(machine, call, callee, extras, extra_count);
        return;
    }
    if (callee.kind == OPERAND_SYMBOL && callee.symbol->binds_eagerly && !callee.symbol->is_local)
        callee = machine_emit_value(machine, I_GOT, callee);
    bool is_direct = callee.kind == OPERAND_SYMBOL;
    MachineOpcode opcode =
        call->is_tail_call ? (is_direct ? I_TAIL : I_TAIL_BR) : (is_direct ? I_BL : I_BLR);
    machine_emit_with(machine, opcode, &callee, extras, extra_count);
}

static bool is_general(MachineOperand reg) {
    return reg.index < REG_D0;
}

// For a z register, gives the q register that is its low 128 bits. Any other place is unchanged.
static MachineOperand fixed_part(MachineOperand place) {
    if (place.kind == OPERAND_REGISTER && place.index >= REG_Z0)
        place.index -= REG_Z0 - REG_Q0;
    return place;
}

// For a q register, gives the d register that is its low half. Any other place is unchanged.
static MachineOperand low_half(MachineOperand place) {
    if (place.kind == OPERAND_REGISTER && place.index >= REG_Q0)
        place.index -= REG_Q0 - REG_D0;
    return place;
}

static void copy_register(MachineFunction *machine, MachineOperand to, MachineOperand from) {
    if (is_general(to))
        machine_emit(machine, is_general(from) ? I_MOV64 : I_FMOV_FROM_FLOAT64, to, low_half(from));
    else if (is_general(from))
        machine_emit(machine, I_FMOV_TO_FLOAT64, low_half(to), from);
    else if (from.index >= REG_Q0 && to.index >= REG_Q0)
        machine_emit(machine, I_VMOV, to, from);
    else if (low_half(to).index != low_half(from).index)
        machine_emit(machine, I_FMOV, low_half(to), low_half(from));
}

// Moves a whole scalable register, or returns false if only a fixed part is to be moved. An access
// to a scalable slot takes the whole register, even if the value is only in its low bits.
static bool move_scalable(MachineFunction *machine, MachineOperand to, MachineOperand from) {
    if (to.kind != OPERAND_SLOT && from.kind != OPERAND_SLOT) {
        if (to.index < REG_Z0 || from.index < REG_Z0)
            return false;
        machine_emit(machine, to.index >= REG_P0 ? I_PMOV : I_ZMOV, to, from);
        return true;
    }
    bool is_load = from.kind == OPERAND_SLOT;
    MachineOperand reg = is_load ? to : from, slot = is_load ? from : to;
    if (!machine->frame.slots.items[slot.index].is_scalable)
        return false;
    if (reg.index < REG_Z0)
        reg.index = REG_Z0 + (low_half(reg).index - REG_D0);
    MachineOpcode opcode =
        reg.index >= REG_P0 ? (is_load ? I_PLDR : I_PSTR) : (is_load ? I_ZLDR : I_ZSTR);
    machine_emit(machine, opcode, reg, slot, operand_immediate(0));
    return true;
}

static void emit_move(MachineFunction *machine, ClassId class_id, MachineOperand to,
                      MachineOperand from) {
    if (UNLIKELY(machine->has_scalable_vectors)) {
        if (move_scalable(machine, to, from))
            return;
        to = fixed_part(to);
        from = fixed_part(from);
        if (operands_share_place(&to, &from))
            return;
        const MachineOperand *slot = to.kind == OPERAND_SLOT ? &to : &from;
        if (slot->kind == OPERAND_SLOT && machine->tables->classes[class_id].is_scalable)
            class_id = machine->frame.slots.items[slot->index].size > 8 ? CLASS_VEC : CLASS_FPR;
    }
    if (to.kind != OPERAND_SLOT && from.kind != OPERAND_SLOT) {
        copy_register(machine, to, from);
        return;
    }
    bool is_load = from.kind == OPERAND_SLOT;
    MachineOperand reg = is_load ? to : from, slot = is_load ? from : to;
    bool is_whole = class_id == CLASS_VEC && reg.index >= REG_Q0;
    MachineOpcode opcode = is_general(reg) ? (is_load ? I_LDRX : I_STRX)
                           : is_whole      ? (is_load ? I_LDRQ : I_STRQ)
                                           : (is_load ? I_LDRD : I_STRD);
    machine_emit(machine, opcode, is_whole ? reg : low_half(reg), slot, operand_none(),
                 operand_immediate(0));
}

static unsigned upper_half(UpperSearch *search, const MachineInstruction *instruction) {
    (void)search;
    const MachineOperand *operands = instruction->operands;
    bool is_clear;
    switch (instruction->opcode) {
    case I_MOV_PIECES: is_clear = fits_unsigned(operands[1].value, 32); break;
    case I_LSRi64: is_clear = operands[2].value >= 32; break;
    case I_UBFX64: is_clear = operands[3].value <= 32; break;
    default: is_clear = aarch64_clears_upper(instruction->opcode);
    }
    return is_clear ? UPPER_ZEROS : UPPER_UNKNOWN;
}

static bool is_wide_multiply_add(MachineOpcode opcode) {
    return opcode == I_MADD64 || opcode == I_MSUB64 || opcode == I_SMADDL || opcode == I_SMSUBL ||
           opcode == I_UMADDL || opcode == I_UMSUBL;
}

// Works around erratum 835769: a Cortex-A53 may get a 64-bit multiply-add wrong just after a memory
// access. A `nop` goes before each one, unless the instruction before it is certainly not an
// access. One that can be rematerialised is not certain, since it may be a load from the constant
// pool.
static void separate_multiply_adds(MachineFunction *machine) {
    enum {
        MAY_ACCESS = PROPERTY_LOADS | PROPERTY_STORES | PROPERTY_EFFECTS | PROPERTY_REMATERIALIZABLE
    };
    array_for_each (id, &machine->layout) {
        MachineBlock *block = &machine->blocks.items[*id];
        bool may_follow_access = true;
        for_each_instruction (instruction, block) {
            if (may_follow_access && is_wide_multiply_add(instruction->opcode))
                machine_emit_bare(machine, I_NOP);
            machine_keep(machine, instruction);
            may_follow_access = instruction->opcode < FIRST_TARGET_OPCODE ||
                                (instruction->properties & MAY_ACCESS) ||
                                machine_info(machine, instruction)->has_several_steps;
        }
        machine_take_emitted(machine, block);
    }
}

static void finish_function(MachineFunction *machine) {
    if (machine->features & FEATURE_FIX_CORTEX_A53_835769)
        separate_multiply_adds(machine);
    aarch64_harden(machine);
}

const CodeHooks aarch64_code = {
    .emit_call = emit_call,
    .return_opcode = I_RET,
    .jump_opcode = I_B,
    .entry_sled = I_SLED,
    .exit_sled = I_SLED,
    .tail_call_sled = I_SLED,
    .invert_branch = invert_branch_condition,
    .emit_move = emit_move,
    .upper_half = upper_half,
    .improve_before_allocation = aarch64_improve_before_allocation,
    .improve_after_allocation = aarch64_improve_after_allocation,
    .finish_function = finish_function,
};
