// The code that hardens a function on AArch64, other than in its prologue and epilogues.
#include "layout/hardening.h"
#include "aarch64/hooks.h"

void aarch64_emit_checked_call(MachineFunction *machine, const CallDescription *call,
                               MachineOperand callee, const MachineOperand *extras,
                               uint32_t extra_count) {
    int64_t offset = -4 * (1 + (int64_t)machine_hardening(machine)->type_offset);
    if (!fits_signed(offset, 9))
        machine_unsupported(machine, "kcfi with so long a patchable prefix");
    if (!call_leaves_free(machine, call, REG_X9))
        machine_unsupported(machine, "kcfi without the use of x9");
    MachineOperand operands[] = {callee, operand_immediate(offset),
                                 operand_immediate(call->callee_type & 0xffff),
                                 operand_immediate(call->callee_type >> 16)};
    machine_emit_with(machine, call->is_tail_call ? I_CHECKED_TAIL : I_CHECKED_BLR, operands,
                      extras, extra_count);
}

static void emit_zeros(MachineFunction *machine, UnitSet units, const MachineInstruction *exit) {
    (void)exit;
    for (unsigned reg = REG_X0; reg < REG_X30; reg++)
        if (units_overlap(units, machine_units(machine, reg)))
            aarch64_emit_constant(machine, operand_register(reg), 0);
    for (unsigned low = REG_D0; low <= REG_D31; low++)
        if (units_overlap(units, machine_units(machine, low)))
            machine_emit(machine, I_ZERO_VECTOR, operand_register(low - REG_D0 + REG_Q0));
    for (unsigned reg = REG_P0; reg <= REG_P15 && (machine->features & FEATURE_SVE); reg++)
        if (units_overlap(units, machine_units(machine, reg)))
            machine_emit(machine, I_PFALSE, operand_register(reg));
}

void aarch64_harden(MachineFunction *machine) {
    const Hardening *hardening = machine_hardening(machine);
    if (hardening->zeroing) {
        UnitSet all =
            units_union(aarch64_general_registers, machine->tables->classes[CLASS_VEC].units);
        all = units_union(all, aarch64_predicates);
        zero_call_used_registers(machine, &(ZeroingRules){all, aarch64_general_registers,
                                                          aarch64_argument_registers, emit_zeros});
    }
    if (hardening->traps_if_unauthentic)
        aarch64_check_before_tail_calls(machine);
    if (hardening->marks_branch_targets)
        mark_jump_targets(machine, I_BTI_J);
}
