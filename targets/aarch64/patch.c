// The code of patchable regions.
#include "aarch64/hooks.h"
#include "emit/stack_maps.h"

static void print_no_ops(Buffer *out, uint32_t size) {
    print_repeated(out, "\tnop\n", size / 4);
}

// Any 48-bit address takes the same instructions, so a runtime can put another in its place.
static unsigned address_pieces(const MachineOperand *target) {
    return (uint64_t)target->value >> 48 ? 4 : 3;
}

static uint32_t call_size(const MachineOperand *target) {
    return 4 * (target->kind == OPERAND_SYMBOL ? 3 : address_pieces(target) + 1);
}

// If only its own object knows a symbol, the assembler names its section and an offset instead, and
// the linker drops that offset from an entry in the GOT.
static bool avoids_got(const Symbol *symbol) {
    return symbol->is_local && !symbol->may_be_null;
}

static void print_call(Buffer *out, const MachineOperand *target) {
    if (target->kind == OPERAND_SYMBOL) {
        Text name = target->symbol->name;
        buffer_format(out,
                      avoids_got(target->symbol)
                          ? "\tadrp x16, %.*s\n\tadd x16, x16, :lo12:%.*s\n"
                          : "\tadrp x16, :got:%.*s\n\tldr x16, [x16, :got_lo12:%.*s]\n",
                      TEXT_ARGUMENTS(name), TEXT_ARGUMENTS(name));
    } else {
        for (unsigned count = address_pieces(target), piece = count; piece-- > 0;)
            buffer_format(out, "\t%s x16, #%u, lsl #%u\n", piece + 1 == count ? "movz" : "movk",
                          (uint16_t)(target->value >> 16 * piece), 16 * piece);
    }
    buffer_string(out, "\tblr x16\n");
}

const PatchHooks aarch64_patch = {
    .code_unit = 4,
    .scratch = REG_X16,
    .print_no_ops = print_no_ops,
    .call_size = call_size,
    .print_call = print_call,
};
