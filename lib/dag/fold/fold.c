// dag_add_folded, and its dispatch to the folds.
#include "dag/fold/fold.h"

// In the canonical form of a commutative operation, a constant is the second operand.
static inline void move_constant_right(const Dag *dag, Node *node) {
    NodeId left = node_if(opcode_is(node->opcode, OPCODE_COMMUTATIVE), node->operands[0]);
    if (UNLIKELY(dag_is(dag, left, OP_CONST)))
        SWAP(node->operands[0], node->operands[1]);
}

static inline NodeId fold_evaluated(Dag *dag, const Node *node) {
    return dag_is(dag, node->operands[0], OP_CONST) ? fold_constant_operands(dag, node) : NO_NODE;
}

// Evaluates the node if its operands are constants, and otherwise tries the folds for its opcode.
static ALWAYS_INLINE NodeId fold_node(Dag *dag, Node *node) {
    move_constant_right(dag, node);
    NodeId folded;
    switch (node->opcode) {
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
        if (UNLIKELY(vt_is_vector(node->type)) && (folded = fold_uniform_shift(dag, node)))
            return folded;
        // fall through
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_UDIV:
    case OP_UREM: return (folded = fold_evaluated(dag, node)) ? folded : fold_arithmetic(dag, node);
    case OP_SDIV:
    case OP_SREM:
    case OP_SEXT8:
    case OP_SEXT16:
    case OP_CTPOP:
    case OP_CTLZ:
    case OP_CTTZ:
    case OP_BSWAP: return fold_evaluated(dag, node);
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_ANYEXT:
        return (folded = fold_evaluated(dag, node)) ? folded : fold_conversion(dag, node);
    case OP_BITCAST: return fold_conversion(dag, node);
    case OP_FREEZE: return fold_freeze(dag, node);
    case OP_LOW_HALF:
    case OP_HIGH_HALF: return fold_half(dag, node);
    case OP_ICMP: return (folded = fold_evaluated(dag, node)) ? folded : fold_condition(dag, node);
    case OP_FCMP:
    case OP_SELECT:
    case OP_BRANCH: return fold_condition(dag, node);
    case OP_EXTRACT_LANE: return fold_extract_lane(dag, node);
    case OP_BUILD_VECTOR: return fold_build_vector(dag, node);
    case OP_SHUFFLE: return fold_shuffle(dag, node);
    case OP_SPLAT:
        return dag_is(dag, node->operands[0], OP_CONST)
                   ? dag_constant(dag, node->type, dag_at(dag, node->operands[0])->value)
                   : NO_NODE;
    default: return NO_NODE;
    }
}

NodeId dag_add_folded(Dag *dag, Node *node) {
    if (UNLIKELY(dag->has_undefined))
        define_operands(dag, node);
    NodeId folded = fold_node(dag, node);
    return folded ? folded : dag_add_unfolded(dag, node);
}
