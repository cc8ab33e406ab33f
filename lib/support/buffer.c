// Growing a buffer, and printing numbers into it.
#include "support/buffer.h"

#include <stdarg.h>
#include <stdio.h>

enum { SMALLEST_BUFFER = 64 };

void buffer_grow(Buffer *buffer, size_t extra) {
    buffer->capacity = MAX(buffer->capacity * 2, buffer->length + extra + SMALLEST_BUFFER);
    char *grown = arena_allocate(buffer->arena, buffer->capacity);
    buffer->bytes = buffer->length ? memcpy(grown, buffer->bytes, buffer->length) : grown;
}

void buffer_unsigned(Buffer *buffer, uint64_t value) {
    enum { WORD_OF_DIGITS = 100000000 };
    unsigned least_length = 1;
    if (UNLIKELY(value >= WORD_OF_DIGITS)) {
        buffer_unsigned(buffer, value / WORD_OF_DIGITS);
        value %= WORD_OF_DIGITS;
        least_length = sizeof(uint64_t);
    }
    uint64_t digits = 0; // the first is the lowest byte
    unsigned length = 0;
    for (uint32_t rest = (uint32_t)value; rest || length < least_length; rest /= 10, length++)
        digits = digits << 8 | ('0' + rest % 10);
    memcpy(buffer_reserve(buffer, sizeof digits), &digits, sizeof digits);
    buffer->length += length;
}

void buffer_signed(Buffer *buffer, int64_t value) {
    if (value < 0)
        buffer_char(buffer, '-');
    buffer_unsigned(buffer, value < 0 ? -(uint64_t)value : (uint64_t)value);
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
