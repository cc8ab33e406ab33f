// Following the values that a debugger may ask for, from the IR through the DAG. The function must
// have a trail: see machine/trail.h.
#ifndef ISELC_DAG_TRAIL_H
#define ISELC_DAG_TRAIL_H

#include "dag/rewrite.h"
#include "machine/trail.h"

// `nodes` has the node of each IR instruction, or NO_NODE.
void trail_built(const Dag *dag, const NodeId *nodes);
void trail_rewritten(const Rewriter *rewriter);
// `nodes` are the callee and the arguments that travel in registers.
void trail_call(const Dag *dag, MachineInstruction *instruction, const CallDescription *call,
                const NodeId *nodes);

#endif
