// Dominators, loops and frequencies.
#include "ir/flow.h"

#include "fixture.h"

enum { MOST_BLOCKS = 16, MOST_EDGES = 3 * MOST_BLOCKS };

TestSuite(flow, .fini = free_arena);

static FlowGraph empty_graph(void) {
    return (FlowGraph){.first_edge = arena_zeroed(&arena, uint32_t, MOST_BLOCKS + 1),
                       .edge_targets = arena_new(&arena, BlockId, MOST_EDGES)};
}

// Each block is the digits of its successors, and then a semicolon.
static FlowGraph analysed(const char *description) {
    FlowGraph graph = empty_graph();
    for (uint32_t edges = 0; *description; description++) {
        if (*description == ';')
            graph.first_edge[++graph.block_count] = edges;
        else
            graph.edge_targets[edges++] = (BlockId)(*description - '0');
    }
    flow_find_dominators(&graph, &arena);
    flow_find_loops(&graph, &arena);
    return graph;
}

static FlowGraph random_graph(void) {
    FlowGraph graph = empty_graph();
    graph.block_count = 2 + random_below(MOST_BLOCKS - 1);
    for (uint32_t block = 0, edges = 0; block < graph.block_count; block++) {
        for (uint32_t count = random_below(3) + (block == 0); count; count--)
            graph.edge_targets[edges++] = 1 + random_below(graph.block_count - 1);
        graph.first_edge[block + 1] = edges;
    }
    return graph;
}

// Adds to `seen` the blocks that can be reached from `block` without passing `avoided`.
static uint32_t reached(const FlowGraph *graph, BlockId block, BlockId avoided, uint32_t seen) {
    if (block == avoided || seen >> block & 1)
        return seen;
    seen |= 1U << block;
    for (uint32_t edge = graph->first_edge[block]; edge < graph->first_edge[block + 1]; edge++)
        seen = reached(graph, graph->edge_targets[edge], avoided, seen);
    return seen;
}

static bool follows_definition(const FlowGraph *graph) {
    uint32_t reachable = reached(graph, 0, NO_BLOCK, 0);
    for (BlockId above = 0; above < graph->block_count; above++) {
        if (flow_is_reachable(graph, above) != (reachable >> above & 1))
            return false;
        uint32_t dominated = reachable & ~reached(graph, 0, above, 0);
        for (BlockId below = 0; below < graph->block_count; below++)
            if ((reachable >> above & reachable >> below & 1) &&
                flow_dominates(graph, above, below) != (dominated >> below & 1))
                return false;
    }
    return true;
}

Test(flow, a_block_dominates_those_that_are_cut_off_without_it) {
    for (unsigned round = 0; round < 2000; round++) {
        FlowGraph graph = random_graph();
        flow_find_dominators(&graph, &arena);
        cr_assert(follows_definition(&graph), "round %u", round);
    }
}

Test(flow, loops_nest_and_are_contiguous) {
    FlowGraph graph = analysed("1;52;3;24;1;;");
    static const uint32_t depths[] = {0, 1, 2, 2, 1, 0};
    static const BlockId loops[] = {NO_BLOCK, 1, 2, 2, 1, NO_BLOCK};
    for (BlockId block = 0; block < graph.block_count; block++) {
        cr_assert_eq(graph.blocks[block].loop_depth, depths[block], "block %u", block);
        cr_assert_eq(graph.blocks[block].loop, loops[block], "block %u", block);
        cr_assert_eq(flow_loop_contains(&graph, 1, block), depths[block] >= 1, "block %u", block);
        cr_assert_eq(flow_loop_contains(&graph, 2, block), depths[block] >= 2, "block %u", block);
    }
    cr_assert_eq(graph.blocks[2].outer_loop, 1);
}

Test(flow, a_cycle_with_two_entries_is_not_a_loop) {
    FlowGraph graph = analysed("12;2;1;");
    cr_assert_eq(graph.blocks[1].loop, NO_BLOCK);
    cr_assert_eq(graph.blocks[2].loop, NO_BLOCK);
}

static void check_frequencies(const char *description, const float *probabilities,
                              const float *expected) {
    FlowGraph graph = analysed(description);
    flow_find_frequencies(&graph, probabilities, &arena);
    for (BlockId block = 0; block < graph.block_count; block++)
        cr_assert_float_eq(graph.blocks[block].frequency, expected[block], 1e-3, "block %u", block);
}

Test(flow, frequencies_part_and_meet) {
    check_frequencies("12;3;3;;", (float[]){0.25F, 0.75F, 1, 1}, (float[]){1, 0.25F, 0.75F, 1});
}

Test(flow, frequencies_multiply_in_nested_loops) {
    check_frequencies("1;2;23;14;;", (float[]){1, 1, 0.75F, 0.25F, 0.875F, 0.125F},
                      (float[]){1, 8, 32, 8, 1});
}

// Each trip round blocks 1 and 2 stays with a chance of 0.8, so block 2 runs 5 times.
Test(flow, a_cycle_with_two_entries_runs_many_times) {
    FlowGraph graph = analysed("12;2;13;;");
    flow_find_frequencies(&graph, (float[]){0.5F, 0.5F, 1, 0.8F, 0.2F}, &arena);
    cr_assert_float_eq(graph.blocks[2].frequency, 5, 0.15);
    cr_assert_float_eq(graph.blocks[3].frequency, 1, 0.03);
}

Test(flow, an_endless_loop_has_a_finite_frequency) {
    FlowGraph graph = analysed("1;1;");
    flow_find_frequencies(&graph, (float[]){1, 1}, &arena);
    cr_assert(graph.blocks[1].frequency > 100 && graph.blocks[1].frequency < 1e6F);
}
