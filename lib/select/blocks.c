// Creates the machine blocks, and guesses how likely each edge is where no profile says. The
// guesses are those of Ball and Larus, "Branch Prediction for Free" (1993).
#include "select/blocks.h"

// Factors for the weight of an edge, by where it leads.
static const float COLD_WEIGHT = 1.0F / 2000, LOOP_EXIT_WEIGHT = 0.07F, LOOP_ENTRY_WEIGHT = 2;
static const float DETOUR_WEIGHT = 0.4F, RETURN_WEIGHT = 0.6F;

static const DagBlock *source_of(const Dag *dag, BlockId id) {
    return &dag->graph.blocks.items[dag->graph.order.items[id]];
}

void create_machine_blocks(const Dag *dag) {
    MachineFunction *machine = dag->machine;
    const Graph *graph = &dag->graph;
    BlockId *numbers = arena_new(dag->arena, BlockId, graph->blocks.count);
    for (BlockId id = 0; id < graph->order.count; id++)
        numbers[graph->order.items[id]] = id;
    MachineEdge *edges = arena_new(dag->arena, MachineEdge, graph->edges.count);
    array_reserve(dag->arena, &machine->blocks, graph->order.count + graph->order.count / 4 + 2);
    for (BlockId id = 0; id < graph->order.count; id++) {
        const DagBlock *source = source_of(dag, id);
        machine->blocks.items[machine->blocks.count++] =
            (MachineBlock){.edges = edges,
                           .edge_count = source->edge_count,
                           .frequency = 1,
                           .rank = id,
                           .landing_pad = source->landing_pad,
                           .address_label = source->address_label};
        for (uint32_t i = 0; i < source->edge_count; i++) {
            const DagEdge *edge = &graph->edges.items[source->first_edge + i];
            *edges++ = (MachineEdge){numbers[edge->target], 1 / (float)source->edge_count,
                                     edge->kind, NULL};
        }
    }
}

// A block is cold if it says so, if it cannot return, or if it leads only to cold blocks.
static bool is_cold(const Dag *dag, BlockId id, const bool *cold) {
    const DagBlock *source = source_of(dag, id);
    if (source->is_cold || source->edge_count == 0)
        return source->is_cold || dag_is(dag, source->end_node - 1, OP_UNREACHABLE);
    for_each_edge (edge, &dag->machine->blocks.items[id])
        if (!cold[edge->target])
            return false;
    return true;
}

static bool has_call(const Dag *dag, BlockId id) {
    const DagBlock *source = source_of(dag, id);
    for (NodeId node = source->first_node; node < source->end_node; node++)
        if (dag_is(dag, node, OP_CALL))
            return true;
    return false;
}

// The factor for one side of a two-way branch. A loop is usually entered, and an early return is
// seldom taken. Nor is a detour that makes a call and comes back to the other side, as the one that
// enlarges a full buffer does.
static float weigh_side(const Dag *dag, BlockId from, BlockId side, BlockId other) {
    const FlowGraph *flow = &dag->machine->flow;
    const MachineBlock *block = &dag->machine->blocks.items[side];
    bool is_own = flow->first_predecessor[side + 1] - flow->first_predecessor[side] == 1;
    bool jumps_on = is_own && dag_is(dag, source_of(dag, side)->end_node - 1, OP_JUMP);
    BlockId next = jumps_on ? block->edges[0].target : side;
    if (next == other)
        return has_call(dag, side) ? DETOUR_WEIGHT : 1;
    if (flow->blocks[next].loop == next && !flow_loop_contains(flow, next, from))
        return LOOP_ENTRY_WEIGHT;
    bool returns = dag_is(dag, source_of(dag, next)->end_node - 1, OP_RETURN);
    return returns && !(is_own && has_call(dag, side)) ? RETURN_WEIGHT : 1;
}

// The factor for an edge whose weight is only a guess.
static float weigh_guess(const Dag *dag, BlockId id, const MachineEdge *edge, const bool *cold) {
    const MachineFunction *machine = dag->machine;
    const MachineBlock *block = &machine->blocks.items[id];
    BlockId loop = machine->flow.blocks[id].loop;
    if (cold[edge->target])
        return COLD_WEIGHT;
    if (loop != NO_BLOCK && !flow_loop_contains(&machine->flow, loop, edge->target))
        return LOOP_EXIT_WEIGHT;
    if (block->edge_count != 2)
        return 1;
    return weigh_side(dag, id, edge->target, block->edges[edge == block->edges ? 1 : 0].target);
}

// Turns the weights of the block's edges into probabilities. A negative weight is a guess.
static void weigh_edges(const Dag *dag, BlockId id, const bool *cold, float *probabilities) {
    const DagEdge *source = &dag->graph.edges.items[source_of(dag, id)->first_edge];
    MachineBlock *block = &dag->machine->blocks.items[id];
    float total = 0;
    for_each_edge (edge, block) {
        edge->probability = source++->probability;
        if (edge->probability < 0)
            edge->probability *= -weigh_guess(dag, id, edge, cold);
        total += edge->probability;
    }
    for_each_edge (edge, block) {
        edge->probability = total > 0 ? edge->probability / total : 1 / (float)block->edge_count;
        *probabilities++ = edge->probability;
    }
}

void find_machine_flow(const Dag *dag) {
    MachineFunction *machine = dag->machine;
    FlowGraph *flow = &machine->flow;
    *flow = machine_find_dominators(machine);
    flow_find_loops(flow, dag->arena);

    bool *cold = arena_zeroed(dag->arena, bool, flow->block_count);
    for (uint32_t position = flow->order_count; position-- > 0;)
        cold[flow->order[position]] = is_cold(dag, flow->order[position], cold);
    float *probabilities = arena_new(dag->arena, float, flow->first_edge[flow->block_count]);
    for (BlockId id = 0; id < flow->block_count; id++)
        weigh_edges(dag, id, cold, probabilities + flow->first_edge[id]);
    flow_find_frequencies(flow, probabilities, dag->arena);
    for (BlockId id = 0; id < flow->block_count; id++) {
        machine->blocks.items[id].frequency = flow->blocks[id].frequency;
        machine->blocks.items[id].rank = flow->blocks[id].position;
    }
}
