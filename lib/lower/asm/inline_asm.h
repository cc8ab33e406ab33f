// Inline assembly in the DAG: from constraints and IR values to operands of legal types.
#ifndef ISELC_LOWER_ASM_INLINE_ASM_H
#define ISELC_LOWER_ASM_INLINE_ASM_H

#include "lower/asm/plan.h"

// What the instruction that calls the assembly adds to it.
typedef struct AsmSite {
    uint32_t label_count;
    bool is_invoke;
    AsmOrigin origin;
} AsmSite;

// `arguments` has a node for each argument, and `results` gets one for each leaf of the result
// type. An asm goto with outputs gives the number of the exit that it took: 0, or k + 1 for label
// k. Anything else gives NO_NODE.
NodeId dag_inline_asm(Dag *dag, const InlineAsm *assembly, const CallSite *call,
                      const NodeId *arguments, NodeId *results, AsmSite site);
// The same, once the operands have their places.
NodeId dag_planned_asm(Dag *dag, const AsmPlan *plan, NodeId *results);
// Ends the block of an asm goto. Each exit leads to a new block, where its edge's moves can go:
// returns the first.
BlockId dag_leave_asm_goto(Dag *dag, uint32_t label_count);

#endif
