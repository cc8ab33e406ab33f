// Inline assembly in the DAG: from constraints and IR values to operands of legal types.
#ifndef ISELC_DAG_INLINE_ASM_H
#define ISELC_DAG_INLINE_ASM_H

#include "dag/asm_constraints.h"

// `arguments` has a node for each argument, and `results` gets one for each leaf of the result
// type. Label k of a callbr must become the block's edge k + 1.
void dag_inline_asm(Dag *dag, const InlineAsm *assembly, const CallSite *call,
                    const NodeId *arguments, NodeId *results, uint32_t label_count);
// The same, once the operands have their places.
void dag_planned_asm(Dag *dag, const AsmPlan *plan, NodeId *results);

#endif
