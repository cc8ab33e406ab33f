// The combiner: improvements that depend on a node's users or neighbours, and so cannot be made
// when it is created.
#ifndef ISELC_DAG_COMBINE_H
#define ISELC_DAG_COMBINE_H

#include "dag/dag.h"

// The pass.
void combine(Dag *dag);

#endif
