// Intrinsics that reduce, count and number the lanes of vectors.
#include "dag/scalable.h"
#include "lower/helpers/target_nodes.h"
#include "lower/intrinsics/intrinsics.h"

// ---- Reductions ----

static NodeId reduce(Dag *dag, Opcode opcode, NodeId vector) {
    return dag_add(dag, (Node){OP_REDUCE, (uint8_t)opcode, 0, vt_element(dag_type(dag, vector)),
                               .operands = {vector}});
}

static NodeId reduce_from(const IntrinsicCall *call, NodeId start, NodeId vector) {
    Dag *dag = call->dag;
    Opcode opcode = call->variant;
    if ((opcode != OP_FADD && opcode != OP_FMUL) ||
        (call->instruction->flags & INSTRUCTION_REASSOCIATE))
        return dag_binary(dag, opcode, start, reduce(dag, opcode, vector));
    if (vt_is_scalable(dag_type(dag, vector)))
        return dag_add(dag, (Node){OP_REDUCE_IN_ORDER, (uint8_t)opcode, 0, dag_type(dag, start),
                                   .operands = {start, vector}});
    for (unsigned lane = 0; lane < vt_lanes(dag_type(dag, vector)); lane++)
        start = dag_binary(dag, opcode, start, dag_extract_lane(dag, vector, lane));
    return start;
}

NodeId intrinsic_reduce(const IntrinsicCall *call) {
    return reduce(call->dag, call->variant, call->arguments[0]);
}

NodeId intrinsic_reduce_in_order(const IntrinsicCall *call) {
    return reduce_from(call, call->arguments[0], call->arguments[1]);
}

NodeId intrinsic_reduce_numbers(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId vector = call->arguments[0];
    NodeId result = dag_extract_lane(dag, vector, 0);
    for (unsigned lane = 1; lane < vt_lanes(dag_type(dag, vector)); lane++)
        result =
            dag_extreme_number(dag, call->variant, result, dag_extract_lane(dag, vector, lane));
    return result;
}

// A lane that leaves a reduction from `start` as it is.
static NodeId neutral_lanes(Dag *dag, Opcode opcode, ValueType type, NodeId start) {
    NodeId identity = dag_identity(dag, opcode, type);
    return identity ? identity : dag_splat(dag, type, start);
}

NodeId intrinsic_masked_reduce(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId start = call->arguments[0], vector = call->arguments[1];
    NodeId neutral = neutral_lanes(dag, call->variant, dag_type(dag, vector), start);
    return reduce_from(call, start, dag_select(dag, call->arguments[2], vector, neutral));
}

static bool extends_quarter(const Dag *dag, const Node *node, Opcode extension) {
    return node->opcode == extension &&
           4 * vt_width(dag_type(dag, node->operands[0])) == vt_width(node->type);
}

// The terms are integers of a quarter of the sum's width, or products of those, and four of them go
// to each lane of the sum.
static NodeId dot_product(Dag *dag, Opcode extension, NodeId sum, NodeId terms) {
    ValueType type = dag_type(dag, sum);
    const TargetIntrinsic *own =
        find_own_operation(dag, extension == OP_SEXT ? "sdot" : "udot", type);
    const Node *a = dag_at(dag, terms), *b = NULL;
    if (!own || vt_lanes(a->type) != 4 * vt_lanes(type))
        return NO_NODE;
    if (a->opcode == OP_MUL) {
        b = dag_at(dag, a->operands[1]);
        a = dag_at(dag, a->operands[0]);
    }
    if (!extends_quarter(dag, a, extension) || (b && !extends_quarter(dag, b, extension)))
        return NO_NODE;
    NodeId operands[3] = {sum, a->operands[0]};
    operands[2] = b ? b->operands[0] : dag_constant(dag, dag_type(dag, operands[1]), 1);
    return dag_own_operation(dag, own, operands, NULL);
}

NodeId intrinsic_partial_reduce(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId sum = call->arguments[0], terms = call->arguments[1];
    if (vt_element(dag_type(dag, terms)) != vt_element(call->type))
        dag_unsupported(dag, "a partial reduction to lanes of another type");
    if (vt_is_scalable(dag_type(dag, terms)) != vt_is_scalable(call->type))
        dag_unsupported(dag, "a partial reduction between a scalable vector and a fixed one");
    NodeId dot = dot_product(dag, OP_ZEXT, sum, terms);
    if (!dot)
        dot = dot_product(dag, OP_SEXT, sum, terms);
    if (dot)
        return dot;
    for (unsigned first = 0; first < vt_lanes(dag_type(dag, terms)); first += vt_lanes(call->type))
        sum = dag_binary(dag, call->variant, sum, dag_subvector(dag, call->type, terms, first));
    return sum;
}

// ---- The numbers of lanes ----

static NodeId lane_numbers(Dag *dag, ValueType type) {
    if (vt_is_scalable(type))
        return dag_scalable_lane_numbers(dag, type);
    NodeId *numbers = arena_new(dag->arena, NodeId, vt_lanes(type));
    for (unsigned lane = 0; lane < vt_lanes(type); lane++)
        numbers[lane] = dag_constant(dag, vt_element(type), lane);
    return dag_build_vector(dag, type, numbers);
}

// The narrowest lanes that can count those of the type, as signed numbers.
static ValueType counting_type(ValueType type) {
    return vt_with_width(type, vt_is_scalable(type) ? 32 : vt_lanes(type) <= INT8_MAX ? 8 : 16);
}

