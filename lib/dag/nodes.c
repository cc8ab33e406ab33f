// The constructors that are more than a Node filled in.
#include "dag/nodes.h"
#include "dag/float_bits.h"
#include "dag/known_bits.h"
#include "machine/hardening.h"

// ---- Addresses, registers and results ----

NodeId dag_symbol(Dag *dag, const Symbol *symbol, int64_t offset) {
    bool is_direct = symbol->is_local && !symbol->is_far &&
                     !(symbol->may_be_null && dag->machine->compilation->is_position_independent);
    Opcode opcode = symbol->tls ? OP_TLS_SYMBOL : is_direct ? OP_SYMBOL : OP_GOT_SYMBOL;
    NodeId address =
        dag_add_leaf(dag, &(Node){.opcode = opcode, .type = dag->pointer_type, .symbol = symbol});
    return offset ? dag_binary_constant(dag, OP_ADD, address, offset) : address;
}

NodeId dag_slot(Dag *dag, SlotId slot, int64_t offset) {
    return dag_add_leaf(
        dag,
        &(Node){.opcode = OP_SLOT, .type = dag->pointer_type, .value = slot, .offset = offset});
}

// A slot that needs more alignment than the frame has is made larger, and its address is rounded.
NodeId dag_temporary(Dag *dag, uint64_t size, uint32_t alignment) {
    uint32_t natural = machine_hardening(dag->machine)->slot_alignment;
    if (alignment <= natural)
        return dag_slot(dag, frame_add_slot(dag->machine, size, alignment), 0);
    SlotId larger = frame_add_slot(dag->machine, size + alignment - natural, natural);
    NodeId end_of_slack = dag_slot(dag, larger, alignment - natural);
    return dag_binary_constant(dag, OP_AND, end_of_slack, -(int64_t)alignment);
}

NodeId dag_incoming(Dag *dag, ValueType type, Register reg) {
    return dag_add(dag, (Node){.opcode = OP_INCOMING, .type = type, .value = reg});
}

NodeId dag_read_register(Dag *dag, Register reg) {
    return dag_add(dag,
                   (Node){.opcode = OP_READ_REGISTER, .type = dag->pointer_type, .value = reg});
}

NodeId dag_result(Dag *dag, NodeId node, uint32_t index, ValueType type) {
    return dag_add_unfolded(dag,
                            &(Node){.opcode = OP_RESULT, .type = type, .operands = {node, index}});
}

// ---- Integers ----

// A very wide integer is first halved, for as long as the wanted bits lie within one half.
NodeId dag_extract_bits(Dag *dag, NodeId whole, unsigned start, unsigned width) {
    for (unsigned size; (size = vt_width(dag_type(dag, whole))) > HALVED_INTEGER_BITS;) {
        unsigned half = (unsigned)round_up_to_power_of_two(size) / 2;
        if (start >= half) {
            whole = dag_binary_constant(dag, OP_LSHR, whole, half);
            whole = dag_unary(dag, OP_TRUNC, vt_integer(size - half), whole);
            start -= half;
        } else if (start + width <= half) {
            whole = dag_unary(dag, OP_TRUNC, vt_integer(half), whole);
        } else {
            break;
        }
    }
    return dag_resize(dag, OP_ZEXT, vt_integer(width),
                      dag_binary_constant(dag, OP_LSHR, whole, start));
}

NodeId dag_concatenate(Dag *dag, NodeId low, NodeId high) {
    unsigned width = vt_width(dag_type(dag, low));
    ValueType type = dag_wider_integer(dag, width + vt_width(dag_type(dag, high)));
    high = dag_binary_constant(dag, OP_SHL, dag_unary(dag, OP_ZEXT, type, high), width);
    return dag_binary(dag, OP_OR, dag_unary(dag, OP_ZEXT, type, low), high);
}

// A sign extension is left out if known bits show it to be done. Otherwise it is the cheapest form
// that the target has, and at worst two shifts.
NodeId dag_extend_in_place(Dag *dag, Opcode extension, NodeId a, unsigned width) {
    ValueType type = dag_type(dag, a);
    unsigned spare = vt_width(type) - width;
    if (spare == 0 || extension == OP_ANYEXT)
        return a;
    if (extension == OP_ZEXT)
        return dag_keep_low_bits(dag, a, width);
    if (dag_sign_bits(dag, a) > spare)
        return a;
    Opcode direct = width == 8 ? OP_SEXT8 : OP_SEXT16;
    if ((width == 8 || width == 16) && dag_supports(dag, direct, type, type))
        return dag_unary(dag, direct, type, a);
    if (type == VT_I64 && (width == 8 || width == 16 || width == 32)) {
        NodeId low = dag_extend_in_place(dag, OP_SEXT, dag_unary(dag, OP_TRUNC, VT_I32, a), width);
        return dag_unary(dag, OP_SEXT, type, low);
    }
    if (width == 1)
        return dag_negate(dag, dag_binary_constant(dag, OP_AND, a, 1));
    return dag_binary_constant(dag, OP_ASHR, dag_binary_constant(dag, OP_SHL, a, spare), spare);
}

