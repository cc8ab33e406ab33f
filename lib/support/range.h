// Sets of numbered points in a function. A range, such as where a value is live, is a sparse bit
// set: a sorted list of the 64-bit words that are not zero. What a register holds is a dense bit
// set. So testing a range against a register takes one `and` for every 64 points.
#ifndef ISELC_SUPPORT_RANGE_H
#define ISELC_SUPPORT_RANGE_H

#include "support/array.h"

typedef uint32_t Point;

// One word of a sparse set.
typedef struct RangeChunk {
    uint64_t mask; // never 0
    uint32_t word; // bit n of the mask stands for the point 64 * word + n
} RangeChunk;

// The chunks are sorted by word. A capacity of 0 means that they may be shared with another range,
// and must be copied before they are changed.
typedef ARRAY(RangeChunk) Range;

static inline uint64_t point_bit(Point point) {
    return UINT64_C(1) << point % 64;
}

// Masks of the points at or after, and at or before, a point in its own word.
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
        array_push(arena, range, (RangeChunk){mask, word});
}

Range range_of_span(Arena *arena, Point first, Point last);
bool range_contains(const Range *range, Point point);
bool ranges_overlap(const Range *a, const Range *b);
// This takes time in proportion to the size of `small`, so pass the smaller range there.
void range_unite(Arena *arena, Range *large, const Range *small);
// The range must contain the point.
void range_remove(Range *range, Point point);
// How many points it has.
uint32_t range_size(const Range *range);

// Dense sets have a bit for each point of the function. `first` and `last` are both included, and
// `first` must not be the greater.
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
