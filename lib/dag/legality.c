// Asks the target's tables about types and operations.
#include "dag/legality.h"

#include "target/subtarget.h"

ClassId dag_find_class(const Dag *dag, ValueType type) {
    const TargetTables *tables = dag->machine->tables;
    if (type < VT_I32) // the integers that are always promoted
        return NO_CLASS;
    const LegalType *end = tables->types + dag->machine->global->subtarget->type_count;
    for (const LegalType *legal = tables->types; legal < end; legal++)
        if (legal->type == type && !(legal->needs & ~dag->machine->features))
            return legal->class_id;
    return NO_CLASS;
}

static bool has_rule(const Dag *dag, Opcode opcode, ValueType type, ValueType operand) {
    if (opcode_is(opcode, OPCODE_CORE) ||
        (opcode_is(opcode, OPCODE_SCALAR_CORE) && !vt_is_vector(type)))
        return true;
    if (opcode == OP_BITCAST && dag_class_for(dag, type) == dag_class_for(dag, operand))
        return true;
    return dag->machine->tables->supports(opcode, type, operand, dag->machine->features);
}

bool dag_supports(const Dag *dag, Opcode opcode, ValueType type, ValueType operand) {
    if (opcode_is(opcode, OPCODE_CONDITION))
        return dag_type_is_legal(dag, operand) && !vt_is_vector(operand) &&
               has_rule(dag, opcode, VT_I32, operand);
    if (opcode_is(opcode, OPCODE_CONVERTS) && !dag_type_is_legal(dag, operand))
        return false;
    return (type == VT_VOID || dag_type_is_legal(dag, type)) &&
           has_rule(dag, opcode, type, operand);
}

static Illegal illegal_type(ValueType type) {
    if (vt_is_vector(type))
        return ILLEGAL_VECTOR;
    return vt_is_float(type) ? ILLEGAL_FLOAT : ILLEGAL_INTEGER;
}

// Whether a rule can name the lane: its number is a constant, the vector has at most 128 bits, and
// the lane is more than a bit and fits a scalar register.
static bool lane_is_within_reach(const Dag *dag, ValueType vector, NodeId lane) {
    return dag_is(dag, lane, OP_CONST) && vt_bits(vector) <= 128 && vt_width(vector) > 1 &&
           (vt_is_float(vector) || vt_width(vector) <= vt_width(dag->pointer_type));
}

// Whether an operation on vectors of legal types is one that the vector round must still rewrite.
static bool vector_operation_is_illegal(const Dag *dag, const Node *node, ValueType operand) {
    switch (node->opcode) {
    case OP_BUILD_VECTOR:
    case OP_REDUCE:
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_ANYEXT: return true;
    case OP_ADD:
    case OP_SUB: return vt_width(operand) == 1;
    case OP_SHUFFLE: return operand != node->type || vt_width(operand) == 1;
    case OP_EXTRACT_LANE: return !lane_is_within_reach(dag, operand, node->operands[1]);
    case OP_INSERT_LANE: return !lane_is_within_reach(dag, operand, node->operands[2]);
    default:
        return opcode_is(node->opcode, OPCODE_CONDITION | OPCODE_PAIR) ||
               node->opcode == OP_SELECT || !has_rule(dag, node->opcode, node->type, operand);
    }
}

// Whether the node loads or stores a scalar float at less than the alignment that the target needs
// for those.
static bool access_is_misaligned(const Dag *dag, const Node *node) {
    unsigned needed = dag->isa->lowering->float_access_alignment;
    if (LIKELY(needed == 0) || (node->opcode != OP_LOAD && node->opcode != OP_STORE))
        return false;
    ValueType type = node->opcode == OP_LOAD ? node->type : dag_type(dag, node->operands[1]);
    return vt_is_float(type) && !vt_is_vector(type) && (1U << node->variant) < needed &&
           !(type == VT_F64 && dag_type_is_legal(dag, VT_V2F64));
}

// Whether a node whose own type is illegal makes a scalar of a vector in a way that only the vector
// round knows.
static bool takes_vector_apart(const Dag *dag, const Node *node) {
    switch (node->opcode) {
    case OP_REDUCE: return true;
    case OP_EXTRACT_LANE:
        return !lane_is_within_reach(dag, dag_type(dag, node->operands[0]), node->operands[1]);
    case OP_BITCAST: return vt_width(dag_type(dag, node->operands[0])) == 1;
    default: return false;
    }
}

// Looks at the result's type, and then at the operation. The operands' types are left alone, since
// an operand of an illegal type was noted when it was made.
unsigned dag_illegality(const Dag *dag, const Node *node) {
    if (UNLIKELY(dag->has_scalable) && dag_involves_scalable(dag, node))
        return dag_is_for_scalable_round(dag, node) ? ILLEGAL_SCALABLE : 0;
    if (node->type != VT_VOID && !dag_type_is_legal(dag, node->type))
        return takes_vector_apart(dag, node) ? ILLEGAL_VECTOR : illegal_type(node->type);
    if (opcode_is(node->opcode, OPCODE_CORE) && !vt_is_vector(node->type) &&
        node->opcode != OP_EXTRACT_LANE)
        return access_is_misaligned(dag, node) ? ILLEGAL_OPERATION : 0;
    ValueType operand = node_operand_count(node) ? dag_type(dag, node_operands(node)[0]) : VT_VOID;
    bool is_scalar_select = node->opcode == OP_SELECT && !vt_is_vector(operand);
    if ((vt_is_vector(node->type) || vt_is_vector(operand)) && !is_scalar_select)
        return vector_operation_is_illegal(dag, node, operand) ? ILLEGAL_VECTOR : 0;
    if (operand != VT_VOID && !dag_type_is_legal(dag, operand))
        return 0;
    if (node->opcode == OP_FCMP && !(dag->isa->lowering->float_predicates >> node->variant & 1))
        return ILLEGAL_OPERATION;
    return has_rule(dag, node->opcode, node->type, operand) ? 0 : ILLEGAL_OPERATION;
}

bool dag_is_for_vector_round(const Dag *dag, const Node *node) {
    if (UNLIKELY(dag->has_scalable) && dag_involves_scalable(dag, node))
        return dag_is_for_scalable_round(dag, node);
    bool has_vector = vt_is_vector(node->type);
    if (has_vector && !dag_type_is_legal(dag, node->type))
        return true;
    for (uint32_t i = 0; i < node_operand_count(node); i++) {
        const Node *used = dag_at(dag, node_operands(node)[i]);
        if (vt_is_vector(used->type) &&
            (used->opcode == OP_PARTS || !dag_type_is_legal(dag, used->type)))
            return true;
        has_vector |= vt_is_vector(used->type);
    }
    ValueType operand = node_operand_count(node) ? dag_type(dag, node_operands(node)[0]) : VT_VOID;
    return has_vector && !(node->opcode == OP_SELECT && !vt_is_vector(operand)) &&
           vector_operation_is_illegal(dag, node, operand);
}

void dag_unsupported(const Dag *dag, const char *what) {
    dag->machine->origin = dag->origin;
    machine_unsupported(dag->machine, what);
}

ValueType dag_wider_integer(const Dag *dag, uint64_t width) {
    if (width > MAX_INTEGER_BITS)
        dag_unsupported(dag, "this operation on so wide a type");
    return vt_integer((unsigned)width);
}

ValueType dag_in_whole_bytes(const Dag *dag, ValueType type) {
    unsigned width = vt_width(type);
    return width % 8 ? vt_with_element(type, dag_wider_integer(dag, align_up(width, 8))) : type;
}
