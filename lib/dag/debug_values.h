// Debug value tracking from the IR through the DAG: see machine/debug_values.h. Call these only if
// the function has a tracker.
#ifndef ISELC_DAG_DEBUG_VALUES_H
#define ISELC_DAG_DEBUG_VALUES_H

#include "dag/rewrite.h"
#include "machine/debug_values.h"

// Chooses the IR values to track, once the DAG is built. `nodes` has the node of each IR
// instruction, or NO_NODE.
void track_built_values(const Dag *dag, const NodeId *nodes);
// Moves the tracked values from the old graph to the new one, at the end of a rewrite.
void track_rewrite(const Rewriter *rewriter);
// Records what a selected call passes. `nodes` are the callee and then the arguments that travel in
// registers.
void track_call(const Dag *dag, MachineInstruction *instruction, const CallDescription *call,
                const NodeId *nodes);

#endif
