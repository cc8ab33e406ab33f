// Writing the DWARF expression that locates a variable at one point of the code, and finding how
// far from that point the expression stays true.
#ifndef ISELC_DEBUG_LOCATOR_H
#define ISELC_DEBUG_LOCATOR_H

#include "debug/variables.h"

typedef struct Locator {
    DebugCode *code;
    const uint32_t *first_part; // for each IR value, where its parts start in DebugTracker.parts
    Data *out;
    const CodeScope *scope; // in which a debugger will evaluate the expression
    ProgramPoint point;     // at which the expression must be true
    ProgramPoint until;     // each look-up lowers this to the point at which its answer changes
} Locator;

static inline unsigned word_bits(const Locator *locator) {
    return 8 * locator->code->module->address_size;
}

// ---- expressions.c ----

Locator start_locator(DebugCode *code, Data *out);
// The register or slot that holds the value at the locator's point, or NOWHERE.
Place locator_place(Locator *locator, MachineValue value);
// Writes the location description that means "in this register".
void locate_register(Locator *locator, Register reg);

// Each of these writes operations that push one number on DWARF's stack. One that returns false has
// written nothing.
void push_number(Locator *locator, uint64_t number);
bool push_slot_address(Locator *locator, SlotId slot, int64_t offset);
bool push_argument_address(Locator *locator, int64_t offset);
bool push_source(Locator *locator, const Source *source);

// The width of a value of the type, or 0 if DWARF's stack cannot hold it.
unsigned stack_width(const Locator *locator, const Type *type);
// Extends the number on top of the stack, of which only the low `width` bits are right, to a word.
void extend_top(Locator *locator, unsigned width, bool by_sign);
// Writes operations that compute the definition's expression, and returns how many low bits of the
// result are right. If that is 0 it has failed, and the caller must take back what was written.
unsigned evaluate_definition(Locator *locator, const Definition *definition);

// ---- locations.c ----

// Writes the variable's location description, or nothing if all of it is optimised out.
void locate_variable(Locator *locator, Reaching *reaching, const Variable *variable, Pieces pieces);

#endif
