// From the constraint string of inline assembly to a place for each of its operands.
#ifndef ISELC_LOWER_ASM_CONSTRAINTS_H
#define ISELC_LOWER_ASM_CONSTRAINTS_H

#include "lower/asm/plan.h"

// Fails with a diagnostic if the constraints cannot be met.
AsmPlan plan_inline_asm(Dag *dag, const InlineAsm *assembly, const CallSite *call,
                        const NodeId *arguments);

#endif
