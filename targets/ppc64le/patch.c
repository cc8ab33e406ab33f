// The code of patchable regions. A call saves and restores the TOC pointer within its region, so
// code that takes its place finds nothing left over on either side.
#include "emit/stack_maps.h"
#include "ppc64le/hooks.h"

static void print_no_ops(Buffer *out, uint32_t size) {
    print_repeated(out, "\tnop\n", size / 4);
}

// Any 48-bit address takes the same instructions, so a runtime can put another in its place.
static bool is_long(const MachineOperand *target) {
    return (uint64_t)target->value >> 48;
}

// The linker may make this one's nop restore the TOC pointer.
static bool is_direct(const MachineOperand *target) {
    return target->kind == OPERAND_SYMBOL && target->modifier == PATCH_CALL_SHORTEST;
}

static uint32_t call_size(const MachineOperand *target) {
    if (is_direct(target))
        return 8;
    return target->kind == OPERAND_SYMBOL ? 24 : is_long(target) ? 36 : 32;
}

static void print_address(Buffer *out, const MachineOperand *target) {
    int64_t address = target->value;
    if (is_long(target))
        buffer_format(out, "\tlis 12, %d\n\tori 12, 12, %u\n\tsldi 12, 12, 32\n",
                      (int16_t)(address >> 48), (uint16_t)(address >> 32));
    else
        buffer_format(out, "\tli 12, %d\n\trldic 12, 12, 32, 16\n", (int16_t)(address >> 32));
    buffer_format(out, "\toris 12, 12, %u\n\tori 12, 12, %u\n", (uint16_t)(address >> 16),
                  (uint16_t)address);
}

static void print_call(Buffer *out, const MachineOperand *target) {
    if (is_direct(target)) {
        buffer_format(out, "\tbl %.*s\n\tnop\n", TEXT_ARGUMENTS(target->symbol->name));
        return;
    }
    if (target->kind == OPERAND_SYMBOL)
        buffer_format(out, "\taddis 12, 2, %.*s@got@ha\n\tld 12, %.*s@got@l(12)\n",
                      TEXT_ARGUMENTS(target->symbol->name), TEXT_ARGUMENTS(target->symbol->name));
    else
        print_address(out, target);
    buffer_string(out, "\tstd 2, 24(1)\n\tmtctr 12\n\tbctrl\n\tld 2, 24(1)\n");
}

// These end with an instruction that restores the TOC pointer.
static unsigned bytes_after_return(MachineOpcode call) {
    bool finds_thread_local = call == I_TLS_DYNAMIC_GENERAL || call == I_TLS_DYNAMIC_LOCAL;
    return call == I_CALL_FAR || call == I_CALL_INDIRECT || finds_thread_local ? 4 : 0;
}

const PatchHooks ppc64le_patch = {
    .code_unit = 4,
    .scratch = REG_R12,
    .spills_floats_as_doubles = true,
    .also_preserved = &ppc64le_preserved_fields,
    .print_no_ops = print_no_ops,
    .call_size = call_size,
    .print_call = print_call,
    .bytes_after_return = bytes_after_return,
};
