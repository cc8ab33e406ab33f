// The code of patchable regions. A call saves and restores the TOC pointer within its region, so
// code that takes its place finds nothing left over on either side.
#include "emit/expand.h"
#include "machine/stack_map.h"
#include "ppc64le/hooks.h"

static void expand_no_ops(Printer *printer, uint32_t size) {
    expand_repeatedly(printer, I_NOP, size / 4);
}

// Whether an address needs more than 48 bits. All that do not take the same instructions, so a
// runtime can patch one into another.
static bool is_long(const MachineOperand *target) {
    return (uint64_t)target->value >> 48;
}

// Whether the call is a plain `bl`, and one more instruction that may restore the TOC pointer.
static bool is_direct(const MachineOperand *target) {
    return target->kind == OPERAND_SYMBOL && target->modifier == PATCH_CALL_SHORTEST;
}

static uint32_t call_size(const MachineOperand *target) {
    if (is_direct(target))
        return 8;
    return target->kind == OPERAND_SYMBOL ? 24 : is_long(target) ? 36 : 32;
}

static void expand_literal_address(Printer *printer, MachineOperand result,
                                   const MachineOperand *target) {
    int64_t address = target->value;
    MachineOperand half_turn = operand_immediate(32);
    if (is_long(target)) {
        expand_to(printer, I_LIS_ORI, result, operand_immediate((int16_t)(address >> 48)),
                  operand_immediate((uint16_t)(address >> 32)));
        expand_to(printer, I_RLDICR, result, result, half_turn, operand_immediate(31));
    } else {
        expand_to(printer, I_LI_RLDIC, result, operand_immediate((int16_t)(address >> 32)),
                  half_turn, operand_immediate(16));
    }
    expand_to(printer, I_ORIS, result, result, operand_immediate((uint16_t)(address >> 16)));
    expand_to(printer, I_ORI, result, result, operand_immediate((uint16_t)address));
}

static void expand_address(Printer *printer, MachineOperand result, MachineOperand target) {
    if (target.kind != OPERAND_SYMBOL) {
        expand_literal_address(printer, result, &target);
        return;
    }
    MachineOpcode load = ppc64le_address_load(printer->machine, &target);
    expand_to(printer, load, result, target);
}

static void expand_toc_access(Printer *printer, MachineOpcode opcode) {
    expand_to(printer, opcode, operand_register(REG_R2), operand_register(REG_R1), operand_none(),
              operand_immediate(TOC_SAVE_OFFSET));
}

// The linker's stub may bind the symbol lazily, which overwrites more than the scratch registers.
// This stub reads the GOT instead. It lies after all the functions of its section.
static void expand_call_through_stub(Printer *printer, const MachineOperand *target) {
    MachineOperand stub = expand_new_label(printer), scratch = operand_register(REG_R12);
    expand_to(printer, I_CALL_NEAR, stub);
    expand_toc_access(printer, I_LD);
    expand_subsection(printer, 1);
    expand_alignment(printer, 2);
    expand_label(printer, stub);
    expand_toc_access(printer, I_STD);
    expand_address(printer, scratch, *target);
    expand_to(printer, I_BCTR, scratch);
    expand_subsection(printer, 0);
}

static void expand_call(Printer *printer, const MachineOperand *target) {
    MachineOperand scratch = operand_register(REG_R12);
    if (!is_direct(target)) {
        expand_address(printer, scratch, *target);
        expand_to(printer, I_CALL_INDIRECT, scratch);
    } else if (ppc64le_shares_toc(target->symbol)) {
        expand_to(printer, I_CALL_FAR, *target);
    } else {
        expand_call_through_stub(printer, target);
    }
}

// Some calls end with an instruction that restores the TOC pointer, after the return address.
static unsigned bytes_after_return(MachineOpcode call) {
    bool finds_thread_local = call == I_TLS_DYNAMIC_GENERAL || call == I_TLS_DYNAMIC_LOCAL;
    return call == I_CALL_FAR || call == I_CALL_INDIRECT || finds_thread_local ? 4 : 0;
}

const PatchHooks ppc64le_patch = {
    .code_unit = 4,
    .scratch = REG_R12,
    .spills_floats_as_doubles = true,
    .also_preserved = &ppc64le_preserved_fields,
    .expand_no_ops = expand_no_ops,
    .call_size = call_size,
    .expand_call = expand_call,
    .bytes_after_return = bytes_after_return,
};
