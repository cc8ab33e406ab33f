// Memory that is handed out by bumping a pointer and taken back all at once.
#ifndef ISELC_SUPPORT_ARENA_H
#define ISELC_SUPPORT_ARENA_H

#include <stddef.h>
#include <string.h>

#include "support/bits.h"
#include "support/failure.h"

// Under AddressSanitizer, free space is poisoned, and so is a gap after each allocation.
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define ARENA_POISONS
#endif
#endif
#if defined ARENA_POISONS || defined __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { ARENA_GAP = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { ARENA_GAP = 0 };
#endif

typedef struct ArenaChunk ArenaChunk;

// `(Arena){.failure = failure}` is an empty arena. Running out of memory is reported there.
typedef struct Arena {
    char *next;
    size_t room;
    ArenaChunk *used;  // the current chunk first
    ArenaChunk *spare; // emptied by a reset and kept, since their pages are warm
    Failure *failure;
    size_t expected_size; // if it is large, the first chunk is a huge page
} Arena;

void *arena_allocate_in_new_chunk(Arena *arena, size_t size);
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

// Uninitialised memory, aligned to 8 bytes.
static inline void *arena_allocate(Arena *arena, size_t size) {
    size_t taken = (size + ARENA_GAP + 7) & ~(size_t)7;
    void *memory = arena->next;
    if (UNLIKELY(taken >= arena->room)) {
        memory = arena_allocate_in_new_chunk(arena, taken);
    } else {
        arena->next += taken;
        arena->room -= taken;
    }
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

static inline void *arena_allocate_zeroed(Arena *arena, size_t size) {
    return memset(arena_allocate(arena, size), 0, size);
}

static inline void *arena_duplicate(Arena *arena, const void *source, size_t size) {
    void *copy = arena_allocate(arena, size);
    return size ? memcpy(copy, source, size) : copy;
}

#define arena_new(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (count)))
#define arena_zeroed(arena, Type, count) \
    ((Type *)arena_allocate_zeroed(arena, sizeof(Type) * (count)))
#define arena_copy(arena, Type, source, count) \
    ((Type *)arena_duplicate(arena, source, sizeof(Type) * (count)))

// `count` indices, each UINT32_MAX: the value that means "none" for every kind of index.
static inline uint32_t *arena_indices(Arena *arena, size_t count) {
    return memset(arena_new(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

#endif
