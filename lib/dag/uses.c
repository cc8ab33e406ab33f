// Counting uses, which also finds the dead nodes: those that no effect needs, cycles included.
#include "dag/uses.h"

typedef struct Counter {
    Graph *graph;
    Arena *arena;
    NodeId cursor;   // of the sweep from the last node to the first
    IndexArray late; // nodes that the sweep had passed when a loop showed them to be live
} Counter;

static ALWAYS_INLINE void use(Counter *counter, NodeId node) {
    uint32_t earlier_uses = counter->graph->use_counts[node]++;
    if (UNLIKELY(node > counter->cursor) && earlier_uses == 0)
        array_push(counter->arena, &counter->late, node);
}

// Counts a use of each operand of a live node. Those of a parameter are the arguments that its
// edges pass.
static ALWAYS_INLINE void use_operands(Counter *counter, const Node *node) {
    Graph *graph = counter->graph;
    if (node->opcode == OP_PARAMETER) {
        for (uint32_t edge = graph->blocks.items[node->block].first_incoming; edge != UINT32_MAX;
             edge = graph->edges.items[edge].next_incoming) {
            uint32_t at = graph->edges.items[edge].first_argument + node->position;
            graph->argument_is_live[at] = true;
            use(counter, graph->arguments.items[at]);
        }
        return;
    }
    if (LIKELY(node_has_few_operands(node))) {
        use(counter, node_operand_or_none(node, 1));
        use(counter, node_operand_or_none(node, 0));
        return;
    }
    const NodeId *operands = node_operands(node);
    for (uint32_t i = node_operand_count(node); i-- > 0;)
        use(counter, operands[i]);
}

// One sweep from the last node to the first meets every user before its operands, except across the
// back edge of a loop. A node that such an edge shows to be live waits in `late`.
void dag_count_uses(Dag *dag) {
    Graph *graph = &dag->graph;
    graph->use_counts = arena_zeroed(dag->arena, uint32_t, graph->nodes.count);
    graph->argument_is_live = arena_zeroed(dag->arena, bool, graph->arguments.count);
    Counter counter = {.graph = graph, .arena = dag->arena};
    for (counter.cursor = graph->nodes.count - 1; counter.cursor > NO_NODE; counter.cursor--) {
        const Node *node = dag_at(dag, counter.cursor);
        if (graph->use_counts[counter.cursor] == 0) {
            if (!node_has_effect(node))
                continue;
            graph->use_counts[counter.cursor] = 1;
        }
        use_operands(&counter, node);
        while (UNLIKELY(counter.late.count))
            use_operands(&counter, dag_at(dag, array_pop(&counter.late)));
    }
    graph->use_counts[NO_NODE] = 0;
}
