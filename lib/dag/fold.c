// Folding on creation: the dispatch, and the folds of conversions and of vector construction.
#include "dag/fold.h"

static bool is_constant(const Node *node) {
    return node->opcode == OP_CONST || node->opcode == OP_WIDE_CONST;
}

static bool is_extension(Opcode opcode) {
    return opcode == OP_ZEXT || opcode == OP_SEXT || opcode == OP_ANYEXT;
}

static uint64_t *new_words(Dag *dag, ValueType type) {
    return arena_zeroed(dag->arena, uint64_t, divide_rounding_up(vt_bits(type), 64));
}

// Copies `width` bits of a constant, from `start`, into `words` at `to`.
static void copy_bits(uint64_t *words, unsigned to, const Node *from, unsigned start,
                      unsigned width) {
    for (unsigned done = 0; done < width; done += 64) {
        unsigned taken = MIN(width - done, 64);
        words_deposit(words, to + done, taken, node_constant_bits(from, start + done, taken));
    }
}

// ---- Conversions ----

static NodeId fold_truncate(Dag *dag, const Node *node, const Node *a) {
    if (is_extension(a->opcode))
        return dag_resize(dag, a->opcode, node->type, a->operands[0]);
    if (a->opcode == OP_TRUNC)
        return dag_unary(dag, OP_TRUNC, node->type, a->operands[0]);
    return NO_NODE;
}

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

