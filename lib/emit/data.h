// IR constants as the data of an object.
#ifndef ISELC_EMIT_DATA_H
#define ISELC_EMIT_DATA_H

#include "target/symbols.h"

// Writes the constant as it lies in memory, padded to the size of its type.
void write_constant_data(Object object, const Constant *constant);

// Whether every byte is zero or undefined.
bool constant_is_all_zeros(const Constant *constant);

// Calls `visit` on each CONSTANT_GLOBAL and CONSTANT_BLOCK_ADDRESS within the constant.
void constant_visit_addresses(const Constant *constant, void (*visit)(void *, const Constant *),
                              void *context);

// The size of its characters, if it is an array of them whose only zero is the last; otherwise 0.
unsigned constant_string_character_size(const Constant *constant);

#endif
