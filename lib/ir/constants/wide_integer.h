// Arithmetic on integers of any width. Each is an array of words, least significant first, whose
// bits above the width are zero.
#ifndef ISELC_IR_CONSTANTS_WIDE_INTEGER_H
#define ISELC_IR_CONSTANTS_WIDE_INTEGER_H

#include "ir/function.h"

// Products and quotients take quadratic time, so they are worked out only up to this width.
enum { WIDEST_CALCULATED_PRODUCT = 1024 };

// Copies bits into a field that is still zero.
void words_copy(uint64_t *to, uint64_t to_start, const uint64_t *from, uint64_t from_start,
                uint64_t width);
// Returns a copy of an integer of `from` bits, truncated or extended to `to` bits.
uint64_t *wide_resize(const uint64_t *words, uint32_t from, uint32_t to, bool is_signed,
                      Arena *arena);
// For an opcode from IR_ADD to IR_XOR. NULL if the result is poison.
const uint64_t *wide_calculate(IrOpcode opcode, uint32_t width, const uint64_t *a,
                               const uint64_t *b, Arena *arena);

#endif
