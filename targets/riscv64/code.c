// The instructions that target-independent passes ask for: calls, moves and branches.
#include "machine/hardening.h"
#include "riscv64/hooks.h"
#include "riscv64/rules.h"
#include "schedule/adjacent.h"

// A linker's stub, and the dynamic linker behind it, may overwrite any of the t registers.
static bool may_pass_through_stub(const CallDescription *call) {
    array_for_each (part, &call->arguments.parts)
        if (part->reg == REG_T2)
            return false;
    return call->arguments.convention != CONVENTION_FAST &&
           call->clobbers == &riscv64_call_clobbers;
}

// The epilogue must leave a tail call's register alone. A `nest` argument is in t2, and only
// fastcc, which has none, passes anything in t3.
static MachineOpcode indirect_tail_call(const MachineFunction *machine,
                                        const CallDescription *call) {
    if (call_leaves_free(machine, call, REG_T2))
        return I_TAIL_T2;
    if (!call_leaves_free(machine, call, REG_T3))
        machine_unsupported(machine, "a tail call through a pointer without the use of t2 or t3");
    return I_TAIL_T3;
}

static void emit_checked_call(MachineFunction *machine, const CallDescription *call,
                              MachineOperand callee, const MachineOperand *extras,
                              uint32_t extra_count) {
    if (!call_leaves_free(machine, call, REG_T2) || !call_leaves_free(machine, call, REG_T3))
        machine_unsupported(machine, "kcfi without the use of t2 and t3");
    MachineOperand operands[] = {callee, operand_immediate((int32_t)call->callee_type)};
    machine_emit_with(machine, call->is_tail_call ? I_CHECKED_TAIL : I_CHECKED_CALL, operands,
                      extras, extra_count);
}

static void emit_call(MachineFunction *machine, const CallDescription *call, MachineOperand callee,
                      const MachineOperand *extras, uint32_t extra_count) {
    if (UNLIKELY(call->checks_type) && callee.kind != OPERAND_SYMBOL) {
        emit_checked_call(machine, call, callee, extras, extra_count);
        return;
    }
    if (callee.kind == OPERAND_SYMBOL && !callee.symbol->is_local &&
        (callee.symbol->binds_eagerly || !may_pass_through_stub(call)))
        callee = machine_emit_value(machine, I_GOT, callee);
    MachineOpcode opcode;
    if (callee.kind != OPERAND_SYMBOL)
        opcode = call->is_tail_call ? indirect_tail_call(machine, call) : I_JALR;
    else if (callee.symbol->is_local)
        opcode = call->is_tail_call ? I_TAIL : I_CALL;
    else
        opcode = call->is_tail_call ? I_TAIL_PLT : I_CALL_PLT;
    machine_emit_with(machine, opcode, &callee, extras, extra_count);
}

static void emit_move(MachineFunction *machine, ClassId class_id, MachineOperand to,
                      MachineOperand from) {
    static const MachineOpcode copies[2][2] = {{I_MV, I_FMV_FROM_D}, {I_FMV_TO_D, I_FMV}};
    (void)class_id;
    MachineOperand start = operand_immediate(0);
    if (to.kind == OPERAND_SLOT)
        machine_emit(machine, is_float_register(from.index) ? I_FSD : I_SD, from, to, start);
    else if (from.kind == OPERAND_SLOT)
        machine_emit(machine, is_float_register(to.index) ? I_FLD : I_LD, to, from, start);
    else
        machine_emit(machine, copies[is_float_register(to.index)][is_float_register(from.index)],
                     to, from);
}

static void invert_branch(MachineInstruction *branch) {
    branch->operands[0].value = int_predicate_inverse((IntPredicate)branch->operands[0].value);
}

static uint32_t access_size(MachineOpcode opcode) {
    switch (opcode) {
    case I_LB:
    case I_LBU:
    case I_SB: return 1;
    case I_LH:
    case I_LHU:
    case I_SH: return 2;
    case I_LW:
    case I_LWU:
    case I_SW:
    case I_FLW:
    case I_FSW: return 4;
    case I_LD:
    case I_SD:
    case I_FLD:
    case I_FSD: return 8;
    default: return 0;
    }
}

bool riscv64_describe_access(const MachineInstruction *instruction, PlainAccess *access) {
    uint32_t size = access_size(instruction->opcode);
    if (!size)
        return false;
    MachineOperand base = instruction->operands[1];
    int64_t offset = instruction->operands[2].value + (base.kind == OPERAND_SLOT ? base.value : 0);
    *access = (PlainAccess){instruction->operands[0], base, offset, size};
    return true;
}

const CodeHooks riscv64_code = {
    .emit_call = emit_call,
    .return_opcode = I_RET,
    .jump_opcode = I_J,
    .far_jump_opcode = I_FAR_JUMP,
    .entry_sled = I_SLED,
    .exit_sled = I_SLED,
    .tail_call_sled = I_SLED,
    .invert_branch = invert_branch,
    .emit_move = emit_move,
    .upper_half = riscv64_upper_half,
};
