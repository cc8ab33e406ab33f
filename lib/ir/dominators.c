// Block order and dominators, by the semi-NCA algorithm: semidominators as Lengauer and Tarjan find
// them, then each immediate dominator as a nearest common ancestor. Nothing here recurses.
#include "ir/flow.h"

#define NONE UINT32_MAX

// A block in the depth-first tree. Blocks are named here by their preorder number.
typedef struct Visit {
    BlockId block;
    uint32_t next_edge;
    uint32_t dominator; // starts as the parent in the depth-first tree
    uint32_t semidominator;
    uint32_t ancestor, least; // a compressed path up, and the least semidominator along it
    uint32_t depth, jump;     // in the dominator tree: see attach
} Visit;

// Fills in `visits`, `numbers` and the order. Edges are followed last to first, so that the reverse
// postorder has a block's first successor first.
static void search_depth_first(FlowGraph *graph, Visit *visits, uint32_t *numbers, Arena *arena) {
    BlockId *order = arena_new(arena, BlockId, graph->block_count);
    uint32_t unfilled = graph->block_count;
    uint32_t count = 1;
    visits[0] = (Visit){0, graph->first_edge[1], NONE, 0, NONE, .least = 0};
    numbers[0] = 0;
    for (uint32_t current = 0; current != NONE;) {
        Visit *visit = &visits[current];
        if (visit->next_edge == graph->first_edge[visit->block]) {
            order[--unfilled] = visit->block;
            current = visit->dominator;
            continue;
        }
        BlockId target = graph->edge_targets[--visit->next_edge];
        if (numbers[target] == NONE) {
            visits[count] = (Visit){
                target, graph->first_edge[target + 1], current, count, current, .least = count};
            current = numbers[target] = count++;
        }
    }
    graph->order = order + unfilled;
    graph->order_count = count;
}

// A counting sort of the edges by their targets. The counts start two entries too high in `first`,
// and filling in the edges moves each down to its place, so no second array is needed.
static void find_predecessors(FlowGraph *graph, Arena *arena) {
    uint32_t *first = arena_zeroed(arena, uint32_t, graph->block_count + 2);
    for (uint32_t i = 0; i < graph->order_count; i++) {
        BlockId block = graph->order[i];
        for (uint32_t edge = graph->first_edge[block]; edge < graph->first_edge[block + 1]; edge++)
            first[graph->edge_targets[edge] + 2]++;
    }
    for (BlockId block = 0; block < graph->block_count; block++)
        first[block + 2] += first[block + 1];
    graph->predecessors = arena_new(arena, BlockId, first[graph->block_count + 1]);
    for (uint32_t i = 0; i < graph->order_count; i++) {
        BlockId block = graph->order[i];
        for (uint32_t edge = graph->first_edge[block]; edge < graph->first_edge[block + 1]; edge++)
            graph->predecessors[first[graph->edge_targets[edge] + 1]++] = block;
    }
    graph->first_predecessor = first;
}

// The least semidominator on the tree path from `start` up through the blocks after `limit`.
static uint32_t least_semidominator(Visit *visits, uint32_t start, uint32_t limit, uint32_t *path) {
    uint32_t length = 0;
    for (uint32_t at = start; visits[at].ancestor > limit; at = visits[at].ancestor)
        path[length++] = at;
    while (length) {
        Visit *visit = &visits[path[--length]];
        visit->least = MIN(visit->least, visits[visit->ancestor].least);
        visit->ancestor = visits[visit->ancestor].ancestor;
    }
    return visits[start].least;
}

static void find_semidominators(const FlowGraph *graph, Visit *visits, const uint32_t *numbers,
                                Arena *arena) {
    uint32_t *path = arena_new(arena, uint32_t, graph->order_count);
    for (uint32_t number = graph->order_count - 1; number > 0; number--) {
        Visit *visit = &visits[number];
        const uint32_t *first = &graph->first_predecessor[visit->block];
        for (uint32_t i = first[0]; i < first[1]; i++) {
            uint32_t from = numbers[graph->predecessors[i]];
            uint32_t candidate =
                from <= number ? from : least_semidominator(visits, from, number, path);
            visit->semidominator = MIN(visit->semidominator, candidate);
        }
        visit->least = visit->semidominator;
    }
}

