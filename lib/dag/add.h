// dag_add, the one way to create a node that may fold, and the shorthands that only fill in a Node
// for it. Any operation may be created on any type, at any stage.
//
// Folding is recursive by nature: a fold replaces a node by simpler ones, which may fold in their
// turn. That is the only circle among the files of this folder, and it always passes through
// dag_add_folded. A fold may use this header and the layers below it, but nothing of dag/nodes.h.
#ifndef ISELC_DAG_ADD_H
#define ISELC_DAG_ADD_H

#include "dag/constants.h"
#include "dag/storage.h"

// Folds the node, and gives what is left of it to the strategy. It may change `*node`.
NodeId dag_add_folded(Dag *dag, Node *node);

static inline NodeId dag_add(Dag *dag, Node node) {
    return dag_add_folded(dag, &node);
}

static inline NodeId dag_unary(Dag *dag, Opcode opcode, ValueType type, NodeId a) {
    return dag_add(dag, (Node){.opcode = opcode, .type = type, .operands = {a}});
}

// The result has the type of `a`.
static inline NodeId dag_binary(Dag *dag, Opcode opcode, NodeId a, NodeId b) {
    return dag_add(dag, (Node){.opcode = opcode, .type = dag_type(dag, a), .operands = {a, b}});
}

// The result has the type of `b`.
static inline NodeId dag_ternary(Dag *dag, Opcode opcode, NodeId a, NodeId b, NodeId c) {
    return dag_add(dag, (Node){.opcode = opcode, .type = dag_type(dag, b), .operands = {a, b, c}});
}

// Extends with `extension` (OP_ZEXT, OP_SEXT or OP_ANYEXT), truncates or does nothing.
static inline NodeId dag_resize(Dag *dag, Opcode extension, ValueType type, NodeId a) {
    unsigned width = vt_width(dag_type(dag, a));
    if (width == vt_width(type))
        return a;
    return dag_unary(dag, width < vt_width(type) ? extension : OP_TRUNC, type, a);
}

// `a` with a constant of its own type.
static inline NodeId dag_binary_constant(Dag *dag, Opcode opcode, NodeId a, int64_t value) {
    return dag_binary(dag, opcode, a, dag_constant(dag, dag_type(dag, a), value));
}

static inline NodeId dag_not(Dag *dag, NodeId a) {
    return dag_binary_constant(dag, OP_XOR, a, -1);
}

// Clears the bits of each lane above the low `width`.
static inline NodeId dag_keep_low_bits(Dag *dag, NodeId a, unsigned width) {
    ValueType type = dag_type(dag, a);
    return width == vt_width(type) ? a
                                   : dag_binary(dag, OP_AND, a, dag_bit_range(dag, type, 0, width));
}

static inline NodeId dag_negate(Dag *dag, NodeId a) {
    return dag_binary(dag, OP_SUB, dag_constant(dag, dag_type(dag, a), 0), a);
}

static inline NodeId dag_bitcast(Dag *dag, ValueType type, NodeId a) {
    return dag_type(dag, a) == type ? a : dag_unary(dag, OP_BITCAST, type, a);
}

static inline NodeId dag_freeze(Dag *dag, NodeId node) {
    return dag_unary(dag, OP_FREEZE, dag_type(dag, node), node);
}

// A condition has Dag.boolean_type; on vectors, lanes of i1. Conditions combine by and and or.
static inline NodeId dag_condition(Dag *dag, Opcode opcode, unsigned variant, NodeId a, NodeId b) {
    ValueType operand = dag_type(dag, a);
    ValueType type = vt_is_vector(operand) ? vt_with_width(operand, 1) : dag->boolean_type;
    return dag_add(
        dag,
        (Node){.opcode = opcode, .variant = (uint8_t)variant, .type = type, .operands = {a, b}});
}

static inline NodeId dag_compare(Dag *dag, IntPredicate predicate, NodeId a, NodeId b) {
    return dag_condition(dag, OP_ICMP, predicate, a, b);
}

static inline NodeId dag_compare_constant(Dag *dag, IntPredicate predicate, NodeId a,
                                          int64_t value) {
    return dag_compare(dag, predicate, a, dag_constant(dag, dag_type(dag, a), value));
}

static inline NodeId dag_float_compare(Dag *dag, FloatPredicate predicate, NodeId a, NodeId b) {
    return dag_condition(dag, OP_FCMP, predicate, a, b);
}

static inline NodeId dag_invert_condition(Dag *dag, NodeId condition) {
    return dag_binary_constant(dag, OP_XOR, condition, 1);
}

static inline NodeId dag_select(Dag *dag, NodeId condition, NodeId if_true, NodeId if_false) {
    return dag_ternary(dag, OP_SELECT, condition, if_true, if_false);
}

#endif
