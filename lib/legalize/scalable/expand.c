// Operations on scalable vectors that work lane by lane, in terms of those that the target has.
#include "legalize/scalable/scalable.h"
#include "legalize/scalar/integers.h"

// ---- In wider lanes ----

// How the operands must be extended for the operation to give the same low bits in wider lanes.
// OP_UNDEF if no way will do.
static Opcode extension_for(const Node *node) {
    switch (node->opcode == OP_REDUCE ? node->variant : node->opcode) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_SELECT:
    case OP_FREEZE:
    case OP_FPTOSI:
    case OP_FPTOUI:
    case OP_SPLAT:
    case OP_SERIES:
    case OP_EXTRACT_LANE:
    case OP_INSERT_LANE:
    case OP_EXTRACT_VECTOR:
    case OP_INSERT_VECTOR:
    case OP_REVERSE:
    case OP_SPLICE:
    case OP_INTERLEAVE:
    case OP_DEINTERLEAVE: return OP_ANYEXT;
    case OP_SHL:
    case OP_LSHR:
    case OP_UDIV:
    case OP_UREM:
    case OP_UMIN:
    case OP_UMAX:
    case OP_CTPOP:
    case OP_UITOFP: return OP_ZEXT;
    case OP_ASHR:
    case OP_SDIV:
    case OP_SREM:
    case OP_SMIN:
    case OP_SMAX:
    case OP_ABS:
    case OP_SITOFP: return OP_SEXT;
    case OP_ICMP: return int_predicate_is_signed(node->variant) ? OP_SEXT : OP_ZEXT;
    default: return OP_UNDEF;
    }
}

NodeId scalable_promote(Dag *dag, const Node *node, ValueType narrow, ValueType wide) {
    Opcode extension = extension_for(node);
    if (extension == OP_UNDEF)
        return NO_NODE;
    Node promoted = *node;
    promoted.flags = 0;
    NodeId *operands = promoted.operands;
    if (opcode_is(node->opcode, OPCODE_LIST)) {
        NodeList *list = dag_new_list(dag, node->list->count);
        promoted.list = list;
        operands = list->items;
    }
    for (uint32_t i = 0; i < node_operand_count(node); i++) {
        NodeId operand = node_operands(node)[i];
        ValueType type = dag_type(dag, operand);
        operands[i] = vt_element(type) == narrow
                          ? dag_unary(dag, extension, vt_with_element(type, wide), operand)
                          : operand;
    }
    if (node->opcode == OP_ICMP || vt_element(node->type) != narrow)
        return dag_add(dag, promoted);
    promoted.type = vt_with_element(node->type, wide);
    return dag_unary(dag, OP_TRUNC, node->type, dag_add(dag, promoted));
}

// The same parts, as those of another type.
static NodeId relabel(Dag *dag, ValueType type, NodeId vector) {
    if (type == dag_type(dag, vector))
        return vector;
    return scalable_from_slices(dag, type,
                                scalable_slices(dag, vector, scalable_part_lanes(dag, type)));
}

static ValueType held_as(const Dag *dag, ValueType type) {
    return vt_with_element(type, vt_element(scalable_part_type(dag, type)));
}

NodeId scalable_resize_odd_lanes(Dag *dag, const Node *node) {
    Opcode extension = node->opcode == OP_TRUNC ? OP_ANYEXT : node->opcode;
    ValueType from = dag_type(dag, node->operands[0]);
    NodeId value = relabel(dag, held_as(dag, from), node->operands[0]);
    value = dag_extend_in_place(dag, extension, value, vt_width(from));
    return relabel(dag, node->type, dag_resize(dag, extension, held_as(dag, node->type), value));
}

// ---- Predicates ----

// The target compares for equal, greater, greater or equal, and unordered.
static NodeId compare_floats(Dag *dag, ValueType type, FloatPredicate predicate, NodeId a,
                             NodeId b) {
    switch (predicate) {
    case FLOAT_FALSE: return dag_constant(dag, type, 0);
    case FLOAT_OEQ:
    case FLOAT_OGT:
    case FLOAT_OGE:
    case FLOAT_UNO:
        return dag_add(dag,
                       (Node){OP_FCOMPARE_LANES, (uint8_t)predicate, 0, type, .operands = {a, b}});
    case FLOAT_OLT:
    case FLOAT_OLE: return compare_floats(dag, type, float_predicate_swapped(predicate), b, a);
    case FLOAT_ONE: {
        NodeId is_greater = compare_floats(dag, type, FLOAT_OGT, a, b);
        return dag_binary(dag, OP_OR, is_greater, compare_floats(dag, type, FLOAT_OLT, a, b));
    }
    default:
        return dag_not(dag, compare_floats(dag, type, float_predicate_inverse(predicate), a, b));
    }
}

static NodeId expand_select(Dag *dag, const Node *node) {
    NodeId condition = node->operands[0];
    if (!vt_is_vector(dag_type(dag, condition)))
        condition = dag_splat(dag, vt_with_width(node->type, 1),
                              dag_resize(dag, OP_ZEXT, VT_I1, condition));
    return dag_ternary(dag, OP_BLEND, condition, node->operands[1], node->operands[2]);
}

