// Constants as the assembler's data directives.
#ifndef ISELC_EMIT_DATA_H
#define ISELC_EMIT_DATA_H

#include "target/symbols.h"

// Prints the constant as it lies in memory, padded to the size of its type.
void print_constant_data(Buffer *out, const Compilation *compilation, const Constant *constant);

// The directive for an integer of 1, 2, 4 or 8 bytes, between a tab and a space.
const char *integer_directive(unsigned size);

// Whether every byte is zero or undefined.
bool constant_is_all_zeros(const Constant *constant);

// Calls `visit` on each CONSTANT_GLOBAL and CONSTANT_BLOCK_ADDRESS within the constant.
void constant_visit_addresses(const Constant *constant, void (*visit)(void *, const Constant *),
                              void *context);

// The size of its characters, if it is an array of them whose only zero is the last; otherwise 0.
unsigned constant_string_character_size(const Constant *constant);

#endif
