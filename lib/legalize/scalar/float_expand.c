// Floating-point operations that the target lacks, in terms of others or of their bits.
#include "legalize/scalar/floats.h"

// ---- Signs ----

static NodeId sign_bits(Dag *dag, ValueType type) {
    return dag_bit_range(dag, vt_as_integer(type), vt_width(type) - 1, vt_width(type));
}

// The sign is that of the leading half, and both halves change theirs together.
static NodeId change_sign_of_doubles(Dag *dag, const Node *node) {
    NodeId old = dag_leading_double(dag, node->operands[0]);
    Node change = {.opcode = node->opcode, .type = VT_F64, .operands = {old}};
    if (node->opcode == OP_COPYSIGN)
        change.operands[1] = dag_leading_double(dag, node->operands[1]);
    NodeId leading = dag_add(dag, change);
    NodeId flip = dag_float_bits(dag, old);
    flip = dag_binary(dag, OP_XOR, flip, dag_float_bits(dag, leading));
    NodeId trailing = dag_float_bits(dag, dag_trailing_double(dag, node->operands[0]));
    return dag_join_doubles(dag, leading,
                            dag_bitcast(dag, VT_F64, dag_binary(dag, OP_XOR, trailing, flip)));
}

static NodeId change_sign(Dag *dag, const Node *node) {
    if (node->type == VT_DOUBLE_DOUBLE)
        return change_sign_of_doubles(dag, node);
    NodeId bits = dag_float_bits(dag, node->operands[0]);
    if (node->opcode == OP_FNEG)
        return dag_bitcast(dag, node->type,
                           dag_binary(dag, OP_XOR, bits, sign_bits(dag, node->type)));
    bits = dag_extend_in_place(dag, OP_ZEXT, bits, vt_width(node->type) - 1);
    if (node->opcode == OP_COPYSIGN) {
        NodeId other = dag_float_bits(dag, node->operands[1]);
        bits = dag_binary(dag, OP_OR, bits,
                          dag_binary(dag, OP_AND, other, sign_bits(dag, node->type)));
    }
    return dag_bitcast(dag, node->type, bits);
}

// ---- Minima and maxima ----

// A compare and a select, with further selects for what the operation says of NaNs and of zeros.
static NodeId expand_extremum(Dag *dag, const Node *node) {
    NodeId a = node->operands[0], b = node->operands[1];
    bool is_least = node->opcode == OP_MINNUM || node->opcode == OP_MINIMUM;
    NodeId prefers_a = dag_float_compare(dag, is_least ? FLOAT_OLT : FLOAT_OGT, a, b);
    NodeId result = dag_select(dag, prefers_a, a, b);
    if (node->variant != EITHER_ZERO) {
        // Equal numbers can differ only in the sign of zero.
        NodeId tie = dag_float_bits(dag, a);
        tie = dag_binary(dag, is_least ? OP_OR : OP_AND, tie, dag_float_bits(dag, b));
        tie = dag_bitcast(dag, node->type, tie);
        result = dag_select(dag, dag_float_compare(dag, FLOAT_OEQ, a, b), tie, result);
    }
    if (opcode_is_minnum_or_maxnum(node->opcode))
        return dag_select(dag, dag_float_compare(dag, FLOAT_UNO, b, b), a, result);
    NodeId nan = dag_binary(dag, OP_FADD, a, b);
    return dag_select(dag, dag_float_compare(dag, FLOAT_UNO, a, b), nan, result);
}

// ---- Compares ----

// A bit for each predicate that takes one compare, if its operands may be swapped.
static unsigned direct_predicates(const Dag *dag) {
    unsigned given = dag->isa->lowering->float_predicates, direct = given;
    for (FloatPredicate predicate = FLOAT_OEQ; predicate < FLOAT_TRUE; predicate++)
        direct |= (given >> predicate & 1) << float_predicate_swapped(predicate);
    return direct;
}

static NodeId compare_twice(Dag *dag, FloatPredicate wanted, NodeId a, NodeId b, unsigned usable) {
    for (FloatPredicate first = FLOAT_OEQ; first < FLOAT_TRUE; first++) {
        for (FloatPredicate second = first + 1; second < FLOAT_TRUE; second++) {
            bool is_union = (first | second) == wanted;
            if (!(usable >> first & usable >> second & 1) ||
                !(is_union || (first & second) == wanted))
                continue;
            NodeId one = dag_float_compare(dag, first, a, b);
            return dag_binary(dag, is_union ? OP_OR : OP_AND, one,
                              dag_float_compare(dag, second, a, b));
        }
    }
    return NO_NODE;
}

