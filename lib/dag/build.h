// Building the DAG of a function from its IR.
#ifndef ISELC_DAG_BUILD_H
#define ISELC_DAG_BUILD_H

#include "dag/dag.h"

// The pass.
Dag *build_dag(MachineFunction *machine, const Function *function);

#endif
