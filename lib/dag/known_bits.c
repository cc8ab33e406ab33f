// What can be said of a value's bits by looking a few nodes back.
#include "dag/known_bits.h"

enum { MAX_DEPTH = 5 };

static KnownBits known_bits(const Dag *dag, NodeId id, unsigned depth);

static KnownBits zeros_from(unsigned width) {
    return (KnownBits){~low_mask(width), 0};
}

// How many low bits may be set.
static unsigned active_bits(KnownBits known, unsigned width) {
    return 64 - leading_zeros(~known.zeros & low_mask(width));
}

static KnownBits sign_extended(KnownBits known, unsigned width) {
    return (KnownBits){(uint64_t)sign_extend(known.zeros, width),
                       (uint64_t)sign_extend(known.ones, width)};
}

// The count of a shift, if it is a constant in range, and otherwise the width.
static unsigned shift_count(const Dag *dag, const Node *node) {
    const Node *count = dag_at(dag, node->operands[1]);
    unsigned width = vt_width(node->type);
    return count->opcode == OP_CONST ? (unsigned)MIN(node_unsigned(count), width) : width;
}

static KnownBits known_shift(const Dag *dag, const Node *node, KnownBits a) {
    unsigned width = vt_width(node->type);
    unsigned count = shift_count(dag, node);
    Opcode opcode =
        node->opcode >= OP_SHL_ALL ? OP_SHL + (node->opcode - OP_SHL_ALL) : node->opcode;
    if (count == width)
        return opcode == OP_LSHR ? zeros_from(active_bits(a, width)) : (KnownBits){0, 0};
    if (opcode == OP_SHL)
        return (KnownBits){a.zeros << count | low_mask(count), a.ones << count};
    KnownBits shifted = {a.zeros >> count, a.ones >> count};
    if (opcode == OP_ASHR)
        return sign_extended(shifted, width - count);
    return (KnownBits){shifted.zeros | ~low_mask(width - count), shifted.ones};
}

// What follows for the result from what is known of two operands.
static KnownBits known_binary(const Node *node, KnownBits a, KnownBits b) {
    unsigned width = vt_width(node->type);
    unsigned high_a = active_bits(a, width);
    unsigned high_b = active_bits(b, width);
    unsigned low_a = trailing_zeros(~a.zeros);
    unsigned low_b = trailing_zeros(~b.zeros);
    switch (node->opcode) {
    case OP_AND: return (KnownBits){a.zeros | b.zeros, a.ones & b.ones};
    case OP_OR: return (KnownBits){a.zeros & b.zeros, a.ones | b.ones};
    case OP_XOR:
        return (KnownBits){(a.zeros & b.zeros) | (a.ones & b.ones),
                           (a.zeros & b.ones) | (a.ones & b.zeros)};
    case OP_ADD:
        return (KnownBits){~low_mask(MAX(high_a, high_b) + 1) | low_mask(MIN(low_a, low_b)), 0};
    case OP_MUL: return (KnownBits){~low_mask(high_a + high_b) | low_mask(low_a + low_b), 0};
    case OP_UREM:
    case OP_UMIN: return zeros_from(MIN(high_a, high_b));
    case OP_UDIV: return zeros_from(high_a);
    default: return (KnownBits){a.zeros & b.zeros, a.ones & b.ones}; // it is one or the other
    }
}

// For an operation whose bits depend on those of its operands. Bits above the width may be left
// set.
static KnownBits known_from_operands(const Dag *dag, const Node *node, unsigned depth) {
    const NodeId *operands = node->operands;
    switch (node->opcode) {
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_ADD:
    case OP_MUL:
    case OP_UDIV:
    case OP_UREM:
    case OP_UMIN:
    case OP_UMAX:
    case OP_SMIN:
    case OP_SMAX: {
        KnownBits b = known_bits(dag, operands[1], depth);
        if (!b.zeros && (node->opcode == OP_ADD || node->opcode == OP_OR || node->opcode == OP_XOR))
            return (KnownBits){0, 0};
        return known_binary(node, known_bits(dag, operands[0], depth), b);
    }
    case OP_NARROW:
        return known_binary(node, known_bits(dag, operands[0], depth),
                            known_bits(dag, operands[!dag_is(dag, operands[1], OP_UNDEF)], depth));
    case OP_BLEND:
    case OP_MASK_SELECT:
    case OP_SELECT:
        return known_binary(node, known_bits(dag, operands[1], depth),
                            known_bits(dag, operands[2], depth));
    case OP_SHL:
    case OP_LSHR:
    case OP_SHL_ALL:
    case OP_LSHR_ALL:
    case OP_ASHR_ALL:
    case OP_ASHR: return known_shift(dag, node, known_bits(dag, operands[0], depth));
    case OP_LOW_HALF:
    case OP_HIGH_HALF:
        return vt_is_vector(node->type) ? known_bits(dag, operands[0], depth) : (KnownBits){0, 0};
    case OP_SPLAT:
    case OP_NARROW_ALL:
    case OP_TRUNC:
    case OP_ANYEXT: return known_bits(dag, operands[0], depth);
    case OP_ZEXT_LOW:
    case OP_ZEXT_HIGH:
    case OP_ZEXT_ALL:
    case OP_ZEXT: {
        KnownBits known = known_bits(dag, operands[0], depth);
        known.zeros |= ~low_mask(vt_width(dag_type(dag, operands[0])));
        return known;
    }
    case OP_SEXT:
        return sign_extended(known_bits(dag, operands[0], depth),
                             vt_width(dag_type(dag, operands[0])));
    default: return (KnownBits){0, 0};
    }
}

