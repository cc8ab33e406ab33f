// Creates the machine blocks, and guesses how likely each edge is where no profile says.
#include "select/blocks.h"

static const float LOOP_EXIT_WEIGHT = 1.0F / 31, COLD_WEIGHT = 1.0F / 2000;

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

// Turns the weights of the block's edges into probabilities. A guessed weight is first lowered if
// its edge leads to cold code or leaves the loop.
static void weigh_edges(const Dag *dag, BlockId id, const bool *cold, float *probabilities) {
    const MachineFunction *machine = dag->machine;
    const DagEdge *source = &dag->graph.edges.items[source_of(dag, id)->first_edge];
    MachineBlock *block = &machine->blocks.items[id];
    BlockId loop = machine->flow.blocks[id].loop;
    float total = 0;
    for_each_edge (edge, block) {
        edge->probability = source++->probability;
        if (edge->probability < 0) {
            bool exits =
                loop != NO_BLOCK && !flow_loop_contains(&machine->flow, loop, edge->target);
            edge->probability *= cold[edge->target] ? -COLD_WEIGHT : exits ? -LOOP_EXIT_WEIGHT : -1;
        }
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