// ---- Vectors ----

NodeId dag_extract_lane(Dag *dag, NodeId vector, unsigned lane) {
    return dag_add(dag, (Node){.opcode = OP_EXTRACT_LANE,
                               .type = vt_element(dag_type(dag, vector)),
                               .operands = {vector, dag_constant(dag, VT_I32, lane)}});
}

NodeId dag_insert_lane(Dag *dag, NodeId vector, NodeId scalar, unsigned lane) {
    return dag_add(dag, (Node){.opcode = OP_INSERT_LANE,
                               .type = dag_type(dag, vector),
                               .operands = {vector, scalar, dag_constant(dag, VT_I32, lane)}});
}

NodeId dag_build_vector(Dag *dag, ValueType type, const NodeId *scalars) {
    NodeList *list = dag_new_list(dag, vt_lanes(type));
    memcpy(list->items, scalars, list->count * sizeof(NodeId));
    return dag_add(dag, (Node){.opcode = OP_BUILD_VECTOR, .type = type, .list = list});
}

NodeId dag_shuffle(Dag *dag, ValueType type, NodeId a, NodeId b, const int32_t *mask) {
    Node node = {.opcode = OP_SHUFFLE, .type = type, .operands = {a, b}};
    node.mask = mask;
    return dag_add(dag, node);
}

NodeId dag_subvector(Dag *dag, ValueType type, NodeId vector, unsigned first) {
    ValueType whole = dag_type(dag, vector);
    if (UNLIKELY(vt_is_scalable(whole))) {
        NodeId lane = dag_constant(dag, VT_I32, first);
        return dag_add(dag, (Node){OP_EXTRACT_VECTOR, 0, 0, type, .operands = {vector, lane}});
    }
    int32_t *mask = arena_new(dag->arena, int32_t, vt_lanes(type));
    for (unsigned lane = 0; lane < vt_lanes(type); lane++)
        mask[lane] = first + lane < vt_lanes(whole) ? (int32_t)(first + lane) : -1;
    return dag_shuffle(dag, type, vector, dag_undefined(dag, whole), mask);
}

// By halves, since a shuffle of the full width for each piece would take quadratic time.
NodeId dag_join_vectors(Dag *dag, ValueType type, const NodeId *pieces, unsigned count) {
    if (count == 1)
        return dag_subvector(dag, type, pieces[0], 0);
    unsigned half = count / 2, lanes = vt_lanes(type), split = lanes / count * half;
    NodeId low = dag_join_vectors(dag, vt_vector(type, split), pieces, half);
    NodeId high =
        dag_join_vectors(dag, vt_vector(type, lanes - split), pieces + half, count - half);
    int32_t *mask = arena_new(dag->arena, int32_t, lanes);
    for (unsigned i = 0; i < lanes; i++)
        mask[i] = (int32_t)(i < split ? i : lanes + i - split);
    low = dag_subvector(dag, type, low, 0);
    return dag_shuffle(dag, type, low, dag_subvector(dag, type, high, 0), mask);
}

NodeId dag_identity(Dag *dag, Opcode opcode, ValueType type) {
    switch (opcode) {
    case OP_ADD:
    case OP_XOR: return dag_constant(dag, type, 0);
    case OP_MUL: return dag_constant(dag, type, 1);
    case OP_FADD: return dag_float_constant(dag, type, -0.0, 0);
    case OP_FMUL: return dag_float_constant(dag, type, 1, 0);
    default: return NO_NODE;
    }
}

// ---- Terminators ----

void dag_jump(Dag *dag, BlockId target, const NodeId *arguments, uint32_t count) {
    dag_add(dag, (Node){.opcode = OP_JUMP});
    for (uint32_t i = 0; i < count; i++)
        dag_add_argument(dag, arguments[i]);
    dag_add_edge(dag, target, EDGE_ORDINARY, 1);
}

void dag_branch(Dag *dag, NodeId condition, BlockId if_true, BlockId if_false, float probability) {
    dag_unary(dag, OP_BRANCH, VT_VOID, condition);
    dag_add_edge(dag, if_true, EDGE_ORDINARY, probability);
    dag_add_edge(dag, if_false, EDGE_ORDINARY, probability < 0 ? probability : 1 - probability);
}
