// Growing a buffer, and printing numbers into it.
#include "support/buffer.h"

#include <stdarg.h>
#include <stdio.h>

enum { SMALLEST_BUFFER = 64, WORD_OF_DIGITS = 100000000 };

void buffer_grow(Buffer *buffer, size_t extra) {
    buffer->capacity = MAX(buffer->capacity * 2, buffer->length + extra + SMALLEST_BUFFER);
    char *grown = arena_allocate(buffer->arena, buffer->capacity);
    buffer->bytes = buffer->length ? memcpy(grown, buffer->bytes, buffer->length) : grown;
}

// The eight digits of the number, the first in the lowest byte. Each step divides every lane at
// once.
static inline uint64_t eight_digits(uint64_t value) {
    uint64_t fours = value / 10000 | value % 10000 << 32;
    uint64_t hundreds = fours * 10486 >> 20 & UINT64_C(0x0000007f0000007f);
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = twos * 103 >> 10 & UINT64_C(0x000f000f000f000f);
    return tens | (twos - tens * 10) << 8;
}

// Leaves out the first `skipped` of the digits.
static inline void buffer_digits(Buffer *buffer, uint64_t digits, unsigned skipped) {
    char *at = buffer_reserve(buffer, sizeof digits);
    digits = (digits | UINT64_C(0x3030303030303030)) >> 8 * skipped;
    buffer->length += sizeof digits - skipped;
    memcpy(at, &digits, sizeof digits);
}

static NEVER_INLINE void buffer_long_number(Buffer *buffer, uint64_t value) {
    buffer_unsigned(buffer, value / WORD_OF_DIGITS);
    buffer_digits(buffer, eight_digits(value % WORD_OF_DIGITS), 0);
}

void buffer_unsigned(Buffer *buffer, uint64_t value) {
    if (UNLIKELY(value >= WORD_OF_DIGITS)) {
        buffer_long_number(buffer, value);
        return;
    }
    uint64_t digits = eight_digits(value);
    buffer_digits(buffer, digits, trailing_zeros(digits | UINT64_C(1) << 56) / 8);
}

void buffer_hex(Buffer *buffer, uint64_t value) {
    buffer_string(buffer, "0x");
    for (int shift = (int)(floor_log2(value | 1) & ~3U); shift >= 0; shift -= 4)
        buffer_char(buffer, "0123456789abcdef"[(value >> shift) & 15]);
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf(buffer_reserve(buffer, length + 1), length + 1, format, arguments);
    va_end(arguments);
    buffer->length += length;
}

void buffer_quoted(Buffer *buffer, Text text) {
    buffer_char(buffer, '"');
    for (uint32_t i = 0; i < text.length; i++) {
        if (text.bytes[i] == '"' || text.bytes[i] == '\\')
            buffer_char(buffer, '\\');
        buffer_char(buffer, text.bytes[i]);
    }
    buffer_char(buffer, '"');
}
