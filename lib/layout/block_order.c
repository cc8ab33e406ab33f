// Orders blocks so that the most frequent edges fall through. Edges are taken from the heaviest
// down, and each joins two chains of blocks if it leads from the end of one to the start of
// another. The chains then follow the flow, with the cold ones last. Unoptimised blocks stay as
// they were selected.
#include "layout/layout.h"

#include "support/sort.h"

// Falling through saves a jump altogether, but only the taking of a branch. A loop that ends in a
// branch is best left that way up.
static const float JUMP_WEIGHT = 1.9F, BACK_BRANCH_WEIGHT = 0.45F;
static const float COLD_FREQUENCY = 1.0F / 500;
// An edge this much rarer than another into the same block does not keep that one out.
static const float NEGLIGIBLE_SHARE = 1.0F / 64;

typedef struct Link {
    BlockId next;
    BlockId other_end; // of the first or last block of a chain
    bool is_reached, has_previous;
} Link;

static IndexArray find_reached(const MachineFunction *machine, Link *links) {
    IndexArray reached = {0};
    array_reserve(machine->arena, &reached, machine->blocks.count);
    reached.items[reached.count++] = 0;
    links[0] = (Link){NO_BLOCK, 0, true, false};
    for (uint32_t i = 0; i < reached.count; i++) {
        for_each_edge (edge, &machine->blocks.items[reached.items[i]]) {
            if (!links[edge->target].is_reached)
                reached.items[reached.count++] = edge->target;
            links[edge->target] = (Link){NO_BLOCK, edge->target, true, false};
        }
    }
    return reached;
}

static uint32_t fall_through_count(const MachineBlock *block) {
    const MachineInstruction *last = block_terminator(block);
    return last->opcode == MACHINE_JUMP ? 1 : last->properties & PROPERTY_BRANCH ? 2 : 0;
}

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

static void join_chains(const MachineFunction *machine, const IndexArray *reached, Link *links) {
    SortItem *edges = arena_new(machine->arena, SortItem, 2 * reached->count);
    uint32_t count = 0;
    array_for_each (id, reached) {
        const MachineBlock *block = &machine->blocks.items[*id];
        for (uint32_t i = 0; i < fall_through_count(block); i++)
            edges[count++] = sort_item(~float_key(edge_weight(machine, block, i)), *id * 2 + i);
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

// A chain goes where its most frequent block belongs.
static uint32_t chain_key(const MachineFunction *machine, const Link *links, BlockId first) {
    const MachineBlock *hottest = &machine->blocks.items[first];
    for (BlockId id = first; id != NO_BLOCK; id = links[id].next)
        if (machine->blocks.items[id].frequency > hottest->frequency)
            hottest = &machine->blocks.items[id];
    return first == 0 ? 0
                      : (hottest->rank + 1) | (uint32_t)(hottest->frequency < COLD_FREQUENCY) << 31;
}

void order_blocks(MachineFunction *machine) {
    Link *links = arena_zeroed(machine->arena, Link, machine->blocks.count);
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
