// Folds of truncations, extensions and bitcasts, and of taking half of a value.
#include "dag/fold/fold.h"
#include "dag/known_bits.h"
#include "dag/legality.h"

static bool is_extension(Opcode opcode) {
    return opcode == OP_ZEXT || opcode == OP_SEXT || opcode == OP_ANYEXT;
}

static NodeId fold_truncate(Dag *dag, const Node *node, const Node *a) {
    if (is_extension(a->opcode))
        return dag_resize(dag, a->opcode, node->type, a->operands[0]);
    if (a->opcode == OP_TRUNC)
        return dag_unary(dag, OP_TRUNC, node->type, a->operands[0]);
    return NO_NODE;
}

// Joins two extensions, or undoes a truncation if known bits show that it lost nothing.
static NodeId fold_extend(Dag *dag, const Node *node, const Node *a) {
    Opcode opcode = node->opcode;
    if (is_extension(a->opcode) &&
        (a->opcode == opcode || a->opcode == OP_ZEXT || opcode == OP_ANYEXT))
        return dag_unary(dag, a->opcode, node->type, a->operands[0]);
    if (a->opcode != OP_TRUNC || dag_type(dag, a->operands[0]) != node->type)
        return NO_NODE;
    NodeId whole = a->operands[0];
    unsigned width = vt_width(node->type);
    unsigned kept = vt_width(a->type);
    if (opcode == OP_ZEXT)
        return width <= 64 && (dag_known_bits(dag, whole).zeros | low_mask(kept)) == low_mask(width)
                   ? whole
                   : NO_NODE;
    return opcode == OP_ANYEXT || dag_sign_bits(dag, whole) > width - kept ? whole : NO_NODE;
}

// For a truncation, an extension or a bitcast.
NodeId fold_conversion(Dag *dag, const Node *node) {
    Node a = *dag_at(dag, node->operands[0]);
    if (a.type == node->type)
        return node->operands[0];
    if (a.opcode == OP_UNDEF)
        return dag_undefined(dag, node->type);
    if (node->opcode == OP_TRUNC)
        return fold_truncate(dag, node, &a);
    if (node->opcode != OP_BITCAST)
        return fold_extend(dag, node, &a);
    // A scalable constant must be the same in every lane.
    bool keeps_lanes = !vt_is_scalable(a.type) || vt_lanes(a.type) == vt_lanes(node->type);
    if (node_is_constant(&a) && (keeps_lanes || dag_is_value(dag, node->operands[0], 0))) {
        uint64_t *words = new_constant_words(dag, node->type);
        copy_constant_bits(words, 0, &a, 0, vt_bits(node->type));
        return dag_constant_words(dag, node->type, words);
    }
    // The legaliser may go by way of a third type because the target has no direct way.
    if (a.opcode == OP_BITCAST) {
        ValueType source = dag_type(dag, a.operands[0]);
        if (source == node->type || dag_supports(dag, OP_BITCAST, node->type, source))
            return dag_bitcast(dag, node->type, a.operands[0]);
    }
    return NO_NODE;
}

// The half may be a scalar or a vector.
NodeId fold_half(Dag *dag, const Node *node) {
    Node a = *dag_at(dag, node->operands[0]);
    unsigned bits = vt_bits(node->type);
    bool is_high = node->opcode == OP_HIGH_HALF;
    if (a.opcode == OP_JOIN)
        return a.operands[is_high];
    if (!node_is_constant(&a) || vt_width(node->type) > 64)
        return NO_NODE;
    uint64_t *words = new_constant_words(dag, node->type);
    copy_constant_bits(words, 0, &a, is_high * bits, bits);
    return dag_constant_words(dag, node->type, words);
}
