// Numbers as bytes: little-endian, and in LEB128, which has seven bits in each byte and the top bit
// set in all but the last.
#ifndef ISELC_SUPPORT_LEB128_H
#define ISELC_SUPPORT_LEB128_H

#include "support/buffer.h"

// `size` is at most 8.
static inline void buffer_little_endian(Buffer *buffer, uint64_t number, unsigned size) {
    char *at = buffer_reserve(buffer, sizeof number);
    buffer->length += size;
    memcpy(at, &number, sizeof number);
}

static inline void buffer_unsigned_leb128(Buffer *buffer, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        buffer_char(buffer, (char)(number | 0x80));
    buffer_char(buffer, (char)number);
}

static inline void buffer_signed_leb128(Buffer *buffer, int64_t number) {
    for (; !fits_signed(number, 7); number >>= 7)
        buffer_char(buffer, (char)(number | 0x80));
    buffer_char(buffer, (char)(number & 0x7f));
}

// An opcode with one unsigned operand, as DWARF's programs for lines and for frames have.
static inline void buffer_operation(Buffer *buffer, uint8_t opcode, uint64_t operand) {
    buffer_char(buffer, (char)opcode);
    buffer_unsigned_leb128(buffer, operand);
}

static inline unsigned unsigned_leb128_size(uint64_t number) {
    return floor_log2(number | 1) / 7 + 1;
}

// In exactly `size` bytes, which may be more than it needs.
static inline void store_padded_leb128(char *at, uint64_t number, unsigned size) {
    for (; --size; number >>= 7)
        *at++ = (char)(number | 0x80);
    *at = (char)number;
}

#endif
