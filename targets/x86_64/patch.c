// The code of patchable regions.
#include "emit/stack_maps.h"
#include "x86_64/hooks.h"

// The forms that the processor manuals recommend, by their length.
static const char *const no_ops[] = {
    "",
    "\tnop\n",
    "\t.byte 0x66,0x90\n",
    "\t.byte 0x0f,0x1f,0\n",
    "\t.byte 0x0f,0x1f,0x40,0\n",
    "\t.byte 0x0f,0x1f,0x44,0,0\n",
    "\t.byte 0x66,0x0f,0x1f,0x44,0,0\n",
    "\t.byte 0x0f,0x1f,0x80,0,0,0,0\n",
    "\t.byte 0x0f,0x1f,0x84,0,0,0,0,0\n",
};

static void print_no_ops(Buffer *out, uint32_t size) {
    enum { LONGEST = COUNT_OF(no_ops) - 1 };
    print_repeated(out, no_ops[LONGEST], size / LONGEST);
    buffer_string(out, no_ops[size % LONGEST]);
}

static uint32_t call_size(const MachineOperand *target) {
    return target->kind == OPERAND_SYMBOL ? 10 : 13;
}

// A symbol is reached through the GOT, since binding it lazily would overwrite more than r11.
static void print_call(Buffer *out, const MachineOperand *target) {
    if (target->kind == OPERAND_SYMBOL)
        buffer_format(out, "\tmovq %.*s@GOTPCREL(%%rip), %%r11\n",
                      TEXT_ARGUMENTS(target->symbol->name));
    else
        buffer_format(out, "\tmovabsq $%lld, %%r11\n", (long long)target->value);
    buffer_string(out, "\tcallq *%r11\n");
}

const PatchHooks x86_64_patch = {
    .code_unit = 1,
    .scratch = REG_R11,
    .print_no_ops = print_no_ops,
    .call_size = call_size,
    .print_call = print_call,
};
