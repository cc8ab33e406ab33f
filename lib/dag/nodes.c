// Shorthands for creating nodes.
#include "dag/fold.h"
#include "machine/hardening.h"

// ---- Constants and other leaves ----

static inline NodeId add_leaf(Dag *dag, const Node *node) {
    return dag->direct ? dag->direct->add_leaf(dag, node) : dag_add_shared(dag, node);
}

NodeId dag_constant(Dag *dag, ValueType type, int64_t value) {
    value = sign_extend((uint64_t)value, vt_width(type));
    return add_leaf(dag, &(Node){.opcode = OP_CONST, .type = type, .value = value});
}

// Bits of a `const`, which repeats its sign within a lane and its lane within a vector.
static uint64_t splat_bits(const Node *node, unsigned start, unsigned width) {
    unsigned lane_width = vt_width(node->type);
    uint64_t bits = 0;
    for (unsigned done = 0; done < width;) {
        unsigned at = (start + done) % lane_width;
        unsigned taken = MIN(width - done, lane_width - at);
        bits |= ((uint64_t)(node->value >> MIN(at, 63)) & low_mask(taken)) << done;
        done += taken;
    }
    return bits;
}

uint64_t node_constant_bits(const Node *node, unsigned start, unsigned width) {
    unsigned bits = vt_bits(node->type);
    if (start >= bits)
        return 0;
    width = MIN(width, bits - start);
    return node->opcode == OP_CONST ? splat_bits(node, start, width)
                                    : words_extract(node->words, start, width);
}

NodeId dag_constant_words(Dag *dag, ValueType type, const uint64_t *words) {
    unsigned width = MIN(vt_width(type), 64);
    Node node = {.opcode = OP_CONST, .type = type, .value = sign_extend(words[0], width)};
    unsigned bits = vt_bits(type);
    for (unsigned at = 0; at < bits; at += 64) {
        if (node_constant_bits(&node, at, 64) == words_extract(words, at, MIN(bits - at, 64)))
            continue;
        size_t count = divide_rounding_up(bits, 64);
        uint64_t *copy = arena_copy(dag->arena, uint64_t, words, count);
        copy[count - 1] &= low_mask(bits - (unsigned)(count - 1) * 64);
        return dag_add(dag, (Node){.opcode = OP_WIDE_CONST, .type = type, .words = copy});
    }
    return dag_add(dag, node);
}

NodeId dag_bit_range(Dag *dag, ValueType type, unsigned start, unsigned end) {
    unsigned width = vt_width(type);
    if (width <= 64)
        return dag_constant(dag, type, (int64_t)(low_mask(end) & ~low_mask(start)));
    uint64_t *words = arena_zeroed(dag->arena, uint64_t, divide_rounding_up(vt_bits(type), 64));
    for (unsigned lane = 0; lane < vt_lanes(type); lane++)
        for (unsigned at = start; at < end; at += 64)
            words_deposit(words, lane * width + at, MIN(end - at, 64), UINT64_MAX);
    return dag_constant_words(dag, type, words);
}

NodeId dag_undefined(Dag *dag, ValueType type) {
    dag->has_undefined = true;
    return dag_add(dag, (Node){.opcode = OP_UNDEF, .type = type});
}

NodeId dag_freeze(Dag *dag, NodeId node) {
    return dag_unary(dag, OP_FREEZE, dag_type(dag, node), node);
}

NodeId dag_symbol(Dag *dag, const Symbol *symbol, int64_t offset) {
    bool is_direct = symbol->is_local && !symbol->is_far &&
                     !(symbol->may_be_null && dag->machine->compilation->is_position_independent);
    Opcode opcode = symbol->tls ? OP_TLS_SYMBOL : is_direct ? OP_SYMBOL : OP_GOT_SYMBOL;
    NodeId address =
        add_leaf(dag, &(Node){.opcode = opcode, .type = dag->pointer_type, .symbol = symbol});
    return offset ? dag_binary_constant(dag, OP_ADD, address, offset) : address;
}

