// Disjoint sets of the numbers below some count: a union-find forest, with path halving.
#ifndef ISELC_SUPPORT_UNION_FIND_H
#define ISELC_SUPPORT_UNION_FIND_H

#include "support/arena.h"

typedef struct UnionFind {
    uint32_t *parents; // a root is its own parent
} UnionFind;

// Each number starts in a set of its own.
static inline UnionFind union_find_new(Arena *arena, uint32_t count) {
    UnionFind sets = {arena_new(arena, uint32_t, count)};
    for (uint32_t member = 0; member < count; member++)
        sets.parents[member] = member;
    return sets;
}

// The member that stands for the whole set.
static inline uint32_t union_find_root(UnionFind sets, uint32_t member) {
    for (; sets.parents[member] != member; member = sets.parents[member])
        sets.parents[member] = sets.parents[sets.parents[member]];
    return member;
}

// The root of `b` becomes that of both sets.
static inline void union_find_unite(UnionFind sets, uint32_t a, uint32_t b) {
    uint32_t root = union_find_root(sets, a);
    sets.parents[root] = union_find_root(sets, b);
}

#endif