static NodeId compare_by_other_predicates(Dag *dag, FloatPredicate wanted, NodeId a, NodeId b) {
    unsigned direct = direct_predicates(dag);
    FloatPredicate inverse = float_predicate_inverse(wanted);
    if (direct >> wanted & 1)
        return dag_float_compare(dag, float_predicate_swapped(wanted), b, a);
    if (direct >> inverse & 1)
        return dag_invert_condition(dag, dag_float_compare(dag, inverse, a, b));
    NodeId result = compare_twice(dag, wanted, a, b, direct);
    return result ? result : dag_invert_condition(dag, compare_twice(dag, inverse, a, b, direct));
}

static NodeId compare_doubles(Dag *dag, FloatPredicate predicate, NodeId a, NodeId b) {
    NodeId leading_a = dag_leading_double(dag, a), leading_b = dag_leading_double(dag, b);
    NodeId trailing_a = dag_trailing_double(dag, a), trailing_b = dag_trailing_double(dag, b);
    NodeId ties = dag_float_compare(dag, FLOAT_OEQ, leading_a, leading_b);
    a = dag_select(dag, ties, trailing_a, leading_a);
    return dag_float_compare(dag, predicate, a, dag_select(dag, ties, trailing_b, leading_b));
}

static NodeId expand_compare(Dag *dag, const Node *node) {
    NodeId a = node->operands[0], b = node->operands[1];
    ValueType type = dag_type(dag, a);
    if (type == VT_DOUBLE_DOUBLE)
        return compare_doubles(dag, node->variant, a, b);
    if (dag_supports(dag, OP_FCMP, node->type, type))
        return compare_by_other_predicates(dag, node->variant, a, b);
    return NO_NODE;
}

// ---- Moves between classes of registers ----

static NodeId move_through_memory(Dag *dag, const Node *node) {
    unsigned operand_bytes = vt_bytes(dag_type(dag, node->operands[0]));
    unsigned bytes = (unsigned)round_up_to_power_of_two(MAX(operand_bytes, vt_bytes(node->type)));
    Access slot = access_aligned(dag_temporary(dag, bytes, bytes), bytes);
    dag_store(dag, slot, node->operands[0]);
    if (node->opcode == OP_JOIN)
        dag_store(dag, dag_access_at(dag, slot, operand_bytes), node->operands[1]);
    if (node->opcode == OP_HIGH_HALF)
        slot = dag_access_at(dag, slot, vt_bytes(node->type));
    return dag_load(dag, node->type, slot);
}

// ---- The dispatch ----

static NodeId resize_doubles(Dag *dag, const Node *node) {
    NodeId value = node->operands[0];
    if (node->type == VT_DOUBLE_DOUBLE) {
        NodeId leading = dag_float_resize(dag, VT_F64, value);
        return dag_join_doubles(dag, leading, dag_constant(dag, VT_F64, 0));
    }
    if (dag_type(dag, value) == VT_DOUBLE_DOUBLE)
        return dag_float_resize(dag, node->type, dag_leading_double(dag, value));
    return NO_NODE;
}

// NO_NODE if the operation needs the library.
static NodeId expand_scalar_inline(Dag *dag, const Node *node) {
    if (vt_is_half_sized_float(node->type) ||
        vt_is_half_sized_float(dag_type(dag, node->operands[0])))
        return expand_half_operation(dag, node);
    switch (node->opcode) {
    case OP_MINNUM:
    case OP_MAXNUM:
    case OP_MINIMUM:
    case OP_MAXIMUM: return expand_extremum(dag, node);
    case OP_FCMP: return expand_compare(dag, node);
    case OP_FPEXT:
    case OP_FPTRUNC: return resize_doubles(dag, node);
    case OP_FPTOSI:
    case OP_FPTOUI: return expand_float_to_integer(dag, node);
    case OP_SITOFP:
    case OP_UITOFP: return expand_integer_to_float(dag, node);
    default: return NO_NODE;
    }
}

// Changes of sign and moves work on the bits, for any type. Other scalar operations are expanded
// inline if they can be, and otherwise call the library.
NodeId expand_float_operation(Dag *dag, const Node *node) {
    switch (node->opcode) {
    case OP_FNEG:
    case OP_FABS:
    case OP_COPYSIGN: return change_sign(dag, node);
    case OP_BITCAST:
    case OP_JOIN:
    case OP_LOW_HALF:
    case OP_HIGH_HALF: return move_through_memory(dag, node);
    default: break;
    }
    if (vt_is_vector(node->type))
        return node->opcode >= OP_MINNUM && node->opcode <= OP_MAXIMUM ? expand_extremum(dag, node)
                                                                       : NO_NODE;
    NodeId result = expand_scalar_inline(dag, node);
    if (!result)
        result = expand_to_library_call(dag, node);
    if (!result)
        dag_unsupported(dag, "arithmetic on this floating-point type on this target");
    return result;
}
