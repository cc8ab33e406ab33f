// Counting the uses of nodes, which also finds the dead ones.
#ifndef ISELC_DAG_USES_H
#define ISELC_DAG_USES_H

#include "dag/dag.h"

// Fills in Graph.use_counts and Graph.argument_is_live.
void dag_count_uses(Dag *dag);

#endif
