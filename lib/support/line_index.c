// Finds line numbers. The text is cut into pages, and the number of each page's first line is
// cached when it is first needed. Threads that race to cache one write the same number.
#include "support/line_index.h"

#include <stdatomic.h>

enum { PAGE_BYTES = 2048 };

struct LineIndex {
    Text text;
    _Atomic uint32_t *first_lines; // of each page, or 0 if that is not yet known
};

LineIndex *line_index_create(Text text, Arena *arena) {
    LineIndex index = {text, arena_zeroed(arena, _Atomic uint32_t, text.length / PAGE_BYTES + 1)};
    index.first_lines[0] = 1;
    return arena_copy(arena, LineIndex, &index, 1);
}

static uint32_t count_newlines(const char *at, const char *end) {
    uint32_t count = 0;
    for (; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        count++;
    return count;
}

uint32_t line_index_find(LineIndex *index, uint32_t offset) {
    offset = MIN(offset, index->text.length);
    uint32_t wanted = offset / PAGE_BYTES, page = wanted, line;
    while (!(line = index->first_lines[page]))
        page--;
    const char *start = index->text.bytes + (size_t)page * PAGE_BYTES;
    for (; page < wanted; start += PAGE_BYTES)
        index->first_lines[++page] = line += count_newlines(start, start + PAGE_BYTES);
    return line + count_newlines(start, index->text.bytes + offset);
}
