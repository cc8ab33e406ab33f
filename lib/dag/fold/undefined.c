// Undefined operands, and `freeze`. target/opcodes.def states the rules that these folds keep.
#include "dag/fold/fold.h"

bool opcode_accepts_undefined(Opcode opcode) {
    switch (opcode) {
    case OP_TRUNC:
    case OP_ANYEXT:
    case OP_BITCAST:
    case OP_JOIN:
    case OP_LOW_HALF:
    case OP_HIGH_HALF:
    case OP_INSERT_LANE:
    case OP_INSERT_VECTOR:
    case OP_SHUFFLE:
    case OP_NARROW:
    case OP_NARROW_SIGNED:
    case OP_NARROW_UNSIGNED:
    case OP_NARROW_TO_UNSIGNED:
    case OP_NARROW_FPTOSI:
    case OP_FNARROW:
    case OP_LOAD:
    case OP_STORE:
    case OP_STORE8:
    case OP_STORE16: return true;
    default: return opcode_is(opcode, OPCODE_LIST);
    }
}

// An expansion may read a joined value whole and by halves, and both must find the same.
static NodeId with_defined_halves(Dag *dag, NodeId id) {
    Node join = *dag_at(dag, id);
    if (join.opcode != OP_JOIN ||
        !(dag_is(dag, join.operands[0], OP_UNDEF) || dag_is(dag, join.operands[1], OP_UNDEF)))
        return id;
    for (unsigned i = 0; i < 2; i++)
        join.operands[i] = dag_defined(dag, join.operands[i]);
    return dag_add(dag, join);
}

void define_operands(Dag *dag, Node *node) {
    if (opcode_accepts_undefined(node->opcode))
        return;
    for (unsigned i = 0; i < opcode_info[node->opcode].operand_count; i++)
        node->operands[i] = with_defined_halves(dag, dag_defined(dag, node->operands[i]));
}

// A compare of frozen operands is never poison, and a branch can still absorb it.
NodeId fold_freeze(Dag *dag, const Node *node) {
    Node value = *dag_at(dag, node->operands[0]);
    if (opcode_is(value.opcode, OPCODE_FLOATING) || value.opcode == OP_FREEZE)
        return node->operands[0];
    if (value.opcode != OP_ICMP && value.opcode != OP_FCMP)
        return NO_NODE;
    for (unsigned i = 0; i < 2; i++)
        value.operands[i] = dag_freeze(dag, value.operands[i]);
    return dag_add(dag, value);
}
