// The binary formats of the floating-point types.
#ifndef ISELC_IR_FLOAT_FORMAT_H
#define ISELC_IR_FLOAT_FORMAT_H

#include "ir/type.h"

// The widths of a format's fields. For ppc_fp128, they describe the first of its two doubles.
typedef struct FloatEncoding {
    unsigned fraction_bits, exponent_bits;
    bool has_integer_bit;
    char letter; // after the "0x" of a literal that gives the bits
} FloatEncoding;

FloatEncoding float_encoding(const Type *type);

// Converts the bits of a double into two zeroed words. Returns false if bits would be lost.
bool convert_double(uint64_t bits, FloatEncoding format, uint64_t *words);

#endif
