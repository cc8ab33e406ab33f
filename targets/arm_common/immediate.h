// The constants that one floating-point or NEON instruction can make. ARM and AArch64 encode them
// alike, in eight bits.
#ifndef ISELC_ARM_COMMON_IMMEDIATE_H
#define ISELC_ARM_COMMON_IMMEDIATE_H

#include "emit/printer.h"

// The low `width` bits, repeated to fill a word.
static inline uint64_t replicate(uint64_t value, unsigned width) {
    return (value & low_mask(width)) * (UINT64_MAX / low_mask(width));
}

// ---- Floats ----

// Eight bits that stand for the float of this width, or -1 if there are none. From the top, they
// are its sign, its exponent plus 3 in three bits, and the first four bits of its fraction.
int float_immediate_code(int64_t bits, unsigned width);

// The float that such a code stands for is a whole number of 128ths.
static inline int64_t float_code_in_128ths(int64_t code) {
    int64_t size = (16 + (code & 15)) << (code >> 4 & 7);
    return code & 0x80 ? -size : size;
}

// These print '#' and a decimal number. The operand is a code, or a number of 128ths.
OperandPrinter print_float_immediate, print_128ths;

// ---- Vectors, which repeat a word of 64 bits ----

// Whether each byte is all zeros or all ones.
static inline bool is_byte_mask(uint64_t word) {
    return word == (word & replicate(1, 8)) * UINT8_MAX;
}

// A vector each of whose lanes is one byte, shifted left, or the inverse of that.
typedef struct ShiftedByte {
    uint8_t lane_width; // 8, 16 or 32; 0 if the vector has no such form
    uint8_t byte, shift;
    bool shifts_in_ones, is_inverted;
} ShiftedByte;

// The form with the narrowest lanes, and without inversion if there is a choice.
ShiftedByte as_shifted_byte(uint64_t word);

#endif
