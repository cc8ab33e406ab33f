// Tables of names.
#include "read/names.h"

#include "ir/type.h"

enum { SMALLEST_HASH_TABLE = 32, SMALLEST_DENSE_ARRAY = 64 };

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

// The slot that holds the name, or the empty one where it belongs.
static inline NameSlot *find_slot(const NameTable *table, Name name) {
    uint32_t index = (uint32_t)((uint64_t)(name.key * 0x9e3779b1U) * table->capacity >> 32);
    for (;; index = (index + 1) & (table->capacity - 1)) {
        NameSlot *slot = &table->slots[index];
        if (!slot->is_used ||
            (slot->name.key == name.key && text_equal((Text){slot->name.bytes, slot->name.length},
                                                      (Text){name.bytes, name.length})))
            return slot;
    }
}

uint32_t name_table_find_hashed(const NameTable *table, Name name) {
    return table->count ? find_slot(table, name)->meaning : 0;
}

static void grow_slots(NameTable *table) {
    NameSlot *old = table->slots;
    uint32_t old_capacity = table->capacity;
    table->capacity = MAX(old_capacity * 4, SMALLEST_HASH_TABLE);
    table->slots = arena_zeroed(table->arena, NameSlot, table->capacity);
    for (uint32_t i = 0; i < old_capacity; i++)
        if (old[i].is_used)
            *find_slot(table, old[i].name) = old[i];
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
    if (table->count >= table->capacity / 8 * 5)
        grow_slots(table);
    NameSlot *slot = find_slot(table, name);
    table->count += !slot->is_used;
    slot->name = name;
    slot->is_used = true;
    return &slot->meaning;
}
