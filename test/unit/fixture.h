// What unit tests share: an arena that lasts for one test, and repeatable random numbers.
#ifndef ISELC_TEST_FIXTURE_H
#define ISELC_TEST_FIXTURE_H

#include <criterion/criterion.h>

#include "support/arena.h"

// Criterion runs each test in a process of its own, so these start afresh.
static Failure failure;
static Arena arena = {.failure = &failure};
static uint64_t random_state = 1;

static inline void free_arena(void) {
    arena_free(&arena);
}

static inline uint32_t random_below(uint32_t limit) {
    random_state = random_state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(random_state >> 32) % limit;
}

#endif
