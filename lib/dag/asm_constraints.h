// From the constraint string of inline assembly to a place for each of its operands.
#ifndef ISELC_DAG_ASM_CONSTRAINTS_H
#define ISELC_DAG_ASM_CONSTRAINTS_H

#include "dag/dag.h"
#include "machine/inline_asm.h"

// The IR's side of an operand.
typedef struct AsmValue {
    Text spelling; // the whole constraint, for messages
    Text codes;    // without its prefixes
    AsmDirection direction;
    bool is_early;
    bool is_indirect; // the argument is the value's address
    NodeId argument;  // NO_NODE for a label or a direct output
    ValueType type;   // VT_VOID if no register could hold it
} AsmValue;

typedef struct AsmPlan {
    AsmStatement *statement;
    ARRAY(AsmValue) values; // one for each of the statement's operands
} AsmPlan;

// Fails with a diagnostic if the constraints cannot be met.
AsmPlan plan_inline_asm(Dag *dag, const InlineAsm *assembly, const CallSite *call,
                        const NodeId *arguments);

#endif
