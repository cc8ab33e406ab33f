// Putting nodes into the graph, with no folding. Dag.strategy says what becomes of each. Most code
// creates nodes with dag/nodes.h instead.
//
// Equal nodes are shared as they are added, which is common subexpression elimination (CSE) by hash
// consing. A floating node is shared throughout the function, and any other within its block.
#ifndef ISELC_DAG_STORAGE_H
#define ISELC_DAG_STORAGE_H

#include "dag/dag.h"

Dag *dag_create(MachineFunction *machine, uint32_t expected_nodes, const AddStrategy *strategy);
// Empties the graph.
void dag_start_graph(Dag *dag, uint32_t expected_nodes);

static inline bool dag_legalizes_on_the_fly(const Dag *dag) {
    return dag->strategy.kind == STRATEGY_LEGALIZE_ON_THE_FLY;
}

// Neither is for STRATEGY_LEGALIZE_ON_THE_FLY. The first does CSE; the second always makes a node.
NodeId dag_add_shared(Dag *dag, const Node *node);
NodeId dag_add_unshared(Dag *dag, const Node *node);

// For a node that there is no point in trying to fold.
static inline NodeId dag_add_unfolded(Dag *dag, const Node *node) {
    return dag_legalizes_on_the_fly(dag) ? dag->strategy.legalize(dag, node)
                                         : dag_add_shared(dag, node);
}

// The same, for one with no operands and no effect.
static inline NodeId dag_add_leaf(Dag *dag, const Node *node) {
    return dag_legalizes_on_the_fly(dag) ? dag->strategy.add_leaf(dag, node)
                                         : dag_add_shared(dag, node);
}

// Appends a node that has no effect, whatever the strategy. There must be room for it.
static inline NodeId dag_append_pure(Dag *dag, const Node *node) {
    Graph *graph = &dag->graph;
    NodeId id = graph->nodes.count++;
    graph->origins[id] = dag->origin;
    graph->nodes.items[id] = *node;
    return id;
}

// The same for any node. A terminator ends the current block.
static inline NodeId dag_append(Dag *dag, const Node *node) {
    Graph *graph = &dag->graph;
    NodeId id = graph->nodes.count;
    if (node_has_effect(node)) {
        dag->last_effect = id;
        if (opcode_is(node->opcode, OPCODE_TERMINATOR)) {
            graph->blocks.items[dag->block].end_node = id + 1;
            graph->blocks.items[dag->block].first_edge = graph->edges.count;
        }
    }
    return dag_append_pure(dag, node);
}

#endif
