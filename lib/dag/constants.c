// Making the nodes of constants, each in its one canonical form.
#include "dag/constants.h"
#include "dag/storage.h"

NodeId dag_constant(Dag *dag, ValueType type, int64_t value) {
    value = sign_extend((uint64_t)value, vt_width(type));
    return dag_add_leaf(dag, &(Node){.opcode = OP_CONST, .type = type, .value = value});
}

// A `const` if one can hold the bits, so that each value has one form; otherwise a `wide_const`.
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
        return dag_add_unfolded(dag, &(Node){.opcode = OP_WIDE_CONST, .type = type, .words = copy});
    }
    return dag_add_unfolded(dag, &node);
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

NodeId dag_vscale(Dag *dag, int64_t factor) {
    Opcode opcode = factor ? OP_VSCALE : OP_CONST;
    factor = sign_extend((uint64_t)factor, vt_width(dag->pointer_type));
    return dag_add_leaf(dag, &(Node){.opcode = opcode, .type = dag->pointer_type, .value = factor});
}

NodeId dag_undefined(Dag *dag, ValueType type) {
    dag->has_undefined = true;
    return dag_add_unfolded(dag, &(Node){.opcode = OP_UNDEF, .type = type});
}

NodeId dag_defined(Dag *dag, NodeId node) {
    return dag_is(dag, node, OP_UNDEF) ? dag_constant(dag, dag_type(dag, node), 0) : node;
}
