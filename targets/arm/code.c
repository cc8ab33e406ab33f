// Calls, branches, moves and accesses, and what is laid among the code at the end: jump tables and
// literals.
#include "arm/hooks.h"
#include "arm/rules.h"
#include "layout/islands.h"
#include "machine/hardening.h"
#include "schedule/adjacent.h"

static void emit_checked_call(MachineFunction *machine, const CallDescription *call,
                              MachineOperand callee, const MachineOperand *extras,
                              uint32_t extra_count) {
    int64_t offset = -4 * (1 + (int64_t)machine_hardening(machine)->type_offset);
    if (!mode_reaches(MODE_WORD, offset))
        machine_unsupported(machine, "kcfi with so long a patchable prefix");
    if (!call_leaves_free(machine, call, REG_R12))
        machine_unsupported(machine, "kcfi without the use of r12");
    MachineOperand operands[6] = {callee, operand_immediate(offset)};
    for (unsigned byte = 0; byte < 4; byte++)
        operands[2 + byte] = operand_immediate(call->callee_type & 0xffU << 8 * byte);
    machine_emit_with(machine, I_CHECKED_BLX, operands, extras, extra_count);
}

static void emit_call(MachineFunction *machine, const CallDescription *call, MachineOperand callee,
                      const MachineOperand *extras, uint32_t extra_count) {
    if (UNLIKELY(call->checks_type) && callee.kind != OPERAND_SYMBOL) {
        emit_checked_call(machine, call, callee, extras, extra_count);
        return;
    }
    MachineOpcode opcode = callee.kind == OPERAND_SYMBOL ? (call->is_tail_call ? I_TAIL_B : I_BL)
                                                         : (call->is_tail_call ? I_TAIL_BX : I_BLX);
    machine_emit_with(machine, opcode, &callee, extras, extra_count);
}

// For if-conversion. With no branch, it only says whether the instruction can be predicated. The
// predicated form has the condition after the operands that the table lists, and so before the
// registers of a list.
static bool predicate(MachineFunction *machine, MachineInstruction *instruction,
                      const MachineInstruction *branch) {
    if (!branch)
        return arm_is_predicable(instruction->opcode);
    uint32_t listed = machine_info(machine, instruction)->operand_count;
    uint32_t extra_count = instruction->operand_count - listed;
    MachineOperand *operands = arena_new(machine->arena, MachineOperand, listed + 1 + extra_count);
    memcpy(operands, instruction->operands, listed * sizeof *operands);
    operands[listed] = branch->operands[0];
    memcpy(operands + listed + 1, instruction->operands + listed, extra_count * sizeof *operands);
    instruction->operands = operands;
    instruction->operand_count++;
    instruction->opcode = arm_predicated_form(instruction->opcode);
    instruction->properties |= PROPERTY_READS_FLAGS;
    return true;
}

static void emit_slot_access(MachineFunction *machine, MachineOpcode opcode, MachineOperand value,
                             MachineOperand slot) {
    MachineOperand offset = operand_immediate(0);
    offset.modifier = ADDRESS_ALIGNED;
    machine_emit(machine, opcode, value, slot, operand_none(), offset);
}

static bool is_quad(const MachineFunction *machine, MachineOperand place) {
    return place.kind == OPERAND_SLOT ? machine->frame.slots.items[place.index].size >= 16
                                      : place.index >= REG_Q0;
}

// The low (0) or high (1) half of a q register or a slot. A narrower register is returned as it is.
static MachineOperand half_of(MachineOperand place, int which) {
    if (place.kind == OPERAND_SLOT)
        place.value += (int64_t)8 * which;
    else if (place.index >= REG_Q0)
        place.index = REG_D0 + 2 * (place.index - REG_Q0) + which;
    return place;
}

static void move_scalar(MachineFunction *machine, MachineOperand to, MachineOperand from) {
    bool to_core = to.index <= REG_PC, from_core = from.index <= REG_PC;
    if (to.kind == OPERAND_SLOT)
        emit_slot_access(machine,
                         from_core             ? I_STR
                         : from.index < REG_D0 ? I_VSTR_S
                                               : I_VSTR_D,
                         from, to);
    else if (from.kind == OPERAND_SLOT)
        emit_slot_access(machine,
                         to_core             ? I_LDR
                         : to.index < REG_D0 ? I_VLDR_S
                                             : I_VLDR_D,
                         to, from);
    else if (to_core && from_core)
        machine_emit(machine, I_MOV, to, FLEXIBLE_REGISTER(from));
    else if (to_core || from_core)
        machine_emit(machine, to_core ? I_VMOV_FROM_S : I_VMOV_TO_S, to, from);
    else
        machine_emit(machine, to.index < REG_D0 ? I_VMOV_S : I_VMOV_D, to, from);
}

