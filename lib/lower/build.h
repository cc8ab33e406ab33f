// Building the DAG of a function from its IR.
#ifndef ISELC_LOWER_BUILD_H
#define ISELC_LOWER_BUILD_H

#include "dag/nodes.h"

// The pass.
Dag *build_dag(MachineFunction *machine, const Function *function);
// Its walk, into a DAG that is empty.
void build_function(Dag *dag, const Function *function);

#endif
