// Growable arrays in an arena. All zeros is an empty array. Growing moves the items, so hold no
// pointer to one across a push. The macros evaluate the array more than once.
#ifndef ISELC_SUPPORT_ARRAY_H
#define ISELC_SUPPORT_ARRAY_H

#include "support/arena.h"

#define ARRAY(Type)               \
    struct {                      \
        Type *items;              \
        uint32_t count, capacity; \
    }

typedef ARRAY(uint32_t) IndexArray;

void *array_grow(Arena *arena, const void *items, uint32_t count, uint32_t *capacity, size_t wanted,
                 size_t item_size);

// Makes room for `extra` more items.
#define array_reserve(arena, array, extra)                                                   \
    (UNLIKELY((size_t)(array)->count + (extra) > (array)->capacity)                          \
         ? (void)((array)->items =                                                           \
                      array_grow(arena, (array)->items, (array)->count, &(array)->capacity,  \
                                 (size_t)(array)->count + (extra), sizeof(*(array)->items))) \
         : (void)0)

// Appends an uninitialised item and returns its address.
#define array_add(arena, array) (array_reserve(arena, array, 1), &(array)->items[(array)->count++])

#define array_push(arena, array, ...)                        \
    do {                                                     \
        __typeof__(*(array)->items) pushed_ = (__VA_ARGS__); \
        *array_add(arena, array) = pushed_;                  \
    } while (0)

#define array_pop(array) ((array)->items[--(array)->count])
#define array_last(array) ((array)->items[(array)->count - 1])

// Points `item` at each element in turn. The body must not grow the array.
#define array_for_each(item, array)                                                               \
    for (__typeof__(*(array)->items) *item = (array)->items, *item##_end = item + (array)->count; \
         item != item##_end; item++)

// Some neighbouring items of an array.
typedef struct Span {
    uint32_t first, end;
} Span;

#endif
