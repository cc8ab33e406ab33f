// Growing a buffer, and printing numbers into it.
#include "support/buffer.h"

#include <stdarg.h>
#include <stdio.h>

enum { SMALLEST_BUFFER = 64, FIVE_DIGITS = 10000 };

void buffer_grow(Buffer *buffer, size_t extra) {
    buffer->capacity = MAX(buffer->capacity * 2, buffer->length + extra + SMALLEST_BUFFER);
    char *grown = arena_allocate(buffer->arena, buffer->capacity);
    buffer->bytes = buffer->length ? memcpy(grown, buffer->bytes, buffer->length) : grown;
}

// The four decimal digits of a number below 10000, one in each byte, with the first in the lowest.
// Printing numbers is much of the cost of writing assembly, so this has no loop and no division. `*
// 5243 >> 19` divides by 100, and `* 103 >> 10` divides both 16-bit halves by 10 at once.
static inline uint32_t four_digits(uint32_t value) {
    uint32_t hundreds = value * 5243 >> 19;
    uint32_t twos = hundreds | (value - hundreds * 100) << 16;
    uint32_t tens = twos * 103 >> 10 & 0x000f000fU;
    return tens | (twos - tens * 10) << 8;
}

// Appends the result of four_digits as ASCII, without its first `skipped` digits. It stores four
// bytes regardless, so there must be room for four.
static inline void add_digits(Buffer *buffer, uint32_t digits, unsigned skipped) {
    char *at = buffer->bytes + buffer->length;
    digits = (digits | 0x30303030U) >> 8 * skipped;
    buffer->length += sizeof digits - skipped;
    memcpy(at, &digits, sizeof digits);
}

// Appends a number below 10000. Its leading zeros are the low bytes that are zero; the added bit
// keeps the last digit even if that is zero too.
static inline void add_short_number(Buffer *buffer, uint32_t value) {
    uint32_t digits = four_digits(value);
    add_digits(buffer, digits, trailing_zeros(digits | 1U << 24) / 8);
}

static NEVER_INLINE void add_any_number(Buffer *buffer, uint64_t value) {
    buffer_reserve(buffer, sizeof "18446744073709551615");
    if (value < FIVE_DIGITS) {
        add_short_number(buffer, (uint32_t)value);
        return;
    }
    buffer_unsigned(buffer, value / FIVE_DIGITS);
    add_digits(buffer, four_digits((uint32_t)(value % FIVE_DIGITS)), 0);
}

void buffer_unsigned(Buffer *buffer, uint64_t value) {
    if (LIKELY(value < FIVE_DIGITS && buffer->capacity - buffer->length > sizeof(uint32_t)))
        add_short_number(buffer, (uint32_t)value);
    else
        add_any_number(buffer, value);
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
