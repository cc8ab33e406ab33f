// Sixteen bytes of text examined at once, with the compiler's portable vectors. Comparing a Chunk
// gives a ChunkMask, in which each byte is all ones or all zeros.
#ifndef ISELC_SUPPORT_CHUNK_H
#define ISELC_SUPPORT_CHUNK_H

#include <string.h>

#include "support/bits.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a word's low byte must come first");

enum { CHUNK_SIZE = 16 };

typedef uint8_t Chunk __attribute__((vector_size(CHUNK_SIZE)));
typedef int8_t ChunkMask __attribute__((vector_size(CHUNK_SIZE)));
typedef uint64_t ChunkWords __attribute__((vector_size(CHUNK_SIZE)));

static inline Chunk chunk_load(const char *bytes) {
    Chunk chunk;
    memcpy(&chunk, bytes, sizeof chunk);
    return chunk;
}

static inline uint64_t word_load(const char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline bool chunk_any(ChunkMask mask) {
    ChunkWords words = (ChunkWords)mask;
    return (words[0] | words[1]) != 0;
}

// The position of the first byte that is set. There must be one.
static inline unsigned chunk_first(ChunkMask mask) {
    ChunkWords words = (ChunkWords)mask;
    unsigned skipped = words[0] ? 0 : 8;
    return skipped + (unsigned)__builtin_ctzll(words[0] ? words[0] : words[1]) / 8;
}

#endif
