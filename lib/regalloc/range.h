// Sets of points in a function, as sparse bit sets. Two overlap if some word has a bit in common,
// so comparing a range with all that a register holds takes one `and` for every 32 instructions.
#ifndef ISELC_REGALLOC_RANGE_H
#define ISELC_REGALLOC_RANGE_H

#include "support/array.h"

typedef uint32_t Point;

typedef struct Chunk {
    uint64_t mask; // never 0
    uint32_t word; // it holds the points from 64 * word on
} Chunk;

// In the order of their words. With a capacity of 0, the chunks may be shared with another range.
typedef ARRAY(Chunk) Range;

static inline uint64_t point_bit(Point point) {
    return UINT64_C(1) << point % 64;
}

// Within the point's own word.
static inline uint64_t points_from(Point first) {
    return UINT64_MAX << first % 64;
}

static inline uint64_t points_up_to(Point last) {
    return UINT64_MAX >> (63 - last % 64);
}

// The points from `first` to `last`, both included, that lie in the word.
static inline uint64_t span_mask(uint32_t word, Point first, Point last) {
    return (word == first / 64 ? points_from(first) : UINT64_MAX) &
           (word == last / 64 ? points_up_to(last) : UINT64_MAX);
}

static inline Point range_first(const Range *range) {
    return range->items[0].word * 64 + trailing_zeros(range->items[0].mask);
}

static inline Point range_last(const Range *range) {
    return array_last(range).word * 64 + floor_log2(array_last(range).mask);
}

// Adds points that come no earlier than the range's last word.
static inline void range_append(Arena *arena, Range *range, uint32_t word, uint64_t mask) {
    if (range->count && array_last(range).word == word)
        array_last(range).mask |= mask;
    else if (mask)
        array_push(arena, range, (Chunk){mask, word});
}

Range range_of_span(Arena *arena, Point first, Point last);
// The index of the first chunk whose word is not less.
uint32_t range_find(const Range *range, uint32_t word);
bool range_contains(const Range *range, Point point);
// Quickest if the second is the smaller.
bool ranges_overlap(const Range *large, const Range *small);
void range_unite(Arena *arena, Range *large, const Range *small);
void range_remove(Range *range, Point point);
uint32_t range_size(const Range *range);

// Dense sets, a bit for each point of the function. No span is empty.
static inline void points_add(uint64_t *points, Point first, Point last) {
    uint64_t mask = points_from(first);
    for (size_t word = first / 64; word < last / 64; mask = UINT64_MAX)
        points[word++] |= mask;
    points[last / 64] |= mask & points_up_to(last);
}

static inline void points_remove(uint64_t *points, Point first, Point last) {
    uint64_t mask = points_from(first);
    for (size_t word = first / 64; word < last / 64; mask = UINT64_MAX)
        points[word++] &= ~mask;
    points[last / 64] &= ~(mask & points_up_to(last));
}

static inline bool points_any(const uint64_t *points, Point first, Point last) {
    size_t word = first / 64;
    uint64_t found = points[word] & points_from(first);
    for (; word < last / 64; found = points[++word])
        if (found)
            return true;
    return found & points_up_to(last);
}

#endif