NodeId dag_slot(Dag *dag, SlotId slot, int64_t offset) {
    return add_leaf(
        dag,
        &(Node){.opcode = OP_SLOT, .type = dag->pointer_type, .value = slot, .offset = offset});
}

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

NodeList *dag_new_list(Dag *dag, uint32_t count) {
    NodeList *list = arena_allocate(dag->arena, sizeof(NodeList) + count * sizeof(NodeId));
    list->count = count;
    return list;
}

// ---- Arithmetic and conditions ----

NodeId dag_binary_constant(Dag *dag, Opcode opcode, NodeId a, int64_t value) {
    return dag_binary(dag, opcode, a, dag_constant(dag, dag_type(dag, a), value));
}

NodeId dag_not(Dag *dag, NodeId a) {
    return dag_binary_constant(dag, OP_XOR, a, -1);
}

NodeId dag_negate(Dag *dag, NodeId a) {
    return dag_binary(dag, OP_SUB, dag_constant(dag, dag_type(dag, a), 0), a);
}

NodeId dag_bitcast(Dag *dag, ValueType type, NodeId a) {
    return dag_type(dag, a) == type ? a : dag_unary(dag, OP_BITCAST, type, a);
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

NodeId dag_extend_in_place(Dag *dag, Opcode extension, NodeId a, unsigned width) {
    ValueType type = dag_type(dag, a);
    unsigned spare = vt_width(type) - width;
    if (spare == 0 || extension == OP_ANYEXT)
        return a;
    if (extension == OP_ZEXT)
        return dag_binary(dag, OP_AND, a, dag_bit_range(dag, type, 0, width));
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

NodeId dag_condition(Dag *dag, Opcode opcode, unsigned variant, NodeId a, NodeId b) {
    ValueType operand = dag_type(dag, a);
    ValueType type = vt_is_vector(operand) ? vt_with_width(operand, 1) : dag->boolean_type;
    return dag_add(
        dag,
        (Node){.opcode = opcode, .variant = (uint8_t)variant, .type = type, .operands = {a, b}});
}

NodeId dag_compare(Dag *dag, IntPredicate predicate, NodeId a, NodeId b) {
    return dag_condition(dag, OP_ICMP, predicate, a, b);
}

NodeId dag_compare_constant(Dag *dag, IntPredicate predicate, NodeId a, int64_t value) {
    return dag_compare(dag, predicate, a, dag_constant(dag, dag_type(dag, a), value));
}

NodeId dag_float_compare(Dag *dag, FloatPredicate predicate, NodeId a, NodeId b) {
    return dag_condition(dag, OP_FCMP, predicate, a, b);
}

NodeId dag_invert_condition(Dag *dag, NodeId condition) {
    return dag_binary_constant(dag, OP_XOR, condition, 1);
}

NodeId dag_select(Dag *dag, NodeId condition, NodeId if_true, NodeId if_false) {
    return dag_ternary(dag, OP_SELECT, condition, if_true, if_false);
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

// ---- Memory ----

Access dag_access_at(Dag *dag, Access base, int64_t offset) {
    if (offset == 0)
        return base;
    return (Access){dag_binary_constant(dag, OP_ADD, base.address, offset),
                    (uint8_t)MIN(base.alignment_log2, trailing_zeros((uint64_t)offset)),
                    base.flags};
}

NodeId dag_load(Dag *dag, ValueType type, Access from) {
    return dag_add_unfolded(
        dag, &(Node){OP_LOAD, from.alignment_log2, from.flags, type, .operands = {from.address}});
}

void dag_store(Dag *dag, Access to, NodeId value) {
    dag_add_unfolded(dag, &(Node){OP_STORE, to.alignment_log2, to.flags, VT_VOID,
                                  .operands = {to.address, value}});
}