NodeId intrinsic_lane_numbers(const IntrinsicCall *call) {
    return lane_numbers(call->dag, call->type);
}

static NodeId at_most(Dag *dag, NodeId count, uint64_t limit) {
    if (limit >= low_mask(MIN(vt_width(dag_type(dag, count)), 64)))
        return count;
    return dag_binary_constant(dag, OP_UMIN, count, (int64_t)limit);
}

NodeId dag_lanes_below(Dag *dag, ValueType type, NodeId count) {
    if (vt_is_scalable(type))
        return dag_first_lanes(dag, type, count);
    if (dag_is(dag, count, OP_CONST) && node_unsigned(dag_at(dag, count)) >= vt_lanes(type))
        return dag_constant(dag, vt_with_width(type, 1), -1);
    type = counting_type(type);
    count = dag_resize(dag, OP_ZEXT, vt_element(type), at_most(dag, count, vt_lanes(type)));
    NodeId numbers = lane_numbers(dag, type);
    return dag_compare(dag, INT_SLT, numbers, dag_splat(dag, type, count));
}

NodeId intrinsic_active_lanes(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId left = dag_binary(dag, OP_USUB_SAT, call->arguments[1], call->arguments[0]);
    return dag_resize(dag, OP_ZEXT, call->type, dag_lanes_below(dag, call->type, left));
}

// Those that begin within the distance between the pointers; all, if that is no hazard.
NodeId intrinsic_independent_lanes(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    ValueType type = dag->pointer_type;
    NodeId distance = dag_binary(dag, OP_SUB, call->arguments[1], call->arguments[0]);
    NodeId is_safe = dag_compare_constant(dag, call->variant == READ_AFTER_WRITE ? INT_EQ : INT_SLE,
                                          distance, 0);
    distance = dag_binary_constant(dag, OP_SUB, dag_unary(dag, OP_ABS, type, distance), 1);
    int64_t size = (int64_t)MAX(intrinsic_literal(call, 2), 1);
    NodeId count =
        dag_binary_constant(dag, OP_ADD, dag_binary_constant(dag, OP_UDIV, distance, size), 1);
    return dag_lanes_below(dag, call->type,
                           dag_select(dag, is_safe, dag_constant(dag, type, -1), count));
}

// The number of lanes, if none is set.
static NodeId first_set_lane(Dag *dag, NodeId mask) {
    ValueType type = counting_type(dag_type(dag, mask));
    NodeId numbers = lane_numbers(dag, type);
    NodeId count =
        vt_is_scalable(type)
            ? dag_splat(dag, type, dag_resize(dag, OP_ZEXT, VT_I32, dag_lane_count(dag, type)))
            : dag_constant(dag, type, vt_lanes(type));
    return reduce(dag, OP_UMIN, dag_select(dag, mask, numbers, count));
}

// With a mask, a lane that is off counts as zero. The length then limits the count.
NodeId intrinsic_count_inactive_lanes(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId is_set = dag_compare_constant(dag, INT_NE, call->arguments[0], 0);
    if (call->argument_count == 2)
        return dag_resize(dag, OP_ZEXT, call->type, first_set_lane(dag, is_set));
    NodeId first = first_set_lane(dag, dag_binary(dag, OP_AND, is_set, call->arguments[2]));
    first = dag_binary(dag, OP_UMIN, dag_resize(dag, OP_ZEXT, VT_I32, first), call->arguments[3]);
    return dag_resize(dag, OP_ZEXT, call->type, first);
}

NodeId intrinsic_lanes_before_first(const IntrinsicCall *call) {
    return dag_lanes_below(call->dag, call->type, first_set_lane(call->dag, call->arguments[0]));
}

NodeId intrinsic_vector_length(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    uint64_t lanes = intrinsic_literal(call, 1);
    if (intrinsic_literal(call, 2) && dag_has_unknown_vscale(dag)) {
        ValueType wide = vt_integer(MAX(vt_width(dag_type(dag, call->arguments[0])), 64));
        NodeId most = dag_resize(dag, OP_ZEXT, wide, dag_vscale(dag, (int64_t)lanes));
        NodeId count = dag_resize(dag, OP_ZEXT, wide, call->arguments[0]);
        return dag_resize(dag, OP_ZEXT, call->type, dag_binary(dag, OP_UMIN, count, most));
    }
    if (intrinsic_literal(call, 2))
        lanes *= MAX(dag->machine->global->attributes->least_vscale, 1);
    return dag_resize(dag, OP_ZEXT, call->type, at_most(dag, call->arguments[0], lanes));
}

// ---- Searches ----

NodeId intrinsic_match(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId vector = call->arguments[0], needles = call->arguments[1];
    NodeId found = dag_constant(dag, call->type, 0);
    for (unsigned lane = 0; lane < vt_lanes(dag_type(dag, needles)); lane++) {
        NodeId needle = dag_splat(dag, dag_type(dag, vector), dag_extract_lane(dag, needles, lane));
        found = dag_binary(dag, OP_OR, found, dag_compare(dag, INT_EQ, vector, needle));
    }
    return dag_binary(dag, OP_AND, found, call->arguments[2]);
}

NodeId intrinsic_last_active(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId vector = call->arguments[0], result = call->arguments[2];
    for (unsigned lane = 0; lane < vt_lanes(dag_type(dag, vector)); lane++) {
        NodeId is_active = dag_extract_lane(dag, call->arguments[1], lane);
        result = dag_select(dag, is_active, dag_extract_lane(dag, vector, lane), result);
    }
    return result;
}
