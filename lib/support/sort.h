// Sorting indices by 32-bit keys. Equal keys keep their order.
#ifndef ISELC_SUPPORT_SORT_H
#define ISELC_SUPPORT_SORT_H

#include "support/arena.h"

typedef uint64_t SortItem;

static inline SortItem sort_item(uint32_t key, uint32_t value) {
    return (uint64_t)key << 32 | value;
}

static inline uint32_t sort_key(SortItem item) {
    return (uint32_t)(item >> 32);
}

static inline uint32_t sort_value(SortItem item) {
    return (uint32_t)item;
}

// A key that sorts floats in ascending order. They must not be negative: the bits of such floats
// are in the same order as their values.
static inline uint32_t float_key(float number) {
    uint32_t key;
    memcpy(&key, &number, sizeof key);
    return key;
}

// The same, but the greatest comes first.
static inline uint32_t descending_float_key(float number) {
    return ~float_key(number);
}

void sort_items(SortItem *items, uint32_t count, Arena *arena);

#endif
