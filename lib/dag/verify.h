// The DAG's verifier.
#ifndef ISELC_DAG_VERIFY_H
#define ISELC_DAG_VERIFY_H

#include "dag/dag.h"

// A graph that breaks an invariant is an internal error.
void dag_verify(const Dag *dag);

#endif
