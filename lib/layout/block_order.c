// Block placement: orders the blocks so that the most frequent edges fall through.
//
// This is the bottom-up chaining of Pettis and Hansen, "Profile Guided Code Positioning" (1990).
// Each block starts as a chain of its own. The edges are taken from the heaviest down, and an edge
// joins two chains if it leads from the end of one to the start of the other. The chains are then
// put in the flow graph's order, with the cold ones last. In unoptimised code, the blocks stay in
// the order in which they were selected.
#include "layout/layout.h"

#include "support/sort.h"

// Factors for an edge's weight. Falling through in place of a jump removes an instruction, whereas
// a conditional branch remains either way. A loop's closing branch counts for less, so that it
// stays at the bottom of its loop.
static const float JUMP_WEIGHT = 1.9F, BACK_BRANCH_WEIGHT = 0.45F;
static const float COLD_FREQUENCY = 1.0F / 500;
// A back edge that brings less than this share of its target's executions gets no weight, so that
// it cannot displace the edge that usually enters the target.
static const float NEGLIGIBLE_SHARE = 1.0F / 64;

typedef struct ChainLink {
    BlockId next;
    BlockId other_end; // in the first block of a chain, the last; in the last, the first
    bool is_reached, has_previous;
} ChainLink;

// Lists the blocks that can be reached from the entry, and starts a chain for each.
static IndexArray find_reached(const MachineFunction *machine, ChainLink *links) {
    IndexArray reached = {0};
    array_reserve(machine->arena, &reached, machine->blocks.count);
    reached.items[reached.count++] = 0;
    links[0] = (ChainLink){NO_BLOCK, 0, true, false};
    for (uint32_t i = 0; i < reached.count; i++) {
        for_each_edge (edge, &machine->blocks.items[reached.items[i]]) {
            if (!links[edge->target].is_reached)
                reached.items[reached.count++] = edge->target;
            links[edge->target] = (ChainLink){NO_BLOCK, edge->target, true, false};
        }
    }
    return reached;
}

// How many of the block's edges could fall through: one after a jump, two after a branch.
static uint32_t fall_through_count(const MachineBlock *block) {
    const MachineInstruction *last = block_terminator(block);
    return last->opcode == MACHINE_JUMP ? 1 : last->properties & PROPERTY_BRANCH ? 2 : 0;
}

// What is gained if the edge falls through.
static float edge_weight(const MachineFunction *machine, const MachineBlock *block,
                         uint32_t index) {
    const MachineEdge *edge = &block->edges[index];
    const MachineBlock *target = &machine->blocks.items[edge->target];
    float frequency = block->frequency * edge->probability;
    if (frequency < target->frequency * NEGLIGIBLE_SHARE && target->rank <= block->rank)
        return 0;
    if (fall_through_count(block) == 1)
        return frequency * JUMP_WEIGHT;
    return target->rank < block->rank ? frequency * BACK_BRANCH_WEIGHT : frequency;
}

// Joins chains along the edges, heaviest first, except where that would close a chain into a cycle.
static void join_chains(const MachineFunction *machine, const IndexArray *reached,
                        ChainLink *links) {
    SortItem *edges = arena_new(machine->arena, SortItem, 2 * reached->count);
    uint32_t count = 0;
    array_for_each (id, reached) {
        const MachineBlock *block = &machine->blocks.items[*id];
        for (uint32_t i = 0; i < fall_through_count(block); i++)
            edges[count++] =
                sort_item(descending_float_key(edge_weight(machine, block, i)), *id * 2 + i);
    }
    sort_items(edges, count, machine->arena);
    for (uint32_t i = 0; i < count; i++) {
        BlockId from = sort_value(edges[i]) / 2;
        BlockId to = machine->blocks.items[from].edges[sort_value(edges[i]) % 2].target;
        if (links[from].next != NO_BLOCK || links[to].has_previous || links[from].other_end == to)
            continue;
        BlockId first = links[from].other_end, last = links[to].other_end;
        links[from].next = to;
        links[to].has_previous = true;
        links[first].other_end = last;
        links[last].other_end = first;
    }
}

// The key that chains are sorted by. The entry's chain is first. Any other takes the rank of its
// most frequent block, with the top bit set if even that block is cold.
static uint32_t chain_key(const MachineFunction *machine, const ChainLink *links, BlockId first) {
    const MachineBlock *hottest = &machine->blocks.items[first];
    for (BlockId id = first; id != NO_BLOCK; id = links[id].next)
        if (machine->blocks.items[id].frequency > hottest->frequency)
            hottest = &machine->blocks.items[id];
    return first == 0 ? 0
                      : (hottest->rank + 1) | (uint32_t)(hottest->frequency < COLD_FREQUENCY) << 31;
}

void order_blocks(MachineFunction *machine) {
    ChainLink *links = arena_zeroed(machine->arena, ChainLink, machine->blocks.count);
    IndexArray reached = find_reached(machine, links);
    array_reserve(machine->arena, &machine->layout, reached.count);
    if (!machine_optimizes(machine)) {
        for (BlockId id = 0; id < machine->blocks.count; id++)
            if (links[id].is_reached)
                machine->layout.items[machine->layout.count++] = id;
        return;
    }
    join_chains(machine, &reached, links);

    SortItem *chains = arena_new(machine->arena, SortItem, reached.count);
    uint32_t count = 0;
    array_for_each (id, &reached)
        if (!links[*id].has_previous)
            chains[count++] = sort_item(chain_key(machine, links, *id), *id);
    sort_items(chains, count, machine->arena);
    for (uint32_t i = 0; i < count; i++)
        for (BlockId id = sort_value(chains[i]); id != NO_BLOCK; id = links[id].next)
            machine->layout.items[machine->layout.count++] = id;
}
