// The edges that leave the block being built, with the values that they pass to their targets'
// phis.
#ifndef ISELC_LOWER_VALUES_EDGES_H
#define ISELC_LOWER_VALUES_EDGES_H

#include "lower/values/builder.h"

static inline const Successor *builder_successor(const Builder *builder, uint32_t index) {
    return &builder->function->successors.items[builder->block->first_successor + index];
}

// A block, and the arguments that an edge to it passes: a run of Builder.edge_arguments.
typedef struct Destination {
    BlockId block;
    uint32_t first_argument, argument_count;
} Destination;

// Successor `index` of the block being built. Call it before creating the terminator.
Destination build_destination(Builder *builder, uint32_t index);
void build_edge(Builder *builder, Destination to, EdgeKind kind, float probability);
void build_jump(Builder *builder, Destination to);

// The weights of a branch's two edges. If they are guesses, they are negative.
typedef struct Odds {
    float if_true, if_false;
} Odds;

void build_branch(Builder *builder, NodeId condition, Destination if_true, Destination if_false,
                  Odds odds);

#endif
