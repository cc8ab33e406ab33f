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

static inline NodeId asm_input_value(Dag *dag, const AsmValue *value) {
    return value->is_indirect ? dag_load(dag, value->type, access_aligned(value->argument, 1))
                              : value->argument;
}

// Of the temporary for a value that the IR does not have in memory. An instruction may need a
// vector to be aligned to its size.
static inline uint32_t asm_temporary_alignment(const Dag *dag, const AsmValue *value) {
    enum { WIDEST_VECTOR = 64 };
    uint32_t most = vt_is_vector(value->type) ? WIDEST_VECTOR : dag->abi->layout.stack_alignment;
    return MIN((uint32_t)round_up_to_power_of_two(vt_bytes(value->type)), most);
}

static inline _Noreturn void refuse_constraint(const Dag *dag, Text constraint,
                                               const char *reason) {
    machine_fail_at(dag->machine, dag->origin, "the inline assembly constraint '%.*s' %s",
                    TEXT_ARGUMENTS(constraint), reason);
}

#endif