static void emit_move(MachineFunction *machine, ClassId class_id, MachineOperand to,
                      MachineOperand from) {
    (void)class_id; // the places themselves tell how wide the move is
    bool is_whole = is_quad(machine, to) && is_quad(machine, from);
    if (is_whole && to.kind == from.kind) {
        machine_emit(machine, I_QMOV, to, from);
        return;
    }
    if (to.kind != from.kind || half_of(to, 0).index != half_of(from, 0).index)
        move_scalar(machine, half_of(to, 0), half_of(from, 0));
    if (is_whole)
        move_scalar(machine, half_of(to, 1), half_of(from, 1));
}

AddressMode arm_address_mode(MachineOpcode opcode) {
    switch (opcode) {
    case I_LDR:
    case I_LDRB:
    case I_STR:
    case I_STRB:
    case I_PLD: return MODE_WORD;
    case I_VLDR_S:
    case I_VLDR_D:
    case I_VSTR_S:
    case I_VSTR_D: return MODE_FLOAT;
    default: return MODE_HALF;
    }
}

void arm_emit_list(MachineFunction *machine, MachineOpcode opcode, const MachineOperand *operands,
                   UnitSet list, ClassId class_id, OperandRole role) {
    MachineOperand registers[16];
    uint32_t count = 0;
    for_each_unit (unit, list) {
        Register reg = machine->tables->classes[class_id].containing[unit];
        if (count == 0 || registers[count - 1].index != reg)
            registers[count++] = operand_fixed(operand_register(reg), role, reg);
    }
    machine_emit_with(machine, opcode, operands, registers, count);
}

// ---- Which bytes an access touches ----

// 0 for any instruction but an access to one register.
static uint32_t access_size(MachineOpcode opcode) {
    switch (opcode) {
    case I_LDRB:
    case I_LDRSB:
    case I_STRB: return 1;
    case I_LDRH:
    case I_LDRSH:
    case I_STRH: return 2;
    case I_LDR:
    case I_STR:
    case I_VLDR_S:
    case I_VSTR_S: return 4;
    case I_VLDR_D:
    case I_VSTR_D: return 8;
    default: return 0;
    }
}

bool arm_describe_access(const MachineInstruction *instruction, PlainAccess *access) {
    uint32_t size = access_size(instruction->opcode);
    const MachineOperand *address = instruction->operands + 1;
    if (!size || address[ADDRESS_INDEX].kind != OPERAND_NONE ||
        address[ADDRESS_OFFSET].kind != OPERAND_IMMEDIATE ||
        (address[ADDRESS_OFFSET].modifier & (ADDRESS_PRE_INDEXED | ADDRESS_POST_INDEXED)))
        return false;
    MachineOperand base = address[ADDRESS_BASE];
    int64_t offset = address[ADDRESS_OFFSET].value + (base.kind == OPERAND_SLOT ? base.value : 0);
    *access = (PlainAccess){instruction->operands[0], base, offset, size};
    return true;
}

// ---- The end of a function ----

// Turns each jump table into a run of branches after the jump into it, which leaves no table to
// print as data.
static void inline_jump_tables(MachineFunction *machine) {
    if (machine->jump_tables.count == 0)
        return;
    array_for_each (id, &machine->layout) {
        MachineBlock *block = &machine->blocks.items[*id];
        if (block->instruction_count == 0 ||
            block->instructions[block->instruction_count - 1].opcode != I_JUMP_TABLE)
            continue;
        for_each_instruction (instruction, block)
            machine_keep(machine, instruction);
        const JumpTable *table = array_last(&machine->emitted).operands[1].detail;
        for (uint32_t entry = 0; entry < table->entry_count; entry++)
            machine_emit(machine, I_B, operand_edge(table->entries[entry]));
        machine_take_emitted(machine, block);
    }
    machine->jump_tables.count = 0;
}

static LiteralUse literal_use(const MachineInstruction *instruction) {
    enum { LDR_REACH = 4095 + 8, VLDR_REACH = 1020 + 8 };
    switch (instruction->opcode) {
    case I_LITERAL: return (LiteralUse){I_WORD, LDR_REACH, true};
    case I_LITERAL_ADD:
    case I_LITERAL_LOAD:
    case I_TLS_CALL: return (LiteralUse){I_RELATIVE_WORD, LDR_REACH, false};
    case I_LITERAL_S: return (LiteralUse){I_WORD, VLDR_REACH, true};
    case I_LITERAL_D: return (LiteralUse){I_DOUBLEWORD, VLDR_REACH, true};
    default: return (LiteralUse){0};
    }
}

static void finish_function(MachineFunction *machine) {
    inline_jump_tables(machine);
    place_islands(machine, &(IslandRules){literal_use, I_SKIP});
}

const CodeHooks arm_code = {
    .emit_call = emit_call,
    .return_opcode = I_RETURN,
    .jump_opcode = I_B,
    .entry_sled = I_SLED,
    .exit_sled = I_SLED,
    .tail_call_sled = I_SLED,
    .invert_branch = invert_branch_condition,
    .emit_move = emit_move,
    .improve_after_allocation = arm_improve_block,
    .predicate = predicate,
    .finish_function = finish_function,
};
