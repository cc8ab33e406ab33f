// A growing run of output bytes.
#ifndef ISELC_SUPPORT_BUFFER_H
#define ISELC_SUPPORT_BUFFER_H

#include "support/text.h"

// `(Buffer){.arena = arena}` is an empty buffer.
typedef struct Buffer {
    char *bytes;
    size_t length, capacity;
    Arena *arena;
} Buffer;

void buffer_grow(Buffer *buffer, size_t extra);

// Returns where the next `extra` bytes go. The caller adds what it writes to `length`. It is
// quicker to do that before writing the bytes: a store through a char pointer may alias anything,
// so after one the C compiler must load every field again.
static inline char *buffer_reserve(Buffer *buffer, size_t extra) {
    if (UNLIKELY(buffer->capacity - buffer->length <= extra))
        buffer_grow(buffer, extra);
    return buffer->bytes + buffer->length;
}

static inline void buffer_bytes(Buffer *buffer, const char *bytes, size_t length) {
    char *at = buffer_reserve(buffer, length);
    buffer->length += length;
    memcpy(at, bytes, length);
}

static inline void buffer_char(Buffer *buffer, char byte) {
    char *at = buffer_reserve(buffer, 1);
    buffer->length++;
    *at = byte;
}

static inline void buffer_string(Buffer *buffer, const char *string) {
    buffer_bytes(buffer, string, strlen(string));
}

static inline void buffer_text(Buffer *buffer, Text text) {
    if (text.length)
        buffer_bytes(buffer, text.bytes, text.length);
}

static inline Text buffer_contents(const Buffer *buffer) {
    return (Text){buffer->bytes, (uint32_t)buffer->length};
}

// The contents as a terminated string, valid until the buffer next changes.
static inline const char *buffer_terminated(Buffer *buffer) {
    *buffer_reserve(buffer, 1) = '\0';
    return buffer->bytes;
}

void buffer_unsigned(Buffer *buffer, uint64_t value);

static inline void buffer_signed(Buffer *buffer, int64_t value) {
    if (value < 0)
        buffer_char(buffer, '-');
    buffer_unsigned(buffer, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

// With a leading "0x".
void buffer_hex(Buffer *buffer, uint64_t value);
// Appends the text in double quotes, with a backslash before each quote or backslash in it.
void buffer_quoted(Buffer *buffer, Text text);
// Slow: for dumps and messages, not for assembly.
void buffer_format(Buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
