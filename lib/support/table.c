// A hash table with open addressing.
#include "support/table.h"

#include "support/chunk.h"

enum { SMALLEST_TABLE = 32 };

static uint32_t hash_key(Text key) {
    uint64_t hash = key.length;
    uint32_t done = 0;
    for (; key.length - done >= sizeof hash; done += sizeof hash)
        hash = hash_word(hash, word_load(key.bytes + done));
    uint64_t rest = done ? word_load(key.bytes + key.length - sizeof rest) : 0;
    for (uint32_t i = 0; !done && i < key.length; i++)
        rest = rest << 8 | (uint8_t)key.bytes[i];
    return (uint32_t)(hash_word(hash_word(hash, rest), 0) >> 32);
}

// The slot that has the key, or else the empty one where it belongs.
static TableSlot *find_slot(const Table *table, Text key, uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        TableSlot *slot = &table->slots[at & (table->capacity - 1)];
        if (!slot->number ||
            (slot->hash == hash && text_equal(table->keys.items[slot->number - 1], key)))
            return slot;
    }
}

static void grow(Table *table) {
    const TableSlot *old = table->slots, *end = old + table->capacity;
    table->capacity = MAX(4 * table->capacity, SMALLEST_TABLE);
    table->slots = arena_zeroed(table->arena, TableSlot, table->capacity);
    for (; old != end; old++)
        if (old->number)
            *find_slot(table, table->keys.items[old->number - 1], old->hash) = *old;
}

uint32_t table_find(const Table *table, Text key) {
    uint32_t number = table->capacity ? find_slot(table, key, hash_key(key))->number : 0;
    return number ? number - 1 : NOT_IN_TABLE;
}

uint32_t table_add(Table *table, Text key) {
    if (2 * table->keys.count >= table->capacity)
        grow(table);
    uint32_t hash = hash_key(key);
    TableSlot *slot = find_slot(table, key, hash);
    if (!slot->number) {
        key.bytes = arena_duplicate(table->arena, key.bytes, key.length);
        array_push(table->arena, &table->keys, key);
        *slot = (TableSlot){hash, table->keys.count};
    }
    return slot->number - 1;
}