static NEVER_INLINE NodeId fold_conversion(Dag *dag, const Node *node) {
    Node a = *dag_at(dag, node->operands[0]);
    if (a.type == node->type)
        return node->operands[0];
    if (a.opcode == OP_UNDEF)
        return dag_undefined(dag, node->type);
    if (node->opcode == OP_TRUNC)
        return fold_truncate(dag, node, &a);
    if (node->opcode != OP_BITCAST)
        return fold_extend(dag, node, &a);
    if (is_constant(&a)) {
        uint64_t *words = new_words(dag, node->type);
        copy_bits(words, 0, &a, 0, vt_bits(node->type));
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

static NEVER_INLINE NodeId fold_half(Dag *dag, const Node *node) {
    Node a = *dag_at(dag, node->operands[0]);
    unsigned width = vt_width(node->type);
    bool is_high = node->opcode == OP_HIGH_HALF;
    if (a.opcode == OP_JOIN)
        return a.operands[is_high];
    if (is_constant(&a) && width <= 64)
        return dag_constant(dag, node->type,
                            (int64_t)node_constant_bits(&a, is_high * width, width));
    return NO_NODE;
}

// ---- Vectors ----

static NEVER_INLINE NodeId fold_extract_lane(Dag *dag, const Node *node) {
    Node vector = *dag_at(dag, node->operands[0]);
    if (!dag_is(dag, node->operands[1], OP_CONST))
        return NO_NODE;
    uint64_t lane = node_unsigned(dag_at(dag, node->operands[1]));
    unsigned width = vt_width(vector.type);
    if (lane >= vt_lanes(vector.type))
        return dag_constant(dag, node->type, 0);
    if (is_constant(&vector)) {
        uint64_t *words = new_words(dag, node->type);
        copy_bits(words, 0, &vector, (unsigned)lane * width, width);
        return dag_constant_words(dag, node->type, words);
    }
    if (vector.opcode == OP_SHUFFLE)
        return fold_lane_of_shuffle(dag, node, &vector, (unsigned)lane);
    NodeId scalar = NO_NODE;
    if (vector.opcode == OP_BUILD_VECTOR)
        scalar = vector.list->items[lane];
    else if (vector.opcode == OP_SPLAT)
        scalar = vector.operands[0];
    else if (vector.opcode == OP_INSERT_LANE &&
             dag_is_value(dag, vector.operands[2], (int64_t)lane) &&
             !dag_is(dag, vector.operands[1], OP_UNDEF)) // which must agree with the whole vector
        scalar = vector.operands[1];
    if (!scalar || dag_type(dag, scalar) != node->type)
        return NO_NODE;
    return dag_extend_in_place(dag, OP_ZEXT, dag_defined(dag, scalar), width);
}

static NEVER_INLINE NodeId fold_build_vector(Dag *dag, const Node *node) {
    NodeId defined = NO_NODE;
    for (uint32_t lane = 0; lane < node->list->count; lane++) {
        const Node *scalar = dag_at(dag, node->list->items[lane]);
        if (is_constant(scalar))
            defined = node->list->items[lane];
        else if (scalar->opcode != OP_UNDEF)
            return NO_NODE;
    }
    if (!defined)
        return dag_undefined(dag, node->type);
    // An undefined lane copies a defined one, in the hope of a splat.
    unsigned width = vt_width(node->type);
    uint64_t *words = new_words(dag, node->type);
    for (uint32_t lane = 0; lane < node->list->count; lane++) {
        NodeId scalar = node->list->items[lane];
        copy_bits(words, lane * width,
                  dag_at(dag, dag_is(dag, scalar, OP_UNDEF) ? defined : scalar), 0, width);
    }
    return dag_constant_words(dag, node->type, words);
}

static NEVER_INLINE NodeId fold_shuffle(Dag *dag, const Node *node) {
    if (dag_type(dag, node->operands[0]) != node->type)
        return NO_NODE;
    int32_t lanes = (int32_t)vt_lanes(node->type);
    bool is_first = true;
    bool is_second = true;
    for (int32_t lane = 0; lane < lanes; lane++) {
        is_first &= node->mask[lane] < 0 || node->mask[lane] == lane;
        is_second &= node->mask[lane] < 0 || node->mask[lane] == lane + lanes;
    }
    return is_first ? node->operands[0] : is_second ? node->operands[1] : NO_NODE;
}

// ---- The dispatch ----

static inline NodeId fold_evaluated(Dag *dag, const Node *node) {
    return dag_is(dag, node->operands[0], OP_CONST) ? fold_constant_operands(dag, node) : NO_NODE;
}

NodeId fold_node(Dag *dag, Node *node) {
    NodeId swappable = node->operands[0] & -(NodeId)opcode_is(node->opcode, OPCODE_COMMUTATIVE);
    if (UNLIKELY(dag_is(dag, swappable, OP_CONST)))
        SWAP(node->operands[0], node->operands[1]);
    NodeId folded;
    switch (node->opcode) {
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
        if (UNLIKELY(vt_is_vector(node->type)) && (folded = fold_uniform_shift(dag, node)))
            return folded;
        // fall through
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_UDIV:
    case OP_UREM: return (folded = fold_evaluated(dag, node)) ? folded : fold_arithmetic(dag, node);
    case OP_SDIV:
    case OP_SREM:
    case OP_SEXT8:
    case OP_SEXT16:
    case OP_CTPOP:
    case OP_CTLZ:
    case OP_CTTZ:
    case OP_BSWAP: return fold_evaluated(dag, node);
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_ANYEXT:
        return (folded = fold_evaluated(dag, node)) ? folded : fold_conversion(dag, node);
    case OP_BITCAST: return fold_conversion(dag, node);
    case OP_FREEZE: return fold_freeze(dag, node);
    case OP_LOW_HALF:
    case OP_HIGH_HALF: return fold_half(dag, node);
    case OP_ICMP: return (folded = fold_evaluated(dag, node)) ? folded : fold_condition(dag, node);
    case OP_FCMP:
    case OP_SELECT:
    case OP_BRANCH: return fold_condition(dag, node);
    case OP_EXTRACT_LANE: return fold_extract_lane(dag, node);
    case OP_BUILD_VECTOR: return fold_build_vector(dag, node);
    case OP_SHUFFLE:
        return (folded = fold_shuffle(dag, node)) ? folded : fold_moved_lanes(dag, node);
    case OP_SPLAT:
        return dag_is(dag, node->operands[0], OP_CONST)
                   ? dag_constant(dag, node->type, dag_at(dag, node->operands[0])->value)
                   : NO_NODE;
    default: return NO_NODE;
    }
}
