// The code of patchable regions.
#include "emit/expand.h"
#include "x86_64/hooks.h"

static void expand_no_ops(Printer *printer, uint32_t size) {
    enum { LONGEST = 8 };
    expand_repeatedly(printer, I_NOP8, size / LONGEST);
    if (size % LONGEST)
        expand_to_bare(printer, I_NOP1 + size % LONGEST - 1);
}

static uint32_t call_size(const MachineOperand *target) {
    return target->kind == OPERAND_SYMBOL ? 10 : 13;
}

// In ELF a symbol is reached through the GOT, since binding it lazily would overwrite more than
// r11.
static void expand_call(Printer *printer, const MachineOperand *target) {
    MachineOperand scratch = operand_register(REG_R11);
    if (target->kind != OPERAND_SYMBOL)
        expand_to(printer, I_MOVABS, scratch, *target);
    else if (target->symbol->pointer)
        expand_to(printer, I_LOAD_POINTER, scratch,
                  machine_address_pointer(printer->machine, target->symbol));
    else
        expand_to(printer, printer->object.format->is_coff ? I_LEA_SYMBOL : I_LOAD_GOT, scratch,
                  *target);
    expand_to(printer, I_CALL_REGISTER, scratch);
}

const PatchHooks x86_64_patch = {
    .code_unit = 1,
    .scratch = REG_R11,
    .expand_no_ops = expand_no_ops,
    .call_size = call_size,
    .expand_call = expand_call,
};
