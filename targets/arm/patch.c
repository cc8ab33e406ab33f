// The code of patchable regions.
#include "arm/hooks.h"
#include "emit/stack_maps.h"

static void print_no_ops(Buffer *out, uint32_t size) {
    print_repeated(out, "\tnop\n", size / 4);
}

static uint32_t call_size(const MachineOperand *target) {
    return target->kind == OPERAND_SYMBOL ? 4 : 12;
}

// Whatever the linker puts on the way to a symbol overwrites only r12.
static void print_call(Buffer *out, const MachineOperand *target) {
    if (target->kind == OPERAND_SYMBOL)
        buffer_format(out, "\tbl %.*s\n", TEXT_ARGUMENTS(target->symbol->name));
    else
        buffer_format(out, "\tmovw r12, #%u\n\tmovt r12, #%u\n\tblx r12\n", (uint16_t)target->value,
                      (uint16_t)(target->value >> 16));
}

const PatchHooks arm_patch = {
    .code_unit = 4,
    .scratch = REG_R12,
    .print_no_ops = print_no_ops,
    .call_size = call_size,
    .print_call = print_call,
};
