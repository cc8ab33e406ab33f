// Ranking the IR instructions, and searching the code by the ranks of its origins.
#include "debug/origins.h"

// It lies within every range, so a search passes over an address that has no origin.
static const RankRange NO_RANKS = {NO_RANK, 0};

static uint32_t *find_first_ranks(const Function *function, Arena *arena) {
    const FlowGraph *flow = &function->flow;
    uint32_t *first = arena_zeroed(arena, uint32_t, flow->order_count + 1);
    for (uint32_t i = 0; i < flow->order_count; i++) {
        const Block *block = &function->blocks.items[flow->order[i]];
        first[flow->blocks[flow->order[i]].tree_start + 1] =
            block->end_instruction - block->first_instruction;
    }
    for (uint32_t i = 0; i < flow->order_count; i++)
        first[i + 1] += first[i];
    return first;
}

uint32_t rank_of_instruction(const Origins *origins, ValueId instruction) {
    const Function *function = origins->code->function;
    BlockId block = origins->code->tracker->blocks[instruction];
    if (!flow_is_reachable(&function->flow, block))
        return NO_RANK;
    return origins->first_ranks[function->flow.blocks[block].tree_start] + instruction -
           function->blocks.items[block].first_instruction;
}

Origins index_origins(const DebugCode *code) {
    uint32_t count = code->addresses.count, leaves = UINT32_C(1) << ceil_log2(count);
    RankRange *tree = arena_new(code->arena, RankRange, 2 * (size_t)leaves);
    Origins origins = {code, find_first_ranks(code->function, code->arena), tree, leaves,
                       arena_new(code->arena, uint32_t, count)};
    for (uint32_t address = 0; address < leaves; address++) {
        ValueId origin = address < count ? code->addresses.items[address].origin : NO_VALUE;
        uint32_t rank = origin == NO_VALUE ? NO_RANK : rank_of_instruction(&origins, origin);
        tree[leaves + address] = rank == NO_RANK ? NO_RANKS : (RankRange){rank, rank + 1};
    }
    for (size_t node = leaves - 1; node > 0; node--)
        tree[node] = (RankRange){MIN(tree[2 * node].start, tree[2 * node + 1].start),
                                 MAX(tree[2 * node].end, tree[2 * node + 1].end)};
    origins.stretch_ends[count - 1] = count - 1;
    for (uint32_t next = count - 1; next > 0; next--) {
        bool are_alike = (rank_of_address(&origins, next - 1) == NO_RANK) ==
                         (rank_of_address(&origins, next) == NO_RANK);
        origins.stretch_ends[next - 1] = are_alike ? origins.stretch_ends[next] : next;
    }
    return origins;
}

static bool lies_within(RankRange inner, RankRange outer) {
    return inner.start >= outer.start && inner.end <= outer.end;
}

// Moves right over ever larger subtrees until one has a rank outside the range, and then descends
// to the first leaf that has.
uint32_t find_address_outside(const Origins *origins, uint32_t address, RankRange range) {
    uint32_t node = origins->leaves + address;
    while (lies_within(origins->tree[node], range)) {
        if (is_power_of_two(++node)) // it was the last of its level
            return origins->code->addresses.count - 1;
        while (node % 2 == 0)
            node /= 2;
    }
    while (node < origins->leaves)
        node = 2 * node + lies_within(origins->tree[2 * (size_t)node], range);
    return node - origins->leaves;
}
