// Showing a DAG, for -print-after, -explain and the -view options.
#ifndef ISELC_DAG_PRINT_H
#define ISELC_DAG_PRINT_H

#include "dag/dag.h"

void dag_print(Buffer *out, const Dag *dag);
void dag_print_node(Buffer *out, const Dag *dag, NodeId id);
// In the language of Graphviz.
void dag_print_graph(Buffer *out, const Dag *dag);

#endif
