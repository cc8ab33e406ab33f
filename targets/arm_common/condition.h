// The condition codes, which ARM and AArch64 number, spell and set in the same way.
#ifndef ISELC_ARM_COMMON_CONDITION_H
#define ISELC_ARM_COMMON_CONDITION_H

#include "emit/printer.h"
#include "select/select.h"

// As they are encoded: each is next to its inverse.
typedef enum Condition {
    CONDITION_EQ,
    CONDITION_NE,
    CONDITION_HS,
    CONDITION_LO,
    CONDITION_MI,
    CONDITION_PL,
    CONDITION_VS,
    CONDITION_VC,
    CONDITION_HI,
    CONDITION_LS,
    CONDITION_GE,
    CONDITION_LT,
    CONDITION_GT,
    CONDITION_LE,
} Condition;

// For LoweringHooks.float_predicates. "Ordered and unequal" and its inverse need two conditions.
#define TESTABLE_FLOAT_PREDICATES \
    (UINT16_MAX & ~(1 << FLOAT_FALSE | 1 << FLOAT_TRUE | 1 << FLOAT_ONE | 1 << FLOAT_UEQ))

// The condition that tests the predicate after a comparison, which is OP_ICMP or OP_FCMP.
Condition condition_for(Opcode comparison, unsigned predicate);

// ---- For rules: conditions as operands ----

// The condition that tests the result of a comparison.
static inline MachineOperand condition(const Selector *selector, NodeId node) {
    const Node *comparison = node_at(selector, node);
    return operand_immediate(condition_for(comparison->opcode, comparison->variant));
}

// The same, for a comparison of integers that is emitted with its operands swapped.
static inline MachineOperand swapped_condition(const Selector *selector, NodeId node) {
    IntPredicate swapped = int_predicate_swapped(node_at(selector, node)->variant);
    return operand_immediate(condition_for(OP_ICMP, swapped));
}

static inline MachineOperand inverse(const Selector *selector, MachineOperand tested) {
    (void)selector;
    return operand_immediate(tested.value ^ 1);
}

// ---- In instructions ----

// For CodeHooks.invert_branch. A branch's first operand is its condition.
void invert_branch_condition(MachineInstruction *branch);

static inline void print_condition(Printer *printer, const MachineOperand *tested) {
    buffer_bytes(printer->out, &"eqnehslomiplvsvchilsgeltgtle"[2 * tested->value], 2);
}

#endif
