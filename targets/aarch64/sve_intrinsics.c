// The intrinsics of SVE that are more than an instruction, or that are better as plain nodes.
#include "aarch64/sve.h"
#include "dag/float_bits.h"
#include "dag/scalable.h"
#include "lower/intrinsics/target_intrinsics.h"

enum { VT_PREDICATE = VALUE_TYPE(KIND_INTEGER, 1, SVE_VECTOR_BYTES) | VT_SCALABLE };

// ---- Predicates ----

static NodeId pattern_of(const IntrinsicCall *call) {
    return dag_constant(call->dag, VT_I32, intrinsic_literal_in(call, 0, 0, PATTERN_ALL));
}

// The variant is the instruction.
NodeId aarch64_by_pattern(const IntrinsicCall *call) {
    if (dag_is_value(call->dag, pattern_of(call), PATTERN_ALL))
        return dag_constant(call->dag, call->type, -1);
    return intrinsic_instruction(call);
}

// The variant is the logarithm of a lane's size.
NodeId aarch64_count_pattern(const IntrinsicCall *call) {
    static const MachineOpcode opcodes[] = {I_CNT_LANES8, I_CNT_LANES16, I_CNT_LANES32,
                                            I_CNT_LANES64};
    Dag *dag = call->dag;
    if (!(dag->machine->features & FEATURE_SVE))
        dag_unsupported(dag, "counting lanes without the feature +sve");
    NodeId operands[2] = {pattern_of(call), dag_constant(dag, VT_I32, 1)};
    if (dag_is_value(dag, operands[0], PATTERN_ALL))
        return dag_vscale(dag, SVE_VECTOR_BYTES >> call->variant);
    return dag_instruction(dag, opcodes[call->variant], VT_I64, operands, 2);
}

static bool is_instruction(const Node *node, MachineOpcode opcode) {
    return node->opcode == OP_TARGET_VALUE && node->offset == opcode;
}

// Whether the predicate is sure to have zeros in the bits between its lanes. A constant has, since
// it is selected as a `ptrue` or a `pfalse`. Unpacking keeps every bit of half of its operand, so
// each bit of that operand must be a lane.
static bool is_clear_between_lanes(const Dag *dag, const Node *node) {
    if (is_instruction(node, I_PUNPKLO) || is_instruction(node, I_PUNPKHI))
        return dag_type(dag, node->list->items[0]) == VT_PREDICATE;
    return node->opcode == OP_CONST || (node->opcode == OP_TARGET_VALUE &&
                                        aarch64_clears_other_bits((MachineOpcode)node->offset));
}

// Gives the predicate as an nxv16i1, with zeros in the bits that lay between its lanes.
static NodeId widened(Dag *dag, NodeId predicate) {
    predicate = dag_defined(dag, predicate);
    Node node = *dag_at(dag, predicate);
    if (node.type == VT_PREDICATE)
        return predicate;
    if (is_clear_between_lanes(dag, &node))
        return dag_unary(dag, OP_REINTERPRET, VT_PREDICATE, predicate);
    NodeId operands[3] = {dag_constant(dag, node.type, -1), predicate, predicate};
    return dag_instruction(dag, I_PAND, VT_PREDICATE, operands, 3);
}

NodeId aarch64_widen_predicate(const IntrinsicCall *call) {
    return widened(call->dag, call->arguments[0]);
}

// Undoes the widening of a predicate of the same type.
NodeId aarch64_narrow_predicate(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId wide = call->arguments[0];
    Node node = *dag_at(dag, wide);
    if (node.type == call->type)
        return wide;
    if (node.opcode == OP_CONST)
        return dag_constant(dag, call->type, node.value);
    NodeId narrow = node.opcode == OP_REINTERPRET   ? node.operands[0]
                    : is_instruction(&node, I_PAND) ? node.list->items[1]
                                                    : NO_NODE;
    return dag_type(dag, narrow) == call->type ? narrow
                                               : dag_unary(dag, OP_REINTERPRET, call->type, wide);
}

// The variant is the condition.
NodeId aarch64_test_predicate(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId governing = call->arguments[0], tested = call->arguments[1];
    if (call->variant == CONDITION_NE) {
        NodeId both =
            dag_is_value(dag, governing, -1) ? tested : dag_binary(dag, OP_AND, governing, tested);
        return dag_add(dag, (Node){OP_REDUCE, OP_OR, 0, VT_I1, .operands = {both}});
    }
    NodeId operands[3] = {widened(dag, governing), tested,
                          dag_constant(dag, VT_I32, call->variant)};
    return dag_compare_constant(dag, INT_NE,
                                dag_instruction(dag, I_PTEST_AND_SET, VT_I32, operands, 3), 0);
}

// ---- Arithmetic ----

// The variant is the operation, which has no need of the predicate.
NodeId aarch64_in_all_lanes(const IntrinsicCall *call) {
    return dag_binary(call->dag, call->variant, call->arguments[1], call->arguments[2]);
}

// The variant is the instruction, and the last argument is an angle in degrees.
static NodeId rotating(const IntrinsicCall *call, int least, int step) {
    uint32_t last = call->argument_count - 1;
    if ((intrinsic_literal_in(call, last, least, 270) - least) % step)
        fail_at(call->dag->arena->failure, call->instruction->location,
                "argument %u of llvm.%s must be %d plus a multiple of %d", last + 1,
                call->own->name, least, step);
    return intrinsic_instruction(call);
}

NodeId aarch64_rotating(const IntrinsicCall *call) {
    return rotating(call, 0, 90);
}

NodeId aarch64_odd_rotating(const IntrinsicCall *call) {
    return rotating(call, 90, 180);
}

// ---- Moving lanes ----

