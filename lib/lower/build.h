// Lowering: building the DAG of a function from its IR. Each folder here uses only those before it:
//
//   helpers/        what needs only a DAG, and serves the legaliser and the targets too: calls,
//                   atomics, block copies, the stack pointer
//   asm/            inline assembly, which also needs only a DAG
//   values/         the Builder, and the nodes of the IR's values, constants and edges
//   function/       what is added to a function as a whole: stack guard, profiling, shared slots
//   intrinsics/     a lowering for each intrinsic
//   gc/             stack maps, statepoints and the shadow stack
//   instructions/   a file for each kind of instruction
//   build.c         the walk over the function
#ifndef ISELC_LOWER_BUILD_H
#define ISELC_LOWER_BUILD_H

#include "dag/dag.h"

// The pass.
Dag *build_dag(MachineFunction *machine, const Function *function);
// Its walk, into a DAG that is empty.
void build_function(Dag *dag, const Function *function);

#endif
