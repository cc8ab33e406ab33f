// Following the values that a debugger may ask for, from the IR through the DAG. The function must
// have a trail: see machine/debug_values.h.
#ifndef ISELC_DAG_DEBUG_VALUES_H
#define ISELC_DAG_DEBUG_VALUES_H

#include "dag/rewrite.h"
#include "machine/debug_values.h"

// `nodes` has the node of each IR instruction, or NO_NODE.
void track_built_values(const Dag *dag, const NodeId *nodes);
void track_rewrite(const Rewriter *rewriter);
// `nodes` are the callee and the arguments that travel in registers.
void track_call(const Dag *dag, MachineInstruction *instruction, const CallDescription *call,
                const NodeId *nodes);

#endif
