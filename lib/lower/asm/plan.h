// The plan of one piece of inline assembly: where each of its operands goes.
#ifndef ISELC_LOWER_ASM_PLAN_H
#define ISELC_LOWER_ASM_PLAN_H

#include "dag/nodes.h"
#include "machine/inline_asm.h"

// The IR's side of an operand.
typedef struct AsmValue {
    Text spelling; // the whole constraint, for messages
    Text codes;    // without its prefixes
    AsmDirection direction;
    bool is_early;
    bool is_indirect;        // the argument is the value's address
    NodeId argument;         // NO_NODE for a label or a direct output
    ValueType type;          // VT_VOID if no register could hold it
    AsmConstraint in_memory; // what it can fall back on, if that is of the kind ASM_MEMORY
    NodeId base;             // of its address, if that comes from the IR; otherwise NO_NODE
} AsmValue;

typedef struct AsmPlan {
    AsmStatement *statement;
    ARRAY(AsmValue) values;                      // one for each of the statement's operands
    uint32_t special_clobbers, stacked_clobbers; // a bit for each number
    // How many registers it finds on their stack, how many it pushes, and how many it fails to pop.
    uint32_t stacked_inputs, stacked_outputs, stacked_leftovers;
    bool is_invoke;
    bool uses_stack;  // it may write below the stack pointer
    bool moves_stack; // its text changes the stack pointer, or may
} AsmPlan;

static inline _Noreturn void refuse_constraint(const Dag *dag, Text constraint,
                                               const char *reason) {
    machine_fail_at(dag->machine, dag->origin, "the inline assembly constraint '%.*s' %s",
                    TEXT_ARGUMENTS(constraint), reason);
}

#endif