// First the nodes that need no look at their operands, such as constants and narrow loads, which
// are known even at the greatest depth.
static KnownBits known_unmasked(const Dag *dag, const Node *node, unsigned depth) {
    const NodeId *operands = node->operands;
    switch (node->opcode) {
    case OP_CONST: return (KnownBits){~(uint64_t)node->value, (uint64_t)node->value};
    case OP_LOAD_U8: return zeros_from(8);
    case OP_LOAD_U16: return zeros_from(16);
    case OP_CTPOP:
    case OP_CTLZ:
    case OP_CTTZ:
        return node->flags & NODE_NOT_ZERO ? (KnownBits){0, 0}
                                           : zeros_from(floor_log2(vt_width(node->type)) + 1);
    case OP_EXTRACT_LANE: return zeros_from(vt_width(dag_type(dag, operands[0])));
    case OP_MASK_BITS:
    case OP_LANE_SIGNS: return zeros_from(vt_lanes(dag_type(dag, operands[0])));
    case OP_ATOMIC_LOAD:
    case OP_ATOMIC_RMW:
    case OP_CMPXCHG: return zeros_from(node_access_bytes(node) * 8);
    case OP_PARAMETER:
    case OP_INCOMING:
    case OP_RESULT:
        return node->variant && !(node->variant & EXTENDED_BY_SIGN) ? zeros_from(node->variant)
                                                                    : (KnownBits){0, 0};
    default: break;
    }
    if (opcode_is(node->opcode, OPCODE_CONDITION))
        return zeros_from(1);
    return depth == MAX_DEPTH ? (KnownBits){0, 0} : known_from_operands(dag, node, depth + 1);
}

static KnownBits known_bits(const Dag *dag, NodeId id, unsigned depth) {
    const Node *node = dag_at(dag, id);
    unsigned width = vt_width(node->type);
    if (width > 64)
        return (KnownBits){0, 0};
    KnownBits known = known_unmasked(dag, node, depth);
    return (KnownBits){known.zeros & low_mask(width), known.ones & low_mask(width)};
}

KnownBits dag_known_bits(const Dag *dag, NodeId node) {
    return known_bits(dag, node, 0);
}

// How many top bits are copies of the sign. Where the operation does not tell, known leading zeros
// do.
static unsigned sign_bits(const Dag *dag, NodeId id, unsigned depth) {
    const Node *node = dag_at(dag, id);
    const NodeId *operands = node->operands;
    unsigned width = vt_width(node->type);
    if (depth++ == MAX_DEPTH)
        return 1;
    switch (node->opcode) {
    case OP_CONST: return width + leading_zeros((uint64_t)(node->value ^ (node->value >> 63))) - 64;
    case OP_SEXT8: return width - 7;
    case OP_SEXT16: return width - 15;
    case OP_LANES_EQ:
    case OP_LANES_SGT:
    case OP_LANES_UGT:
    case OP_LANES_FEQ:
    case OP_LANES_FGT:
    case OP_LANES_FGE: return width;
    case OP_LOW_HALF:
    case OP_HIGH_HALF: return vt_is_vector(node->type) ? sign_bits(dag, operands[0], depth) : 1;
    case OP_NARROW: {
        unsigned first = sign_bits(dag, operands[0], depth);
        unsigned second =
            dag_is(dag, operands[1], OP_UNDEF) ? first : sign_bits(dag, operands[1], depth);
        return MAX(MIN(first, second), width + 1) - width;
    }
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        if (vt_is_vector(node->type) && sign_bits(dag, operands[0], depth) == width &&
            sign_bits(dag, operands[1], depth) == width)
            return width;
        break;
    case OP_SEXT_LOW:
    case OP_SEXT_HIGH:
    case OP_SEXT_ALL:
    case OP_SEXT:
        return width - vt_width(dag_type(dag, operands[0])) + sign_bits(dag, operands[0], depth);
    case OP_ZEXT:
        if (width > 64)
            return width - vt_width(dag_type(dag, operands[0]));
        break;
    case OP_ASHR_ALL:
    case OP_ASHR: {
        unsigned count = shift_count(dag, node) % width + sign_bits(dag, operands[0], depth);
        return MIN(count, width);
    }
    case OP_NARROW_ALL:
    case OP_TRUNC: {
        unsigned dropped = vt_width(dag_type(dag, operands[0])) - width;
        unsigned count = sign_bits(dag, operands[0], depth);
        return count > dropped ? count - dropped : 1;
    }
    case OP_MASK_SELECT:
    case OP_SELECT: operands++; // fall through
    case OP_SMIN:
    case OP_SMAX: {
        unsigned first = sign_bits(dag, operands[0], depth);
        unsigned second = sign_bits(dag, operands[1], depth);
        return MIN(first, second);
    }
    case OP_PARAMETER:
    case OP_INCOMING:
    case OP_RESULT:
        if (node->variant & EXTENDED_BY_SIGN)
            return width + 1 - (node->variant & ~EXTENDED_BY_SIGN);
        break;
    default: break;
    }
    if (width > 64)
        return 1;
    unsigned zeros = width - active_bits(known_bits(dag, id, depth - 1), width);
    return MAX(zeros, 1);
}

unsigned dag_sign_bits(const Dag *dag, NodeId node) {
    return sign_bits(dag, node, 0);
}
