// Names, strings and labels in GNU assembly.
#include "object/gnu_syntax.h"

#include <ctype.h>

#include "support/chunk.h"

// Marks each byte that is not a letter, a digit, '_', '.' or '$'.
static inline TextChunkMask is_odd_in_name(TextChunk bytes) {
    return ~(((TextChunk)(bytes - '0') <= 9) | ((TextChunk)((bytes | 0x20) - 'a') <= 'z' - 'a') |
             (bytes == '_') | (bytes == '.') | (bytes == '$'));
}

bool is_plain_name(Text name) {
    if (!name.length || isdigit((unsigned char)name.bytes[0]) || name.bytes[0] == '$')
        return false;
    if (name.length < CHUNK_SIZE) {
        TextChunk whole = {0};
        memcpy(&whole, name.bytes, name.length);
        return !(chunk_bits(is_odd_in_name(whole)) & low_mask(name.length));
    }
    const char *last = name.bytes + name.length - CHUNK_SIZE;
    TextChunkMask odd = is_odd_in_name(chunk_load(last));
    for (const char *at = name.bytes; at < last; at += CHUNK_SIZE)
        odd |= is_odd_in_name(chunk_load(at));
    return !chunk_any(odd);
}

bool resembles_own_label(Text rest) {
    return rest.length >= 2 && isdigit((unsigned char)rest.bytes[1]);
}

bool is_writable_name(Text name) {
    if (text_starts_with(name, ".L"))
        if (resembles_own_label((Text){name.bytes + 2, name.length - 2}))
            return false;
    return name.length && text_index_in(name, ". .text .data .bss", ' ') < 0 &&
           !memchr(name.bytes, '\n', name.length) && !memchr(name.bytes, '\0', name.length);
}

// Most strings need no escape, so sixteen bytes are copied at a time until one does.
void print_escaped(Buffer *out, Text bytes) {
    char *start = buffer_reserve(out, (size_t)bytes.length * 4), *next = start;
    uint32_t i = 0;
    for (; bytes.length - i >= CHUNK_SIZE; i += CHUNK_SIZE, next += CHUNK_SIZE) {
        TextChunk chunk = chunk_load(bytes.bytes + i);
        if (chunk_any(((TextChunk)(chunk - ' ') > '~' - ' ') | (chunk == '"') | (chunk == '\\')))
            break;
        memcpy(next, &chunk, CHUNK_SIZE);
    }
    for (; i < bytes.length; i++) {
        unsigned char byte = (unsigned char)bytes.bytes[i];
        if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
            *next++ = (char)byte;
            continue;
        }
        *next++ = '\\';
        *next++ = (char)('0' + (byte >> 6));
        *next++ = (char)('0' + ((byte >> 3) & 7));
        *next++ = (char)('0' + (byte & 7));
    }
    out->length += (size_t)(next - start);
}

void print_string(Buffer *out, Text bytes) {
    buffer_char(out, '"');
    print_escaped(out, bytes);
    buffer_char(out, '"');
}

void print_label(Buffer *out, Label label) {
    if (label.tag) {
        buffer_bytes(out, (const char[]){'.', 'L', label.tag}, 3);
        if (label.kind == LABEL_OF_FUNCTION) {
            buffer_unsigned(out, label.function);
            buffer_char(out, '_');
        }
        buffer_unsigned(out, label.number);
    } else if (label.kind == LABEL_NAMED) {
        buffer_text(out, label_name(label));
    } else if (label.kind == LABEL_ODDLY_NAMED) {
        buffer_quoted(out, label_name(label)); // unlike a string, a name has no octal escapes
    } else if (label.kind == LABEL_HERE) {
        buffer_char(out, '.');
    }
}

Text spell_label(Arena *arena, Label label) {
    Buffer name = {.arena = arena};
    print_label(&name, label);
    return buffer_contents(&name);
}

void print_offset(Buffer *out, int64_t offset) {
    if (offset > 0)
        buffer_char(out, '+');
    if (offset)
        buffer_signed(out, offset);
}
