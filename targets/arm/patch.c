// The code of patchable regions.
#include "arm/hooks.h"
#include "emit/expand.h"

static void expand_no_ops(Printer *printer, uint32_t size) {
    expand_repeatedly(printer, I_NOP, size / 4);
}

static uint32_t call_size(const MachineOperand *target) {
    return target->kind == OPERAND_SYMBOL ? 4 : 12;
}

// Whatever the linker puts on the way to a symbol overwrites only r12.
static void expand_call(Printer *printer, const MachineOperand *target) {
    if (target->kind == OPERAND_SYMBOL) {
        expand_to(printer, I_BL, *target);
        return;
    }
    MachineOperand scratch = operand_register(REG_R12);
    expand_to(printer, I_MOVW, scratch, operand_immediate((uint16_t)target->value));
    expand_to(printer, I_MOVT, scratch, scratch,
              operand_immediate((uint16_t)(target->value >> 16)));
    expand_to(printer, I_BLX, scratch);
}

const PatchHooks arm_patch = {
    .code_unit = 4,
    .scratch = REG_R12,
    .expand_no_ops = expand_no_ops,
    .call_size = call_size,
    .expand_call = expand_call,
};
