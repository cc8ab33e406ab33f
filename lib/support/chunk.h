// Sixteen bytes of text examined at once, with the compiler's portable vectors. Comparing a
// TextChunk gives a TextChunkMask, in which each byte is all ones or all zeros.
#ifndef ISELC_SUPPORT_CHUNK_H
#define ISELC_SUPPORT_CHUNK_H

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "support/bits.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a word's low byte must come first");

enum { CHUNK_SIZE = 16 };

typedef uint8_t TextChunk __attribute__((vector_size(CHUNK_SIZE)));
typedef int8_t TextChunkMask __attribute__((vector_size(CHUNK_SIZE)));
typedef uint64_t TextChunkWords __attribute__((vector_size(CHUNK_SIZE)));

static inline TextChunk chunk_load(const char *bytes) {
    TextChunk chunk;
    memcpy(&chunk, bytes, sizeof chunk);
    return chunk;
}

static inline uint64_t word_load(const char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

// Starts to bring a few cache lines in, from the first of these bytes on.
static inline void prefetch_bytes(const void *bytes, size_t size) {
    enum { LINE = 64, MOST_LINES = 4 };
    for (size_t line = 0; line < MOST_LINES; line++)
        __builtin_prefetch((const char *)bytes + MIN(line * LINE, size));
}

// Bit k of the result is byte k of the mask.
static inline unsigned chunk_bits(TextChunkMask mask) {
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)mask);
#else
    const uint64_t gather = UINT64_C(0x0101010101010101); // sums the bytes into the top one
    TextChunkWords words = (TextChunkWords)mask & UINT64_C(0x8040201008040201);
    return (unsigned)(words[0] * gather >> 56 | words[1] * gather >> 56 << 8);
#endif
}

static inline bool chunk_any(TextChunkMask mask) {
    return chunk_bits(mask) != 0;
}

// The position of the first byte that is set. There must be one.
static inline unsigned chunk_first(TextChunkMask mask) {
    return (unsigned)__builtin_ctz(chunk_bits(mask));
}

#endif
