// Which nodes on scalable vectors the target can select as they are.
#include "dag/legality.h"

bool dag_involves_scalable(const Dag *dag, const Node *node) {
    bool involves = vt_is_scalable(node->type);
    for (uint32_t i = 0; i < node_operand_count(node); i++)
        involves |= vt_is_scalable(dag_type(dag, node_operands(node)[i]));
    return involves;
}

bool dag_fills_register(const Dag *dag, ValueType type) {
    return dag_type_is_legal(dag, type) &&
           !dag_type_is_legal(dag, vt_with_lanes(type, 2 * vt_lanes(type)));
}

static bool is_illegal_scalable(const Dag *dag, ValueType type) {
    return vt_is_scalable(type) && !dag_type_is_legal(dag, type);
}

bool dag_has_illegal_scalable_type(const Dag *dag, const Node *node) {
    for (uint32_t i = 0; i < node_operand_count(node); i++)
        if (is_illegal_scalable(dag, dag_type(dag, node_operands(node)[i])))
            return true;
    return is_illegal_scalable(dag, node->type);
}

// A predicate is in memory as it is in a register only if it has a lane for every bit of that.
static bool can_access(const Dag *dag, ValueType type) {
    return vt_width(type) > 1 || dag_fills_register(dag, type);
}

// Whether every bit stays where it is in the register.
static bool is_free_cast(const Dag *dag, ValueType to, ValueType from) {
    return vt_lanes(to) == vt_lanes(from) ||
           (dag_class_for(dag, to) == dag_class_for(dag, from) && dag_fills_register(dag, to) &&
            dag_fills_register(dag, from));
}

// For a node whose scalable types are legal.
static bool is_in_legal_form(const Dag *dag, const Node *node) {
    if (opcode_is(node->opcode, OPCODE_BUILT_IN) || node->opcode == OP_CONST)
        return true;
    if (opcode_is(node->opcode, OPCODE_LIST | OPCODE_CONDITION))
        return false;
    ValueType operand = dag_type(dag, node->operands[0]);
    switch (node->opcode) {
    case OP_LOAD: return can_access(dag, node->type);
    case OP_STORE: return can_access(dag, dag_type(dag, node->operands[1]));
    case OP_LOAD_ACTIVE:
    case OP_GATHER: return vt_width(node->type) > 1;
    case OP_STORE_ACTIVE:
    case OP_SCATTER: return vt_width(dag_type(dag, node->operands[1])) > 1;
    case OP_BITCAST: return is_free_cast(dag, node->type, operand);
    case OP_EXTRACT_LANE:
        return vt_width(operand) > 1 && dag_type_is_legal(dag, node->type) &&
               dag_is(dag, node->operands[1], OP_CONST) &&
               node_unsigned(dag_at(dag, node->operands[1])) < vt_lanes(operand);
    case OP_SPLAT:
    case OP_SERIES: return vt_width(node->type) > 1 && dag_type_is_legal(dag, operand);
    case OP_SPLICE: return vt_width(node->type) > 1 && node->variant == SPLICE_AFTER_FIRST;
    case OP_COMPARE_LANES:
    case OP_FCOMPARE_LANES:
    case OP_REDUCE_LANES:
    case OP_REINTERPRET: return true;
    default:
        return dag->machine->tables->supports(node->opcode, node->type, operand,
                                              dag->machine->features);
    }
}

bool dag_is_for_scalable_round(const Dag *dag, const Node *node) {
    return dag_has_illegal_scalable_type(dag, node) || !is_in_legal_form(dag, node);
}
