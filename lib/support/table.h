// An interning table: it numbers strings of bytes from 0, in the order in which they are first
// added.
#ifndef ISELC_SUPPORT_TABLE_H
#define ISELC_SUPPORT_TABLE_H

#include "support/array.h"
#include "support/text.h"

#define NOT_IN_TABLE UINT32_MAX

typedef struct TableSlot {
    uint32_t hash;
    uint32_t number; // plus 1, or 0 if the slot is empty
} TableSlot;

// `(Table){.arena = arena}` is empty.
typedef struct Table {
    Arena *arena;
    ARRAY(Text) keys;
    TableSlot *slots;
    uint32_t capacity;
} Table;

// The key's number, or NOT_IN_TABLE.
uint32_t table_find(const Table *table, Text key);
// The key's number. A key that is new is copied, and gets the next number.
uint32_t table_add(Table *table, Text key);

// The bytes of an object as a key. The object must have no padding.
#define KEY_OF(object) ((Text){(const char *)&(object), sizeof(object)})

#endif
