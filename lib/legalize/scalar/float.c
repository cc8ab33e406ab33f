// The float round. A scalar float of a type that the target lacks is held as the integer with the
// same bits, and every operation on it that does more than move it is expanded.
#include "legalize/scalar/floats.h"

static ValueType held_as(const Dag *dag, ValueType type) {
    bool is_lacking = vt_is_float(type) && !vt_is_vector(type) && !dag_type_is_legal(dag, type);
    return is_lacking ? vt_as_integer(type) : type;
}

static bool involves_lacking_type(const Rewriter *rewriter, const Node *node) {
    for (uint32_t i = 0; i < node_operand_count(node); i++) {
        ValueType type = rewrite_old(rewriter, node_operands(node)[i])->type;
        if (held_as(rewriter->dag, type) != type)
            return true;
    }
    return held_as(rewriter->dag, node->type) != node->type;
}

// The expansions see the operands' own types. The bitcasts that give them those fold away.
static NodeId expand(Rewriter *rewriter, NodeId old) {
    Dag *dag = rewriter->dag;
    Node node = *rewrite_old(rewriter, old);
    if (node_has_effect(&node) || opcode_is(node.opcode, OPCODE_BUILT_IN))
        dag_unsupported(dag, "a floating-point value of this type as an operand here");
    for (unsigned i = 0; i < node_operand_count(&node); i++) {
        NodeId operand = node.operands[i];
        node.operands[i] =
            dag_bitcast(dag, rewrite_old(rewriter, operand)->type, rewriter->map[operand]);
    }
    return dag_bitcast(dag, held_as(dag, node.type), expand_float_operation(dag, &node));
}

// A node that only moves a value takes the integer type. Any other is expanded.
static NodeId rewrite_node(Rewriter *rewriter, NodeId old) {
    Dag *dag = rewriter->dag;
    if (!involves_lacking_type(rewriter, rewrite_old(rewriter, old)))
        return rewrite_copy(rewriter, old);
    Node node = rewrite_mapped(rewriter, old);
    node.type = held_as(dag, node.type);
    switch (node.opcode) {
    case OP_PARAMETER: return dag_parameter(dag, node.type);
    case OP_CONST:
    case OP_WIDE_CONST:
    case OP_UNDEF:
    case OP_FREEZE:
    case OP_LOAD:
    case OP_STORE:
    case OP_SELECT:
    case OP_BITCAST: return dag_add(dag, node);
    default: return expand(rewriter, old);
    }
}

void legalize_floats(Dag *dag) {
    Rewriter rewriter = {.rewrite_node = rewrite_node};
    rewrite_begin(&rewriter, dag);
    rewrite_run(&rewriter);
}
