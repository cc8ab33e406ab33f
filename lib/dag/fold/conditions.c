// Simplifying compares, and the selects and branches that use them.
#include "dag/fold/fold.h"

// Rewrites a compare with a constant next to zero as one with zero, which every target does best.
static void compare_with_zero(Dag *dag, Node *node, int64_t constant) {
    static const struct {
        uint8_t from, to;
        int8_t constant;
    } forms[] = {
        {INT_ULT, INT_EQ, 1},  {INT_UGE, INT_NE, 1},   {INT_UGT, INT_NE, 0},
        {INT_ULE, INT_EQ, 0},  {INT_SGT, INT_SGE, -1}, {INT_SLE, INT_SLT, -1},
        {INT_SLT, INT_SLE, 1}, {INT_SGE, INT_SGT, 1},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (forms[i].from == node->variant && forms[i].constant == constant) {
            node->variant = forms[i].to;
            node->operands[1] = dag_constant(dag, dag_type(dag, node->operands[1]), 0);
            return;
        }
    }
}

// Folds x == 0 or x != 0, where x is an extension or is itself a condition.
static NodeId fold_test(Dag *dag, Node *node) {
    NodeId tested = node->operands[0];
    const Node *a = dag_at(dag, tested);
    if (a->opcode == OP_ZEXT || a->opcode == OP_SEXT)
        return dag_compare_constant(dag, node->variant, a->operands[0], 0);
    if (a->type == node->type && (opcode_is(a->opcode, OPCODE_CONDITION) || a->type == VT_I1))
        return node->variant == INT_NE ? tested : dag_invert_condition(dag, tested);
    return NO_NODE;
}

static NodeId fold_compare(Dag *dag, Node *node) {
    if (dag_is(dag, node->operands[0], OP_CONST) && !dag_is(dag, node->operands[1], OP_CONST)) {
        SWAP(node->operands[0], node->operands[1]);
        node->variant = int_predicate_swapped(node->variant);
    }
    const Node *b = dag_at(dag, node->operands[1]);
    if (b->opcode != OP_CONST || vt_is_vector(node->type) || node->type != dag->boolean_type)
        return NO_NODE;
    if (!int_predicate_is_equality(node->variant) && b->value >= -1 && b->value <= 1)
        compare_with_zero(dag, node, b->value);
    if (int_predicate_is_equality(node->variant) && dag_is_value(dag, node->operands[1], 0))
        return fold_test(dag, node);
    return NO_NODE;
}

static const uint64_t SINGLE_INFINITY_BITS = 0x7f800000, DOUBLE_INFINITY_BITS = 0x7ff0000000000000;

// 1 for positive infinity, -1 for negative, and otherwise 0.
static int infinity_sign(const Node *node) {
    if (node->opcode != OP_CONST || (node->type != VT_F32 && node->type != VT_F64))
        return 0;
    uint64_t magnitude = node_unsigned(node) & low_mask(vt_width(node->type) - 1);
    if (magnitude != (node->type == VT_F32 ? SINGLE_INFINITY_BITS : DOUBLE_INFINITY_BITS))
        return 0;
    return node->value < 0 ? -1 : 1;
}

// Nothing lies beyond an infinity, so some compares with one always hold, and some never do.
static NodeId fold_float_compare(Dag *dag, const Node *node) {
    int sign = infinity_sign(dag_at(dag, node->operands[1]));
    FloatPredicate never = !sign ? FLOAT_FALSE : sign > 0 ? FLOAT_OGT : FLOAT_OLT;
    unsigned possible = node->variant & ~never;
    if (possible != FLOAT_FALSE && possible != (FLOAT_TRUE & ~never))
        return NO_NODE;
    return dag_constant(dag, node->type, possible != FLOAT_FALSE);
}

// Once integers are legal, what a select or branch tests must be a condition node.
static void require_condition(Dag *dag, Node *node) {
    const Node *tested = dag_at(dag, node->operands[0]);
    if (tested->type != VT_I32 || opcode_is(tested->opcode, OPCODE_CONDITION))
        return;
    Node test = {OP_ICMP, INT_NE, 0, VT_I32, .operands = {node->operands[0]}};
    // The inverse of a condition that has no inverse of its own.
    if (tested->opcode == OP_XOR && dag_is_value(dag, tested->operands[1], 1)) {
        test.variant = INT_EQ;
        test.operands[0] = tested->operands[0];
    }
    test.operands[1] = dag_constant(dag, VT_I32, 0);
    node->operands[0] = dag_add_unfolded(dag, &test);
}

// Settles a select whose condition is known or whose sides agree, and undoes a negated condition. A
// select of i1 with a constant side is an `and` or an `or`.
static NodeId fold_select(Dag *dag, Node *node) {
    NodeId condition = node->operands[0];
    NodeId if_true = node->operands[1];
    NodeId if_false = node->operands[2];
    const Node *tested = dag_at(dag, condition);
    if (tested->opcode == OP_CONST)
        return tested->value ? if_true : if_false;
    if (if_true == if_false)
        return if_true;
    if (tested->opcode == OP_XOR && dag_is(dag, tested->operands[1], OP_CONST) &&
        node_unsigned(dag_at(dag, tested->operands[1])) == 1)
        return dag_select(dag, tested->operands[0], if_false, if_true);
    if (tested->type == node->type && vt_width(node->type) == 1) {
        if (dag_is_value(dag, if_false, 0))
            return dag_binary(dag, OP_AND, condition, if_true);
        if (dag_is_value(dag, if_true, -1))
            return dag_binary(dag, OP_OR, condition, if_false);
    }
    require_condition(dag, node);
    return NO_NODE;
}

NodeId fold_condition(Dag *dag, Node *node) {
    switch (node->opcode) {
    case OP_ICMP: return fold_compare(dag, node);
    case OP_FCMP: return fold_float_compare(dag, node);
    case OP_SELECT: return fold_select(dag, node);
    default: require_condition(dag, node); return NO_NODE;
    }
}
