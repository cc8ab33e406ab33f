// Loop strength reduction: values that are linear in an induction variable get cheaper formulas.
// strength_reduction.c explains how.
#ifndef ISELC_DAG_PASSES_STRENGTH_REDUCTION_H
#define ISELC_DAG_PASSES_STRENGTH_REDUCTION_H

#include "dag/dag.h"

void reduce_loop_strength(Dag *dag);

#endif
