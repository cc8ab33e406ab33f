// Analyses of a control-flow graph: block order, dominators, loops and frequencies. The graph is
// only a list of edges, so the same code serves the IR, the DAG and machine code.
#ifndef ISELC_IR_FLOW_H
#define ISELC_IR_FLOW_H

#include "support/arena.h"

typedef uint32_t BlockId;
#define NO_BLOCK UINT32_MAX

typedef struct FlowBlock {
    // Found by flow_find_dominators.
    uint32_t position;             // in FlowGraph.order; UINT32_MAX if the block cannot be reached
    BlockId dominator;             // the immediate one; NO_BLOCK for the entry
    uint32_t tree_start, tree_end; // the preorder numbers of its subtree of the dominator tree

    // Found by flow_find_loops. A loop is named by its header.
    BlockId loop;       // the innermost loop that holds the block, or NO_BLOCK
    BlockId outer_loop; // of a header: the loop around its own, or NO_BLOCK
    uint32_t loop_end;  // of a header: its loop is the positions from its own up to this
    uint32_t loop_depth;

    float frequency; // executions for each call of the function; see flow_find_frequencies
} FlowBlock;

// Block b's edges are numbered from first_edge[b] up to first_edge[b + 1]. Block 0 is the entry.
typedef struct FlowGraph {
    // Given.
    uint32_t block_count;
    uint32_t *first_edge;
    BlockId *edge_targets;

    // Found. Only reachable blocks are in the order or count as predecessors.
    FlowBlock *blocks;
    BlockId *order; // a reverse postorder; flow_find_loops makes each loop contiguous in it
    uint32_t order_count;
    uint32_t *first_predecessor; // indexes `predecessors`, as first_edge does edge_targets
    BlockId *predecessors;       // one for each edge
} FlowGraph;

void flow_find_dominators(FlowGraph *graph, Arena *arena);
void flow_find_loops(FlowGraph *graph, Arena *arena);
// `probabilities` has an entry for each edge, and those of a block sum to 1.
void flow_find_frequencies(FlowGraph *graph, const float *probabilities, Arena *arena);

static inline bool flow_is_reachable(const FlowGraph *graph, BlockId block) {
    return graph->blocks[block].position != UINT32_MAX;
}

// Both blocks must be reachable. A block dominates itself.
static inline bool flow_dominates(const FlowGraph *graph, BlockId above, BlockId below) {
    const FlowBlock *tree = &graph->blocks[above];
    return graph->blocks[below].tree_start - tree->tree_start < tree->tree_end - tree->tree_start;
}

// The nearest block that dominates both, found by climbing from `first`. That may be NO_BLOCK, so
// that a caller can gather any number of blocks, one at a time.
static inline BlockId flow_common_dominator(const FlowGraph *graph, BlockId first, BlockId second) {
    if (first == NO_BLOCK)
        return second;
    while (!flow_dominates(graph, first, second))
        first = graph->blocks[first].dominator;
    return first;
}

static inline bool flow_loop_contains(const FlowGraph *graph, BlockId header, BlockId block) {
    const FlowBlock *loop = &graph->blocks[header];
    return graph->blocks[block].position - loop->position < loop->loop_end - loop->position;
}

#endif
