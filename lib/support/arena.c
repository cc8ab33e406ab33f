// The slow paths of an arena: getting chunks of memory from the C library, and reusing them.
#include "support/arena.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { SMALLEST_CHUNK = 256 << 10, HUGE_PAGE = 2 << 20, GREATEST_GROWTH = 64 << 20 };

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
    uint64_t bytes[];
};

static ArenaChunk *take_spare_chunk(Arena *arena, size_t size) {
    for (ArenaChunk **link = &arena->spare; *link; link = &(*link)->next) {
        ArenaChunk *chunk = *link;
        if (chunk->size >= size) {
            *link = chunk->next;
            return chunk;
        }
    }
    return NULL;
}

// Chunks grow with the arena, so there are few of them. Pages never touched cost only address
// space, which may be limited too, so the growth stops in the end. Large chunks ask for huge pages,
// since faults would otherwise take a good share of the time: clearing one huge page costs about as
// much as faulting in the smallest chunk.
static ArenaChunk *new_chunk(Arena *arena, size_t size) {
    size_t grown = arena->used ? MIN(arena->used->size + arena->used->size / 2, GREATEST_GROWTH)
                   : arena->expected_size > SMALLEST_CHUNK ? HUGE_PAGE / 2
                                                           : SMALLEST_CHUNK;
    size = MIN(MAX(size, grown), SIZE_MAX / 2) + sizeof(ArenaChunk);
    size_t alignment = size > HUGE_PAGE / 2 ? HUGE_PAGE : sizeof(ArenaChunk);
    size = align_up(size, alignment);
    ArenaChunk *chunk = aligned_alloc(alignment, size);
    if (!chunk)
        fail_at(arena->failure, NO_LOCATION, "out of memory");
    if (alignment == HUGE_PAGE)
        madvise(chunk, size, MADV_HUGEPAGE);
    chunk->size = size - sizeof(ArenaChunk);
    ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
    return chunk;
}

void *arena_allocate_in_new_chunk(Arena *arena, size_t size) {
    ArenaChunk *chunk = take_spare_chunk(arena, size);
    if (!chunk)
        chunk = new_chunk(arena, size);
    chunk->next = arena->used;
    arena->used = chunk;
    arena->next = (char *)chunk->bytes + size;
    arena->room = chunk->size - size;
    return chunk->bytes;
}

void arena_reset(Arena *arena) {
    while (arena->used) {
        ArenaChunk *chunk = arena->used;
        ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
        arena->used = chunk->next;
        chunk->next = arena->spare;
        arena->spare = chunk;
    }
    arena->next = NULL;
    arena->room = 0;
}

void arena_free(Arena *arena) {
    arena_reset(arena);
    while (arena->spare) {
        ArenaChunk *chunk = arena->spare;
        arena->spare = chunk->next;
        free(chunk);
    }
}
