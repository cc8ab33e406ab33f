// Integers wider than a pointer, as lists of parts: i64 on a 32-bit target and i200 on any.
#include "legalize/scalar/integers.h"

// The first `count` parts of an old node of any integer type, extended past its width.
static NodeId *extended_parts(IntegerRound *round, NodeId old, Opcode extension, unsigned count) {
    Dag *dag = round->rewriter.dag;
    ValueType type = old_type(round, old);
    ValueType word = dag->pointer_type;
    unsigned own = part_count(dag, type);
    NodeId *parts = arena_new(dag->arena, NodeId, MAX(count, own));
    if (is_split(dag, type)) {
        memcpy(parts, round->parts[old], own * sizeof *parts);
        parts[own - 1] = dag_extend_in_place(dag, extension, parts[own - 1],
                                             vt_width(type) - (own - 1) * vt_width(word));
    } else {
        parts[0] = dag_resize(dag, extension, word, promoted_operand(round, old, extension));
    }
    for (unsigned i = own; i < count; i++)
        parts[i] = extension == OP_SEXT
                       ? dag_binary_constant(dag, OP_ASHR, parts[own - 1], vt_width(word) - 1)
                       : dag_constant(dag, word, 0);
    return parts;
}

// ---- Memory, and bitcasts to and from legal types ----

static void load_parts(Dag *dag, ValueType type, Access from, NodeId *parts) {
    unsigned size = vt_bytes(dag->pointer_type);
    for (unsigned done = 0; done < vt_bytes(type); done += size)
        *parts++ = load_bytes(dag, dag->pointer_type, dag_access_at(dag, from, done),
                              MIN(vt_bytes(type) - done, size));
}

static void store_parts(Dag *dag, ValueType type, Access to, const NodeId *parts) {
    unsigned width = vt_width(dag->pointer_type);
    for (unsigned done = 0; done < vt_bits(type); done += width)
        store_bits(dag, dag_access_at(dag, to, done / 8), *parts++,
                   MIN(vt_bits(type) - done, width));
}

void split_store(IntegerRound *round, const Node *store) {
    Access to = {round->rewriter.map[store->operands[0]], store->variant, store->flags};
    store_parts(round->rewriter.dag, old_type(round, store->operands[1]), to,
                round->parts[store->operands[1]]);
}

static Access new_temporary(Dag *dag, ValueType type) {
    uint32_t size = (uint32_t)round_up_to_power_of_two(vt_bytes(type));
    uint32_t alignment = MIN(size, dag->abi->layout.stack_alignment);
    return access_aligned(dag_temporary(dag, size, alignment), alignment);
}

// The vector of words that a legal type can be seen as for nothing, or VT_VOID.
static ValueType as_words(const Dag *dag, ValueType type) {
    ValueType words = vt_vector(dag->pointer_type, vt_bits(type) / vt_width(dag->pointer_type));
    return vt_bits(words) == vt_bits(type) && dag_class_for(dag, words) == dag_class_for(dag, type)
               ? words
               : VT_VOID;
}

static void split_bitcast(Dag *dag, NodeId whole, NodeId *parts) {
    ValueType type = dag_type(dag, whole);
    ValueType word = dag->pointer_type;
    if (dag_supports(dag, OP_LOW_HALF, word, type)) {
        parts[0] = dag_unary(dag, OP_LOW_HALF, word, whole);
        parts[1] = dag_unary(dag, OP_HIGH_HALF, word, whole);
    } else if (as_words(dag, type)) {
        NodeId words = dag_bitcast(dag, as_words(dag, type), whole);
        for (unsigned i = 0; i < vt_lanes(as_words(dag, type)); i++)
            parts[i] = dag_extract_lane(dag, words, i);
    } else {
        Access place = new_temporary(dag, type);
        dag_store(dag, place, whole);
        load_parts(dag, type, place, parts);
    }
}

static NodeId join_bitcast(Dag *dag, ValueType type, const NodeId *parts) {
    if (dag_supports(dag, OP_JOIN, type, dag->pointer_type))
        return dag_add(dag,
                       (Node){.opcode = OP_JOIN, .type = type, .operands = {parts[0], parts[1]}});
    if (as_words(dag, type)) {
        NodeId words = dag_undefined(dag, as_words(dag, type));
        for (unsigned i = 0; i < vt_lanes(as_words(dag, type)); i++)
            words = dag_insert_lane(dag, words, parts[i], i);
        return dag_bitcast(dag, type, words);
    }
    Access place = new_temporary(dag, type);
    store_parts(dag, type, place, parts);
    return dag_load(dag, type, place);
}

