// Code whose size or shape a runtime relies on: patchable regions, XRay's sleds and kcfi's checks.
#include "emit/expand.h"
#include "emit/side_tables.h"
#include "machine/hardening.h"
#include "machine/stack_map.h"
#include "riscv64/rules.h"

enum { PIECE_BITS = 12, USUAL_PIECES = 3, SLED_SIZE = 68 };

// Only a function with compressed instructions can ask for a size that leaves two bytes over.
static void expand_no_ops(Printer *printer, uint32_t size) {
    expand_repeatedly(printer, I_LONG_NOP, size / 4);
    if (size % 4)
        expand_to_bare(printer, I_NOP);
}

// ---- The call in a patchpoint, which overwrites only ra ----

// What is left of an address once `count` pieces, each a signed immediate, are taken off its end.
static int64_t above_pieces(int64_t address, unsigned count) {
    while (count--)
        address = (address >> PIECE_BITS) + (low_part(address) < 0);
    return address;
}

// `lui` gives 20 bits, and each piece 12 more. Where there is room, any 48-bit address takes the
// same instructions, so a runtime can put another in its place.
static unsigned piece_count(const MachineOperand *target) {
    unsigned count = target->modifier == PATCH_CALL_SHORTEST ? 1 : USUAL_PIECES;
    while (!fits_signed(above_pieces(target->value, count), 20))
        count++;
    return count;
}

static uint32_t call_size(const MachineOperand *target) {
    if (target->kind == OPERAND_SYMBOL)
        return target->symbol->is_local ? 8 : 12;
    return 8 * piece_count(target);
}

static void expand_literal_call(Printer *printer, const MachineOperand *target) {
    MachineOperand link = operand_register(REG_RA);
    unsigned count = piece_count(target);
    expand_to(printer, I_LUI, link,
              operand_immediate(above_pieces(target->value, count) & 0xfffff));
    while (--count) {
        expand_to(printer, I_ADDI, link, link,
                  operand_immediate(low_part(above_pieces(target->value, count))));
        expand_to(printer, I_SLLI, link, link, operand_immediate(PIECE_BITS));
    }
    expand_to(printer, I_JALR_AT, operand_immediate(low_part(target->value)));
}

// A linker's stub would overwrite more registers, so another module's function is found in the GOT.
static void expand_call(Printer *printer, const MachineOperand *target) {
    expand_to_bare(printer, I_FIX_SIZES);
    if (target->kind != OPERAND_SYMBOL) {
        expand_literal_call(printer, target);
    } else if (target->symbol->is_local) {
        expand_to(printer, I_CALL, *target);
    } else {
        expand_to(printer, I_GOT, operand_register(REG_RA), *target);
        expand_to(printer, I_JALR_AT, operand_immediate(0));
    }
    expand_to_bare(printer, I_FREE_SIZES);
}

const PatchHooks riscv64_patch = {
    .code_unit = 4,
    .scratch = REG_SCRATCH,
    .expand_no_ops = expand_no_ops,
    .call_size = call_size,
    .expand_call = expand_call,
};

// ---- XRay and kcfi ----

// XRay's runtime replaces the jump with one store, so the jump must be aligned.
void riscv64_expand_sled(Printer *printer, MachineOperand label) {
    MachineOperand past = expand_new_label(printer);
    expand_alignment(printer, 2);
    expand_label(printer, label);
    expand_to_bare(printer, I_FIX_SIZES);
    expand_to(printer, I_J, past);
    expand_to_bare(printer, I_FREE_SIZES);
    expand_no_ops(printer, SLED_SIZE - 4);
    expand_label(printer, past);
}

// A kernel finds the trap in .kcfi_traps, and decodes the instructions on either side of it.
void riscv64_expand_type_check(Printer *printer, MachineOperand callee, MachineOperand type) {
    const MachineFunction *machine = printer->machine;
    MachineOperand found = operand_register(REG_SCRATCH), wanted = operand_register(REG_T2);
    MachineOperand trap = expand_new_label(printer), passed = expand_new_label(printer);
    int64_t offset =
        -4 - (int64_t)machine_hardening(machine)->type_offset * machine_code_unit(machine);
    if (!is_immediate(offset))
        machine_unsupported(machine, "kcfi with so long a patchable prefix");
    expand_to(printer, I_LW, found, callee, operand_immediate(offset));
    expand_to(printer, I_LI_WORD, wanted, type);
    expand_to(printer, I_BRANCH, operand_immediate(INT_EQ), found, wanted, passed);
    expand_label(printer, trap);
    expand_to_bare(printer, I_EBREAK);
    list_type_trap(printer, trap);
    expand_label(printer, passed);
}
