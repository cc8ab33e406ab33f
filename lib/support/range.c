// Operations on sparse sets of points.
#include "support/range.h"

Range range_of_span(Arena *arena, Point first, Point last) {
    uint32_t count = last / 64 - first / 64 + 1;
    RangeChunk *chunks = arena_new(arena, RangeChunk, count);
    for (uint32_t i = 0, word = first / 64; i < count; i++, word++)
        chunks[i] = (RangeChunk){span_mask(word, first, last), word};
    return (Range){chunks, count, 0};
}

// A binary search for the index of the first chunk whose word is at least `word`. It gives the
// count of chunks if there is none.
static uint32_t range_find(const Range *range, uint32_t word) {
    uint32_t low = 0;
    for (uint32_t left = range->count; left; left /= 2)
        low += branchless_or_zero(range->items[low + left / 2].word < word, (left + 1) / 2);
    return low;
}

// The points that the range has in the word. `next` is where to look first, and is left just after
// the word's place. So a walk through consecutive words needs no search.
static inline uint64_t mask_of_word(const Range *range, uint32_t word, uint32_t *next) {
    if (*next >= range->count || range->items[*next].word != word)
        *next = range_find(range, word);
    if (*next == range->count || range->items[*next].word != word)
        return 0;
    return range->items[(*next)++].mask;
}

bool range_contains(const Range *range, Point point) {
    return mask_of_word(range, point / 64, &(uint32_t){0}) & point_bit(point);
}

// The same as range_find, if the chunk at `after` is known to come before the word.
static inline uint32_t skip_to(const Range *range, uint32_t after, uint32_t word) {
    bool is_next = after + 1 == range->count || range->items[after + 1].word >= word;
    return is_next ? after + 1 : range_find(range, word);
}

// Whichever range is behind leaps to the word that the other has reached.
bool ranges_overlap(const Range *a, const Range *b) {
    for (uint32_t i = 0, j = 0; i < a->count && j < b->count;) {
        if (a->items[i].word < b->items[j].word)
            i = skip_to(a, i, b->items[j].word);
        else if (b->items[j].word < a->items[i].word)
            j = skip_to(b, j, a->items[i].word);
        else if (a->items[i++].mask & b->items[j++].mask)
            return true;
    }
    return false;
}

// Counts the words that are new to `large`, makes room for them, and merges the two lists from the
// back. Only the chunks after the first new word have to move.
void range_unite(Arena *arena, Range *large, const Range *small) {
    uint32_t added = 0, next = 0;
    array_for_each (chunk, small)
        added += mask_of_word(large, chunk->word, &next) == 0;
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
            bool is_next = large->items[to - 1].word == chunk.word;
            from = to = is_next ? to - 1 : range_find(&(Range){large->items, to, 0}, chunk.word);
            large->items[to].mask |= chunk.mask;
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
