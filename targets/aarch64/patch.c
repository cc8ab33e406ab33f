// The code of patchable regions.
#include "aarch64/hooks.h"
#include "emit/expand.h"

static void expand_no_ops(Printer *printer, uint32_t size) {
    expand_repeatedly(printer, I_NOP, size / 4);
}

// Any 48-bit address takes the same instructions, so a runtime can put another in its place.
static unsigned address_pieces(const MachineOperand *target) {
    return (uint64_t)target->value >> 48 ? 4 : 3;
}

static uint32_t call_size(const MachineOperand *target) {
    return 4 * (target->kind == OPERAND_SYMBOL ? 3 : address_pieces(target) + 1);
}

static void expand_literal_address(Printer *printer, MachineOperand result,
                                   const MachineOperand *target) {
    int64_t shift = 16 * ((int64_t)address_pieces(target) - 1);
    expand_to(printer, I_MOVZ64, result, operand_immediate((uint16_t)(target->value >> shift)),
              operand_immediate(shift));
    for (shift -= 16; shift >= 0; shift -= 16)
        expand_to(printer, I_MOVK64, result, result,
                  operand_immediate((uint16_t)(target->value >> shift)), operand_immediate(shift));
}

static void expand_call(Printer *printer, const MachineOperand *target) {
    MachineOperand scratch = operand_register(REG_X16);
    if (target->kind == OPERAND_SYMBOL)
        expand_to(printer, aarch64_avoids_got(target->symbol) ? I_ADDRESS : I_GOT, scratch,
                  *target);
    else
        expand_literal_address(printer, scratch, target);
    expand_to(printer, I_BLR, scratch);
}

const PatchHooks aarch64_patch = {
    .code_unit = 4,
    .scratch = REG_X16,
    .expand_no_ops = expand_no_ops,
    .call_size = call_size,
    .expand_call = expand_call,
};
