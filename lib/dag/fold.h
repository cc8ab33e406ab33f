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

// The value of an operation on constants no wider than 64 bits. False if it is not to be folded.
bool evaluate_node(const Dag *dag, const Node *node, int64_t *result);

NodeId dag_add_unfolded(Dag *dag, const Node *node);
// Empties the graph.
void dag_start_graph(Dag *dag, uint32_t expected_nodes);
// Adds it as it is, at the end.
NodeId dag_append(Dag *dag, const Node *node);

#endif
