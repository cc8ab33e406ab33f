// Picks the instruction that overwrites the input whose register the result was given.
#include "emit/blend.h"
#include "emit/expand.h"

typedef struct Speller {
    Printer *printer;
    const char *prefix, *suffix;
} Speller;

static void spell(const Speller *speller, const char *name, uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t registers[] = {a, b, c};
    Buffer *out = speller->printer->out;
    buffer_format(out, "%s%s", speller->prefix, name);
    for (unsigned i = 0; i < COUNT_OF(registers) && registers[i] != NO_REGISTER; i++) {
        buffer_string(out, i ? ", " : " ");
        print_register(speller->printer, (Register)registers[i], 0);
        buffer_string(out, speller->suffix);
    }
}

void print_blend(Printer *printer, const MachineOperand *operands, const char *prefix,
                 const char *suffix) {
    Speller speller = {printer, prefix, suffix};
    uint32_t result = operands[0].index, mask = operands[1].index;
    uint32_t where_set = operands[2].index, where_clear = operands[3].index;
    if (result == where_clear) {
        spell(&speller, "bit", result, where_set, mask);
    } else if (result == where_set) {
        spell(&speller, "bif", result, where_clear, mask);
    } else {
        if (result != mask) {
            spell(&speller, "mov", result, mask, NO_REGISTER);
            buffer_string(printer->out, "\n\t");
        }
        spell(&speller, "bsl", result, where_set, where_clear);
    }
}

void expand_blend(Printer *printer, MachineOperand result, MachineOperand mask,
                  MachineOperand where_set, MachineOperand where_clear, MachineOpcode move,
                  MachineOpcode select) {
    MachineOpcode insert_if_set = select + 1, insert_if_clear = select + 2;
    if (result.index == where_clear.index) {
        expand_to(printer, insert_if_set, result, result, where_set, mask);
    } else if (result.index == where_set.index) {
        expand_to(printer, insert_if_clear, result, result, where_clear, mask);
    } else {
        if (result.index != mask.index)
            expand_to(printer, move, result, mask);
        expand_to(printer, select, result, result, where_set, where_clear);
    }
}
