// Simplifying a node as it is created. Private to the DAG.
#ifndef ISELC_DAG_FOLD_H
#define ISELC_DAG_FOLD_H

#include "dag/dag.h"

// Returns a simpler node that has the same value, or NO_NODE. Either way it may first put `node`
// in its canonical form. It never makes an operation that the target lacks out of one that it has.
NodeId fold_node(Dag *dag, Node *node);
NodeId fold_arithmetic(Dag *dag, Node *node);
NodeId fold_condition(Dag *dag, Node *node);
NodeId fold_loaded_bytes(Dag *dag, const Node *node);
NodeId fold_moved_lanes(Dag *dag, const Node *shuffle);
NodeId fold_uniform_shift(Dag *dag, const Node *shift);
NodeId fold_lane_of_shuffle(Dag *dag, const Node *extraction, const Node *shuffle, unsigned lane);
NodeId fold_freeze(Dag *dag, const Node *node);

// Whether an operand of the operation may be an `undef` node.
bool opcode_accepts_undefined(Opcode opcode);
// Puts zero in place of each `undef` operand that the node does not accept.
void define_operands(Dag *dag, Node *node);

// For an integer operation or compare whose first operand is a `const`. Gives its value, if any
// other operand is one too and none has more than 64 bits.
NodeId fold_constant_operands(Dag *dag, const Node *node);

NodeId dag_add_shared(Dag *dag, const Node *node);

// For a node that there is no point in trying to fold.
static inline NodeId dag_add_unfolded(Dag *dag, const Node *node) {
    return dag->direct ? dag->direct->add_node(dag, node) : dag_add_shared(dag, node);
}

// Empties the graph.
void dag_start_graph(Dag *dag, uint32_t expected_nodes);

// Adds it as it is, at the end, where there must be room. It must have no effect.
static inline NodeId dag_append_pure(Dag *dag, const Node *node) {
    Graph *graph = &dag->graph;
    NodeId id = graph->nodes.count++;
    graph->origins[id] = dag->origin;
    graph->nodes.items[id] = *node;
    return id;
}

// The same for any node.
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
