// The slow path of growable arrays.
#include "support/array.h"

enum { SMALLEST_CAPACITY = 8 };

void *array_grow(Arena *arena, const void *items, uint32_t count, uint32_t *capacity, size_t wanted,
                 size_t item_size) {
    if (wanted > UINT32_MAX / 2 || (uint64_t)wanted * item_size > SIZE_MAX / 2)
        fail_at(arena->failure, NO_LOCATION, "out of memory");
    size_t doubled = MAX((size_t)*capacity * 2, SMALLEST_CAPACITY);
    *capacity = (uint32_t)MAX(wanted, doubled);
    void *grown = arena_allocate(arena, *capacity * item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}
