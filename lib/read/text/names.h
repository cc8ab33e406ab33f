// The names of the text, such as %x, %5, @f, !7 and #0, and tables that give them a meaning.
#ifndef ISELC_READ_TEXT_NAMES_H
#define ISELC_READ_TEXT_NAMES_H

#include "support/array.h"
#include "support/chunk.h"
#include "support/text.h"

// Without its sigil. A numbered name has no bytes.
typedef struct Name {
    const char *bytes;
    uint32_t length;
    uint32_t key; // the number, or a hash of the bytes
} Name;

typedef struct NameUse {
    Name name;
    Location location;
} NameUse;

typedef struct NameEntry {
    Name name;
    uint32_t meaning;
} NameEntry;

// Small, so that the table of a large module stays in the cache.
typedef struct NameSlot {
    uint32_t key;
    uint32_t entry; // its index plus 1, or 0 if the slot is empty
} NameSlot;

// Maps names to nonzero meanings. Numbers below `dense_limit` index an array; the limit follows the
// size of the input, so that a huge number costs no more than a word does.
typedef struct NameTable {
    uint32_t *dense;
    uint32_t dense_capacity, dense_limit;
    NameSlot *slots; // open addressing; the capacity is a power of two
    uint32_t capacity;
    ARRAY(NameEntry) entries;
    Arena *arena;
} NameTable;

static inline NameTable name_table(uint32_t dense_limit, Arena *arena) {
    return (NameTable){.dense_limit = dense_limit, .arena = arena};
}

static inline Name name_from_number(uint32_t number) {
    return (Name){NULL, 0, number};
}

// Hashes the text a word at a time, so the eight bytes after its end must be readable.
static inline Name name_from_text(Text text) {
    uint64_t hash = 0;
    uint32_t done = 0;
    // Mangled names are long. Each word is multiplied on its own, so the multiplications can
    // overlap.
    for (; text.length - done >= 8; done += 8)
        hash = (hash << 23 | hash >> 41) + hash_word(0, word_load(text.bytes + done));
    hash = hash_word(hash, word_load(text.bytes + done) & low_mask(8 * (text.length - done)));
    return (Name){text.bytes, text.length, (uint32_t)(hash >> 32)};
}

// The digits, for a numbered name.
Text name_text(Name name, Arena *arena);
// For a message.
const char *name_spelling(char sigil, Name name, Arena *arena);

// The end of a message: "; did you mean ...?" with the table's nearest name, or else `otherwise`.
const char *name_table_suggest(const NameTable *table, char sigil, Name name, const char *otherwise,
                               Arena *arena);

uint32_t name_table_find_hashed(const NameTable *table, Name name);
uint32_t *name_table_add(NameTable *table, Name name);

// 0 if the name has no meaning.
static inline uint32_t name_table_find(const NameTable *table, Name name) {
    if (LIKELY(!name.bytes && name.key < table->dense_capacity))
        return table->dense[name.key];
    return name_table_find_hashed(table, name);
}

// Where the name's meaning is kept, until the next name is added.
static inline uint32_t *name_table_entry(NameTable *table, Name name) {
    if (!name.bytes && name.key < table->dense_capacity)
        return &table->dense[name.key];
    return name_table_add(table, name);
}

#endif