// Gives the block its place in the dominator tree, beneath the nearest ancestor of its depth-first
// parent that is not below its semidominator.
//
// Climbing there one block at a time could take quadratic time in all. So each block also has a
// jump pointer to a further ancestor, as in Myers, "An Applicative Random-Access Stack" (1983). The
// lengths of the jumps follow the skew binary numbers, which makes any climb logarithmic.
static void attach(Visit *visits, Visit *visit) {
    uint32_t above = visit->dominator;
    while (above > visit->semidominator)
        above = visits[above].jump > visit->semidominator ? visits[above].jump
                                                          : visits[above].dominator;
    const Visit *parent = &visits[above], *far = &visits[parent->jump];
    bool are_jumps_equal = parent->depth - far->depth == far->depth - visits[far->jump].depth;
    visit->dominator = above;
    visit->depth = parent->depth + 1;
    visit->jump = are_jumps_equal ? far->jump : above;
}

// Numbers the dominator tree in preorder, so that flow_dominates is one comparison of intervals.
static void number_dominator_tree(FlowGraph *graph) {
    FlowBlock *blocks = graph->blocks;
    // `tree_end` first holds the size of the subtree, then the next number free within it.
    for (uint32_t i = graph->order_count - 1; i > 0; i--) {
        FlowBlock *block = &blocks[graph->order[i]];
        blocks[block->dominator].tree_end += ++block->tree_end;
    }
    blocks[0].tree_end = 1;
    for (uint32_t i = 1; i < graph->order_count; i++) {
        FlowBlock *block = &blocks[graph->order[i]];
        block->tree_start = blocks[block->dominator].tree_end;
        blocks[block->dominator].tree_end += block->tree_end;
        block->tree_end = block->tree_start + 1;
    }
}

// A shortcut for a graph of one block and no edge, which most unoptimised functions are.
static void describe_lone_block(FlowGraph *graph, Arena *arena) {
    graph->order = graph->predecessors = arena_zeroed(arena, BlockId, 1);
    graph->order_count = 1;
    graph->first_predecessor = arena_zeroed(arena, uint32_t, 2);
    graph->blocks = arena_new(arena, FlowBlock, 1);
    graph->blocks[0] =
        (FlowBlock){.dominator = NO_BLOCK, .tree_end = 1, .loop = NO_BLOCK, .outer_loop = NO_BLOCK};
}

// Searches the graph depth first and finds the semidominators. Then builds the dominator tree, in
// preorder.
void flow_find_dominators(FlowGraph *graph, Arena *arena) {
    if (graph->block_count == 1 && graph->first_edge[1] == 0) {
        describe_lone_block(graph, arena);
        return;
    }
    Visit *visits = arena_new(arena, Visit, graph->block_count);
    uint32_t *numbers = arena_indices(arena, graph->block_count);
    search_depth_first(graph, visits, numbers, arena);
    find_predecessors(graph, arena);
    find_semidominators(graph, visits, numbers, arena);

    graph->blocks = arena_new(arena, FlowBlock, graph->block_count);
    for (BlockId block = 0; block < graph->block_count; block++)
        graph->blocks[block] = (FlowBlock){
            .position = NONE, .dominator = NO_BLOCK, .loop = NO_BLOCK, .outer_loop = NO_BLOCK};
    for (uint32_t i = 0; i < graph->order_count; i++)
        graph->blocks[graph->order[i]].position = i;
    for (uint32_t number = 1; number < graph->order_count; number++) {
        Visit *visit = &visits[number];
        attach(visits, visit);
        graph->blocks[visit->block].dominator = visits[visit->dominator].block;
    }
    number_dominator_tree(graph);
}
