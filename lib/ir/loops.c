// Finds natural loops, and estimates how often each block runs. An irreducible cycle, one with
// several entries, does not count as a loop.
//
// Frequencies are propagated as in Wu and Larus, "Static Branch Frequency and Program Profile
// Analysis" (1994). Working from the innermost loops out, the chance that an iteration returns to
// its header gives the loop's expected number of iterations. An irreducible cycle has no header
// to ask that of, so the flow is sent round it again and again until little is left.
#include "ir/flow.h"

#include "support/array.h"

// A loop with this many levels of loops inside it is taken to run once, which keeps the work
// linear. The inner loops are the ones that matter.
enum { WEIGHED_LEVELS = 10 };
// Flow goes round irreducible cycles at most this often, or until only this share is still in them.
enum { MOST_SWEEPS = 32 };
static const float NEGLIGIBLE_FLOW = 0.02F;
static const float MOST_ITERATIONS = 1024, LEAST_FREQUENCY = 1e-12F, GREATEST_FREQUENCY = 1e15F;

// The header of the outermost loop found so far around the block, or else the block itself. This is
// the `find` of union-find, with path compression.
static BlockId outermost(BlockId *enclosing, BlockId block) {
    BlockId root = block;
    while (enclosing[root] != NO_BLOCK)
        root = enclosing[root];
    while (block != root) {
        BlockId next = enclosing[block];
        enclosing[block] = root;
        block = next;
    }
    return root;
}

static void push_predecessors(const FlowGraph *graph, BlockId block, BlockId header,
                              IndexArray *work, Arena *arena) {
    for (uint32_t i = graph->first_predecessor[block]; i < graph->first_predecessor[block + 1]; i++)
        if (flow_dominates(graph, header, graph->predecessors[i]))
            array_push(arena, work, graph->predecessors[i]);
}

// Finds the blocks of each loop by walking back from its back edges, inner loops first. Leaves each
// loop's number of blocks in its `loop_end`, and returns whether there is any loop.
static bool find_members(FlowGraph *graph, Arena *arena) {
    FlowBlock *blocks = graph->blocks;
    BlockId *enclosing = arena_indices(arena, graph->block_count);
    IndexArray work = {0};
    bool has_loops = false;
    for (uint32_t position = graph->order_count; position-- > 0;) {
        BlockId header = graph->order[position];
        push_predecessors(graph, header, header, &work, arena);
        if (work.count == 0)
            continue;
        has_loops = true;
        blocks[header].loop = header;
        blocks[header].loop_end = 1;
        while (work.count) {
            BlockId member = outermost(enclosing, array_pop(&work));
            if (member == header)
                continue;
            enclosing[member] = header;
            bool is_header = blocks[member].loop == member;
            *(is_header ? &blocks[member].outer_loop : &blocks[member].loop) = header;
            blocks[header].loop_end += is_header ? blocks[member].loop_end : 1;
            push_predecessors(graph, member, header, &work, arena);
        }
    }
    return has_loops;
}

// Finds the loops, and then reorders the blocks so that each loop is contiguous from its header on.
void flow_find_loops(FlowGraph *graph, Arena *arena) {
    if (!find_members(graph, arena))
        return;
    BlockId *order = arena_new(arena, BlockId, graph->order_count);
    uint32_t *next_in_loop = arena_new(arena, uint32_t, graph->block_count);
    uint32_t next_outside = 0;
    for (uint32_t i = 0; i < graph->order_count; i++) {
        BlockId id = graph->order[i];
        FlowBlock *block = &graph->blocks[id];
        bool is_header = block->loop == id;
        BlockId around = is_header ? block->outer_loop : block->loop;
        uint32_t *next = around == NO_BLOCK ? &next_outside : &next_in_loop[around];
        block->position = *next;
        block->loop_depth = (around == NO_BLOCK ? 0 : graph->blocks[around].loop_depth) + is_header;
        *next += is_header ? block->loop_end : 1;
        if (is_header) {
            block->loop_end = *next;
            next_in_loop[id] = block->position + 1;
        }
        order[block->position] = id;
    }
    graph->order = order;
}