// ---- Nodes ----

// One part of a node that treats each part alike.
static NodeId split_alike(IntegerRound *round, const Node *node, unsigned index) {
    Dag *dag = round->rewriter.dag;
    ValueType word = dag->pointer_type;
    const NodeId *operands = node->operands;
    switch (node->opcode) {
    case OP_CONST:
    case OP_WIDE_CONST:
        return dag_constant(
            dag, word, (int64_t)node_constant_bits(node, index * vt_width(word), vt_width(word)));
    case OP_UNDEF: return dag_undefined(dag, word);
    case OP_PARAMETER: return dag_parameter(dag, word);
    case OP_FREEZE: return dag_freeze(dag, round->parts[operands[0]][index]);
    case OP_SELECT: {
        NodeId condition = promoted_operand(round, operands[0], OP_ZEXT);
        return dag_select(dag, condition, round->parts[operands[1]][index],
                          round->parts[operands[2]][index]);
    }
    default:
        assert(node->opcode == OP_AND || node->opcode == OP_OR || node->opcode == OP_XOR);
        return dag_binary(dag, node->opcode, round->parts[operands[0]][index],
                          round->parts[operands[1]][index]);
    }
}

// The parts of a node whose result is split.
static NodeId *split_result(IntegerRound *round, const Node *node) {
    Dag *dag = round->rewriter.dag;
    unsigned count = part_count(dag, node->type);
    const NodeId *operands = node->operands;
    NodeId *const *parts = round->parts;
    NodeId *result = arena_new(dag->arena, NodeId, count);
    switch (node->opcode) {
    case OP_TRUNC: return parts[operands[0]];
    case OP_ZEXT:
    case OP_SEXT:
    case OP_ANYEXT: return extended_parts(round, operands[0], node->opcode, count);
    case OP_BITCAST: split_bitcast(dag, round->rewriter.map[operands[0]], result); break;
    case OP_LOAD:
        load_parts(dag, node->type,
                   (Access){round->rewriter.map[operands[0]], node->variant, node->flags}, result);
        break;
    case OP_ADD:
    case OP_SUB:
        add_parts(dag, node->opcode, parts[operands[0]], parts[operands[1]], count, result);
        break;
    case OP_MUL: multiply_parts(dag, parts[operands[0]], parts[operands[1]], count, result); break;
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: {
        Opcode extension = node->opcode == OP_SHL    ? OP_ANYEXT
                           : node->opcode == OP_LSHR ? OP_ZEXT
                                                     : OP_SEXT;
        shift_parts(dag, node->opcode, extended_parts(round, operands[0], extension, count),
                    parts[operands[1]][0], count, result);
        break;
    }
    default:
        for (unsigned i = 0; i < count; i++)
            result[i] = split_alike(round, node, i);
    }
    return result;
}

// The parts of a split result go in the round's `parts`, and NO_NODE is returned. Otherwise the
// node reads a split operand, and its new value is returned.
NodeId split_node(IntegerRound *round, NodeId old) {
    Dag *dag = round->rewriter.dag;
    const Node *node = rewrite_old(&round->rewriter, old);
    if (is_split(dag, node->type)) {
        if (!round->parts)
            round->parts = arena_new(dag->arena, NodeId *, round->rewriter.old.nodes.count);
        round->parts[old] = split_result(round, node);
        return NO_NODE;
    }
    const NodeId *parts = round->parts[node->operands[0]];
    if (node->opcode == OP_TRUNC)
        return dag_resize(dag, OP_ANYEXT, promoted_type(node->type), parts[0]);
    if (node->opcode == OP_BITCAST)
        return join_bitcast(dag, node->type, parts);
    assert(node->opcode == OP_ICMP);
    unsigned count = part_count(dag, old_type(round, node->operands[0]));
    Opcode extension = int_predicate_is_signed(node->variant) ? OP_SEXT : OP_ZEXT;
    const NodeId *a = extended_parts(round, node->operands[0], extension, count);
    const NodeId *b = extended_parts(round, node->operands[1], extension, count);
    return compare_parts(dag, node->variant, a, b, count);
}
