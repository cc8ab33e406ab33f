// Reducing a constant expression to what one relocation can say.
#ifndef ISELC_EMIT_ADDRESS_H
#define ISELC_EMIT_ADDRESS_H

#include "target/symbols.h"

// `added` - `subtracted` + `offset`. Each of the two is a CONSTANT_GLOBAL, whose own offset is
// already counted, or a CONSTANT_BLOCK_ADDRESS, or NULL. With neither, it is a number.
typedef struct LinkedValue {
    const Constant *added, *subtracted;
    uint64_t offset;
    uint32_t bits; // the value is this many low bits of the sum, zero-extended
} LinkedValue;

// The value of a scalar constant, or of one lane of a vector. Fails if it has no such form.
LinkedValue evaluate_constant(const Constant *constant, uint64_t lane, Failure *failure);

// The same value, in terms of labels.
ObjectValue value_in_object(const LinkedValue *value, Arena *arena);

#endif
