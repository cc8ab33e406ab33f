// Tables of names.
#include "read/text/names.h"

#include "ir/type.h"
#include "support/spelling.h"

enum { SMALLEST_HASH_TABLE = 128, SMALLEST_DENSE_ARRAY = 64 };

Text name_text(Name name, Arena *arena) {
    if (name.bytes)
        return (Text){name.bytes, name.length};
    Buffer digits = {.arena = arena};
    buffer_unsigned(&digits, name.key);
    return buffer_contents(&digits);
}

const char *name_spelling(char sigil, Name name, Arena *arena) {
    Buffer out = {.arena = arena};
    name_print(&out, sigil, name_text(name, arena));
    return buffer_terminated(&out);
}

const char *name_table_suggest(const NameTable *table, char sigil, Name name, const char *otherwise,
                               Arena *arena) {
    Guess guess = guess_start((Text){name.bytes, name.length});
    array_for_each (entry, &table->entries)
        guess_consider(&guess, (Text){entry->name.bytes, entry->name.length});
    if (!guess.nearest.length)
        return otherwise;
    Buffer out = {.arena = arena};
    buffer_string(&out, "; did you mean ");
    name_print(&out, sigil, guess.nearest);
    buffer_char(&out, '?');
    return buffer_terminated(&out);
}

// Compares two names whose keys are already known to be equal. Short ones are compared as one word.
static inline bool same_name(Name a, Name b) {
    if (a.length != b.length)
        return false;
    if (a.length > 8)
        return memcmp(a.bytes, b.bytes, a.length) == 0;
    return !a.length || !((word_load(a.bytes) ^ word_load(b.bytes)) & low_mask(8 * a.length));
}

static inline uint32_t first_slot(const NameTable *table, uint32_t key) {
    return (uint32_t)((uint64_t)(uint32_t)(key * 0x9e3779b1U) * table->capacity >> 32);
}

// The slot that holds the name, or the empty one where it belongs.
static ALWAYS_INLINE NameSlot *find_slot(const NameTable *table, Name name) {
    for (uint32_t i = first_slot(table, name.key);; i = (i + 1) & (table->capacity - 1)) {
        NameSlot *slot = &table->slots[i];
        if (!slot->entry ||
            (slot->key == name.key && same_name(table->entries.items[slot->entry - 1].name, name)))
            return slot;
    }
}

uint32_t name_table_find_hashed(const NameTable *table, Name name) {
    uint32_t entry = table->capacity ? find_slot(table, name)->entry : 0;
    return entry ? table->entries.items[entry - 1].meaning : 0;
}

// At most half the slots are ever used. The entries grow in step with them.
static void grow_slots(NameTable *table) {
    table->capacity = MAX(table->capacity * 4, SMALLEST_HASH_TABLE);
    table->slots = arena_zeroed(table->arena, NameSlot, table->capacity);
    array_reserve(table->arena, &table->entries, table->capacity / 2 - table->entries.count);
    for (uint32_t entry = 0; entry < table->entries.count; entry++) {
        uint32_t key = table->entries.items[entry].name.key;
        uint32_t i = first_slot(table, key);
        while (table->slots[i].entry)
            i = (i + 1) & (table->capacity - 1);
        table->slots[i] = (NameSlot){key, entry + 1};
    }
}

static void grow_dense(NameTable *table, uint32_t number) {
    uint64_t wanted = MAX(2 * (uint64_t)number, SMALLEST_DENSE_ARRAY);
    uint32_t capacity = (uint32_t)MIN(wanted, table->dense_limit);
    uint32_t *dense = arena_zeroed(table->arena, uint32_t, capacity);
    if (table->dense_capacity)
        memcpy(dense, table->dense, table->dense_capacity * sizeof(uint32_t));
    table->dense = dense;
    table->dense_capacity = capacity;
}

uint32_t *name_table_add(NameTable *table, Name name) {
    if (!name.bytes && name.key < table->dense_limit) {
        grow_dense(table, name.key);
        return &table->dense[name.key];
    }
    if (table->entries.count == table->capacity / 2)
        grow_slots(table);
    NameSlot *slot = find_slot(table, name);
    if (!slot->entry) {
        table->entries.items[table->entries.count++] = (NameEntry){name, 0};
        *slot = (NameSlot){name.key, table->entries.count};
    }
    return &table->entries.items[slot->entry - 1].meaning;
}