NodeId aarch64_merge_scalar(const IntrinsicCall *call) {
    NodeId everywhere = dag_splat(call->dag, call->type, call->arguments[2]);
    return dag_select(call->dag, call->arguments[1], everywhere, call->arguments[0]);
}

NodeId aarch64_extract_pair(const IntrinsicCall *call) {
    int size = (int)vt_width(call->type) / 8;
    int64_t bytes = size * intrinsic_literal_in(call, 2, 0, UINT8_MAX / size);
    NodeId operands[3] = {call->arguments[0], call->arguments[1],
                          dag_constant(call->dag, VT_I32, bytes)};
    return dag_instruction(call->dag, I_ZEXT_BYTES, call->type, operands, 3);
}

// Where no instruction can name the 128 bits, their two halves are looked up.
NodeId aarch64_repeat_quad(const IntrinsicCall *call) {
    enum { NAMED_QUADS = 4 };
    Dag *dag = call->dag;
    NodeId operands[2] = {call->arguments[0], call->arguments[1]};
    if (dag_is(dag, operands[1], OP_CONST) && node_unsigned(dag_at(dag, operands[1])) < NAMED_QUADS)
        return dag_instruction(dag, I_ZDUP_QUAD, call->type, operands, 2);
    ValueType halves = VT_V2I64 | VT_SCALABLE;
    NodeId first = dag_splat(dag, halves, dag_binary_constant(dag, OP_SHL, operands[1], 1));
    NodeId parity = dag_binary_constant(dag, OP_AND, dag_scalable_lane_numbers(dag, halves), 1);
    operands[1] = dag_binary(dag, OP_ADD, first, parity);
    return dag_instruction(dag, I_ZTBL64, call->type, operands, 2);
}

static NodeId join_vectors(Dag *dag, ValueType type, const NodeId *vectors, unsigned count) {
    NodeId whole = dag_undefined(dag, type);
    for (unsigned i = 0; i < count; i++)
        whole = dag_insert_vector(dag, whole, vectors[i], i * vt_lanes(type) / count);
    return whole;
}

NodeId aarch64_create_tuple(const IntrinsicCall *call) {
    return join_vectors(call->dag, call->type, call->arguments, call->argument_count);
}

// Gets a member, or sets it to the third argument.
NodeId aarch64_access_tuple(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId tuple = call->arguments[0];
    ValueType member = call->argument_count == 2 ? call->type : dag_type(dag, call->arguments[2]);
    int count = (int)(vt_lanes(dag_type(dag, tuple)) / vt_lanes(member));
    unsigned first = (unsigned)intrinsic_literal_in(call, 1, 0, count - 1) * vt_lanes(member);
    return call->argument_count == 2 ? dag_extract_vector(dag, member, tuple, first)
                                     : dag_insert_vector(dag, tuple, call->arguments[2], first);
}

// ---- Memory ----

NodeId aarch64_access_active(const IntrinsicCall *call) {
    const NodeId *arguments = call->arguments;
    uint32_t lane_bytes = vt_width(call->type ? call->type : dag_type(call->dag, arguments[0])) / 8;
    Access place = access_aligned(arguments[call->argument_count - 1], lane_bytes);
    if (call->type != VT_VOID)
        return dag_load_active(call->dag, call->type, place, arguments[0]);
    dag_store_active(call->dag, place, arguments[0], arguments[1]);
    return NO_NODE;
}

// The last two arguments are a scalar and a vector, in either order. The variant is a set of
// OffsetFlag.
static LanePlaces places_of(const IntrinsicCall *call) {
    const NodeId *terms = call->arguments + call->argument_count - 2;
    bool is_swapped = vt_is_vector(dag_type(call->dag, terms[0]));
    return (LanePlaces){terms[is_swapped], terms[!is_swapped], (uint8_t)call->variant};
}

NodeId aarch64_gather(const IntrinsicCall *call) {
    return dag_gather(call->dag, call->type, places_of(call), call->arguments[0]);
}

NodeId aarch64_scatter(const IntrinsicCall *call) {
    dag_scatter(call->dag, places_of(call), call->arguments[0], call->arguments[1]);
    return NO_NODE;
}

enum { MOST_FIELDS = 4 };

static MachineOpcode structure_instruction(const Dag *dag, const char *const *names, unsigned count,
                                           ValueType field) {
    return find_own_instruction(dag, names[count - 2], vt_as_integer(field));
}

// The variant is the number of fields. They are the results, or else the parts of the only one.
NodeId aarch64_load_structures(const IntrinsicCall *call) {
    static const char *const names[] = {"load2_active", "load3_active", "load4_active"};
    Dag *dag = call->dag;
    unsigned count = (unsigned)call->variant;
    ValueType type = vt_with_lanes(call->type, vt_lanes(dag_type(dag, call->arguments[0])));
    NodeId load = dag_instruction(dag, structure_instruction(dag, names, count, type), VT_VOID,
                                  call->arguments, 2);
    NodeId own_fields[MOST_FIELDS], *fields = type == call->type ? call->results : own_fields;
    for (unsigned i = 0; i < count; i++)
        fields[i] = dag_result(dag, load, i, type);
    return type == call->type ? fields[0] : join_vectors(dag, call->type, fields, count);
}

NodeId aarch64_store_structures(const IntrinsicCall *call) {
    static const char *const names[] = {"store2_active", "store3_active", "store4_active"};
    unsigned count = call->argument_count - 2;
    NodeId operands[2 + MOST_FIELDS] = {call->arguments[count], call->arguments[count + 1]};
    memcpy(operands + 2, call->arguments, count * sizeof *operands);
    ValueType type = dag_type(call->dag, operands[2]);
    dag_instruction(call->dag, structure_instruction(call->dag, names, count, type), VT_VOID,
                    operands, call->argument_count);
    return NO_NODE;
}
