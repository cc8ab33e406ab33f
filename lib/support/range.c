// Operations on sparse sets of points.
#include "support/range.h"

Range range_of_span(Arena *arena, Point first, Point last) {
    uint32_t count = last / 64 - first / 64 + 1;
    RangeChunk *chunks = arena_new(arena, RangeChunk, count);
    for (uint32_t i = 0, word = first / 64; i < count; i++, word++)
        chunks[i] = (RangeChunk){span_mask(word, first, last), word};
    return (Range){chunks, count, 0};
}

// A binary search.
uint32_t range_find(const Range *range, uint32_t word) {
    uint32_t low = 0;
    for (uint32_t left = range->count; left; left /= 2)
        low += branchless_or_zero(range->items[low + left / 2].word < word, (left + 1) / 2);
    return low;
}

static uint64_t mask_of_word(const Range *range, uint32_t word) {
    uint32_t at = range_find(range, word);
    return at < range->count && range->items[at].word == word ? range->items[at].mask : 0;
}

bool range_contains(const Range *range, Point point) {
    return mask_of_word(range, point / 64) & point_bit(point);
}

bool ranges_overlap(const Range *large, const Range *small) {
    array_for_each (chunk, small)
        if (mask_of_word(large, chunk->word) & chunk->mask)
            return true;
    return false;
}

// Counts the words that are new to `large`, makes room for them, and merges the two lists from the
// back. Only the chunks after the first new word have to move.
void range_unite(Arena *arena, Range *large, const Range *small) {
    uint32_t added = 0;
    array_for_each (chunk, small)
        added += mask_of_word(large, chunk->word) == 0;
    if (large->count + added > large->capacity) {
        uint32_t capacity = large->count + added + large->count / 2;
        RangeChunk *chunks = arena_new(arena, RangeChunk, capacity);
        for (uint32_t i = 0; i < large->count; i++)
            chunks[i] = large->items[i];
        *large = (Range){chunks, large->count, capacity};
    }
    uint32_t from = large->count, to = large->count += added;
    for (uint32_t i = small->count; i-- > 0;) {
        RangeChunk chunk = small->items[i];
        if (from == to) { // no new word is left, so the rest are updated in place
            large->items[range_find(&(Range){large->items, to, 0}, chunk.word)].mask |= chunk.mask;
            continue;
        }
        while (from > 0 && large->items[from - 1].word > chunk.word)
            large->items[--to] = large->items[--from];
        if (from > 0 && large->items[from - 1].word == chunk.word)
            chunk.mask |= large->items[--from].mask;
        large->items[--to] = chunk;
    }
}

void range_remove(Range *range, Point point) {
    uint32_t at = range_find(range, point / 64);
    range->items[at].mask &= ~point_bit(point);
    if (range->items[at].mask == 0)
        memmove(&range->items[at], &range->items[at + 1],
                (--range->count - at) * sizeof(RangeChunk));
}

uint32_t range_size(const Range *range) {
    uint32_t size = 0;
    array_for_each (chunk, range)
        size += count_ones(chunk->mask);
    return size;
}
