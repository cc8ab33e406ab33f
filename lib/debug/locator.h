// Writing a DWARF expression that holds at one point of the code, and finding how long it does.
#ifndef ISELC_DEBUG_LOCATOR_H
#define ISELC_DEBUG_LOCATOR_H

#include "debug/variables.h"

typedef struct Locator {
    DebugCode *code;
    const uint32_t *first_part; // of each IR value
    Data *out;
    const CodeScope *scope; // in which a debugger will evaluate it
    ProgramPoint point;
    ProgramPoint until; // each look at the code lowers it to where the answer changes
} Locator;

static inline unsigned word_bits(const Locator *locator) {
    return 8 * locator->code->module->address_size;
}

// ---- expressions.c ----

Locator start_locator(DebugCode *code, Data *out);
Place locator_place(Locator *locator, MachineValue value);
void locate_register(Locator *locator, Register reg);

// Those that can fail then write nothing.
void push_number(Locator *locator, uint64_t number);
bool push_slot_address(Locator *locator, SlotId slot, int64_t offset);
bool push_argument_address(Locator *locator, int64_t offset);
bool push_source(Locator *locator, const Source *source);

// The width of a value of the type, or 0 if DWARF's stack cannot hold it.
unsigned stack_width(const Locator *locator, const Type *type);
// Makes all the bits of the top number right, where `width` of them were.
void extend_top(Locator *locator, unsigned width, bool by_sign);
// Gives the width of the result. If that is 0, what was written must be taken back.
unsigned evaluate_definition(Locator *locator, const Definition *definition);

// ---- locations.c ----

// Writes nothing if no part of the variable is anywhere.
void locate_variable(Locator *locator, Reaching *reaching, const Variable *variable, Pieces pieces);

#endif
