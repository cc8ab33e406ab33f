// Picks the instruction that overwrites the input whose register the result was given.
#include "emit/blend.h"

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
