// A radix sort, a byte at a time. Blocks, edges and live ranges are sorted for every function, and
// qsort's call for each comparison would show in the profile.
#include "support/sort.h"

enum { SHORTEST_RADIX_SORT = 48, DIGITS = 256 };

static void sort_by_insertion(SortItem *items, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        SortItem item = items[i];
        uint32_t at = i;
        for (; at > 0 && sort_key(items[at - 1]) > sort_key(item); at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

// One stable counting sort, by the byte of each item that starts at bit `shift`.
static void sort_by_digit(const SortItem *from, SortItem *to, uint32_t count, unsigned shift) {
    uint32_t starts[DIGITS] = {0};
    for (uint32_t i = 0; i < count; i++)
        starts[from[i] >> shift & (DIGITS - 1)]++;
    for (uint32_t digit = 0, total = 0; digit < DIGITS; digit++) {
        total += starts[digit];
        starts[digit] = total - starts[digit];
    }
    for (uint32_t i = 0; i < count; i++)
        to[starts[from[i] >> shift & (DIGITS - 1)]++] = from[i];
}

// Skips the bytes in which all the keys agree, which for small indices is most of them.
void sort_items(SortItem *items, uint32_t count, Arena *arena) {
    if (count < SHORTEST_RADIX_SORT) {
        sort_by_insertion(items, count);
        return;
    }
    SortItem differences = 0;
    for (uint32_t i = 1; i < count; i++)
        differences |= items[i] ^ items[0];
    SortItem *from = items, *to = arena_new(arena, SortItem, count);
    for (unsigned shift = 32; shift < 64; shift += 8) {
        if (differences >> shift & (DIGITS - 1)) {
            sort_by_digit(from, to, count, shift);
            SWAP(from, to);
        }
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
}
