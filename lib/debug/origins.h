// An index from the finished code to the IR instructions that it came from.
//
// An IR instruction's rank is its place in a walk of the dominator tree in preorder. The blocks
// that one block dominates have consecutive ranks, so a definition of a variable holds over a few
// intervals of ranks. The index finds where the code leaves such an interval in logarithmic time,
// and so a variable costs what its own definitions cost, however long its scope is.
#ifndef ISELC_DEBUG_ORIGINS_H
#define ISELC_DEBUG_ORIGINS_H

#include "debug/code.h"

#define NO_RANK UINT32_MAX

typedef struct RankRange {
    uint32_t start, end; // `end` is not included
} RankRange;

typedef struct Origins {
    const DebugCode *code;
    uint32_t *first_ranks; // of each block, by its FlowBlock.tree_start; then the count of ranks
    // A segment tree. Node n covers the ranks of nodes 2n and 2n + 1, and node `leaves + a` covers
    // the rank of address a, if it has an origin.
    RankRange *tree;
    uint32_t leaves;
    // For each address that has an origin, the next that has none, and the other way round. Failing
    // that, the last address.
    uint32_t *stretch_ends;
} Origins;

Origins index_origins(const DebugCode *code);
// NO_RANK if the instruction cannot be reached.
uint32_t rank_of_instruction(const Origins *origins, ValueId instruction);

// NO_RANK if the address has no origin.
static inline uint32_t rank_of_address(const Origins *origins, uint32_t address) {
    return origins->tree[origins->leaves + address].start;
}

// The first address from this one on that has a rank outside the range, or else the last address.
uint32_t find_address_outside(const Origins *origins, uint32_t address, RankRange range);

#endif