// Arithmetic on single bits, most of which is logic.
static NodeId expand_on_predicates(Dag *dag, const Node *node) {
    NodeId a = node->operands[0], b = node->operands[1];
    switch (node->opcode) {
    case OP_ADD:
    case OP_SUB: return dag_binary(dag, OP_XOR, a, b);
    case OP_MUL:
    case OP_UMIN:
    case OP_SMAX: return dag_binary(dag, OP_AND, a, b);
    case OP_UMAX:
    case OP_SMIN: return dag_binary(dag, OP_OR, a, b);
    case OP_CTLZ:
    case OP_CTTZ: return dag_not(dag, a);
    case OP_BITREVERSE: return a;
    default: {
        NodeId result = scalable_through_bytes(dag, node);
        return result ? result : expand_integer_operation(dag, node);
    }
    }
}

// ---- Numbers ----

// The next wider integers, if they could have an instruction that these lack.
static NodeId in_wider_integers(Dag *dag, const Node *node, ValueType integers) {
    unsigned width = vt_width(integers);
    return width < 32
               ? scalable_promote(dag, node, vt_element(integers), vt_integer(MAX(2 * width, 16)))
               : NO_NODE;
}

static NodeId expand_on_integers(Dag *dag, const Node *node) {
    NodeId result = expand_integer_operation(dag, node);
    return result || !opcode_is(node->opcode, OPCODE_TRAPS)
               ? result
               : in_wider_integers(dag, node, node->type);
}

// A bfloat is the upper half of the float that equals it.
static NodeId bfloats_as_singles(Dag *dag, NodeId vector) {
    ValueType type = dag_type(dag, vector);
    NodeId bits = dag_unary(dag, OP_ANYEXT, vt_with_width(type, 32), dag_float_bits(dag, vector));
    return dag_bitcast(dag, vt_with_element(type, VT_F32),
                       dag_binary_constant(dag, OP_SHL, bits, 16));
}

// For an operation whose operands are bfloats. A float has over twice their precision, so rounding
// twice does no harm, except to a fused sum.
static NodeId expand_on_bfloats(Dag *dag, const Node *node) {
    if (node->opcode == OP_FMA)
        return NO_NODE;
    Node single = *node;
    for (unsigned i = 0; i < node_operand_count(node); i++)
        single.operands[i] = bfloats_as_singles(dag, node->operands[i]);
    if (node->opcode == OP_FPEXT)
        return dag_float_resize(dag, node->type, single.operands[0]);
    if (vt_element(node->type) != VT_BF16)
        return dag_add(dag, single);
    single.type = vt_with_element(node->type, VT_F32);
    return dag_float_resize(dag, node->type, dag_add(dag, single));
}

// NO_NODE if the lanes must be done one at a time.
static NodeId expand_on_vectors(Dag *dag, const Node *node) {
    NodeId a = node->operands[0], b = node->operands[1];
    ValueType operand = dag_type(dag, a);
    switch (node->opcode) {
    case OP_SELECT: return expand_select(dag, node);
    case OP_FNEG:
    case OP_FABS:
    case OP_COPYSIGN: return expand_float_operation(dag, node);
    case OP_TRUNC: return dag_compare_constant(dag, INT_NE, dag_keep_low_bits(dag, a, 1), 0);
    case OP_SITOFP:
    case OP_UITOFP: return in_wider_integers(dag, node, operand);
    default: break;
    }
    if (vt_element(operand) == VT_BF16)
        return expand_on_bfloats(dag, node);
    if (vt_element(operand) == VT_I1)
        return expand_on_predicates(dag, node);
    switch (node->opcode) {
    case OP_ICMP:
        return dag_add(dag,
                       (Node){OP_COMPARE_LANES, node->variant, 0, node->type, .operands = {a, b}});
    case OP_FCMP: return compare_floats(dag, node->type, node->variant, a, b);
    case OP_FPTOSI:
    case OP_FPTOUI: return in_wider_integers(dag, node, node->type);
    default:
        return vt_is_float(operand) ? expand_float_operation(dag, node)
                                    : expand_on_integers(dag, node);
    }
}

static NodeId lane_by_lane(Dag *dag, const Node *node) {
    NodeId result = dag_constant(dag, node->type, 0);
    LaneLoop loop = dag_begin_lane_loop(dag, &result, 1);
    Node scalar = *node;
    scalar.type = vt_element(node->type);
    for (unsigned i = 0; i < node_operand_count(node); i++)
        scalar.operands[i] = dag_lane_at(dag, node->operands[i], loop.lane);
    result = dag_with_lane_at(dag, loop.carried[0], dag_add(dag, scalar), loop.lane);
    dag_end_lane_loop(dag, &loop, dag_lane_count(dag, node->type), &result);
    return result;
}

NodeId scalable_expand(Dag *dag, const Node *node) {
    NodeId result = expand_on_vectors(dag, node);
    return result ? result : lane_by_lane(dag, node);
}