// ---- Frequencies ----

typedef struct Propagation {
    FlowGraph *graph;
    const float *probabilities;
    float *iterations; // of each loop, by its header; 1 for any other block
    // For each block, the flow that the last sweep brought to it by *stray* edges: those that lead
    // backwards, but not to the header of a loop that they are in.
    float *strayed;
    float total_strayed;
} Propagation;

// Gives the block at position `start` a frequency of 1, and each other the flow that has strayed to
// it, and spreads those along forward edges to the blocks before `end`. An inner loop's header
// multiplies its flow by the loop's iterations. Of the flow that then leaves those blocks or comes
// back to `start`, returns the share that leaves. Both are summed, since taking one from 1 to get
// the other would multiply the rounding errors at each level of a nest.
static float sweep(Propagation *flow, uint32_t start, uint32_t end) {
    FlowGraph *graph = flow->graph;
    for (uint32_t position = start; position < end; position++) {
        BlockId id = graph->order[position];
        graph->blocks[id].frequency = position == start ? 1 : flow->strayed[id];
        flow->strayed[id] = 0;
    }
    float returning = 0, leaving = 0;
    flow->total_strayed = 0;
    for (uint32_t position = start; position < end; position++) {
        BlockId id = graph->order[position];
        float frequency = graph->blocks[id].frequency * flow->iterations[id];
        frequency = MAX(LEAST_FREQUENCY, MIN(frequency, GREATEST_FREQUENCY));
        graph->blocks[id].frequency = frequency;
        for (uint32_t edge = graph->first_edge[id]; edge < graph->first_edge[id + 1]; edge++) {
            BlockId to = graph->edge_targets[edge];
            FlowBlock *target = &graph->blocks[to];
            float share = frequency * flow->probabilities[edge];
            if (target->position < start || target->position >= end) {
                leaving += share;
            } else if (target->position > position) {
                target->frequency += share;
            } else if (target->position == start) {
                returning += share;
            } else if (!flow_dominates(graph, to, id)) {
                flow->strayed[to] += share;
                flow->total_strayed += share;
            }
        }
    }
    return returning > 0 ? leaving / (leaving + returning) : 1;
}

// Sweeps until the flow has left the irreducible cycles, which is at once if there are none.
// Returns what the last sweep does.
static float propagate(Propagation *flow, uint32_t start, uint32_t end) {
    float leaving = sweep(flow, start, end), remaining = flow->total_strayed;
    if (LIKELY(remaining == 0))
        return leaving;
    for (int count = 1; count < MOST_SWEEPS && remaining > NEGLIGIBLE_FLOW; count++) {
        float before = flow->total_strayed;
        leaving = sweep(flow, start, end);
        remaining = flow->total_strayed - before;
    }
    for (uint32_t position = start; position < end; position++)
        flow->strayed[flow->graph->order[position]] = 0;
    return leaving;
}

void flow_find_frequencies(FlowGraph *graph, const float *probabilities, Arena *arena) {
    Propagation flow = {.graph = graph,
                        .probabilities = probabilities,
                        .iterations = arena_new(arena, float, graph->block_count),
                        .strayed = arena_zeroed(arena, float, graph->block_count)};
    uint32_t *levels_inside = arena_zeroed(arena, uint32_t, graph->block_count);
    for (uint32_t position = graph->order_count; position-- > 0;) {
        BlockId id = graph->order[position];
        const FlowBlock *block = &graph->blocks[id];
        flow.iterations[id] = 1;
        if (block->loop != id)
            continue;
        if (block->outer_loop != NO_BLOCK)
            levels_inside[block->outer_loop] =
                MAX(levels_inside[block->outer_loop], levels_inside[id] + 1);
        if (levels_inside[id] < WEIGHED_LEVELS) {
            float leaving = propagate(&flow, position, block->loop_end);
            flow.iterations[id] = 1 / MAX(leaving, 1 / MOST_ITERATIONS);
        }
    }
    propagate(&flow, 0, graph->order_count);
}
