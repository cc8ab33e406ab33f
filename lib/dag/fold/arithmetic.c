// Identities of integer arithmetic. In each fold, `a` and `b` are copies of the two operands, since
// creating a node may move the originals.
#include "dag/fold/fold.h"
#include "dag/known_bits.h"
#include "dag/legality.h"

// Offsets that any target's relocations and frame addressing take in their stride.
enum { SYMBOL_OFFSET_BITS = 20, SLOT_OFFSET_BITS = 31 };

// If the node is `opcode` with a constant on the right, gives that constant.
static bool has_constant(const Dag *dag, const Node *node, Opcode opcode, int64_t *constant) {
    if (node->opcode != opcode || !dag_is(dag, node->operands[1], OP_CONST))
        return false;
    *constant = dag_at(dag, node->operands[1])->value;
    return true;
}

static bool is_negation(const Dag *dag, const Node *node) {
    return node->opcode == OP_SUB && dag_is_value(dag, node->operands[0], 0);
}

// Moves the addend into the offset of a symbol or a slot, or into the constant of an inner sum.
static NodeId fold_add_constant(Dag *dag, Node a, int64_t addend) {
    int64_t sum;
    if (a.opcode == OP_SYMBOL || a.opcode == OP_SLOT) {
        sum = (int64_t)((uint64_t)a.offset + (uint64_t)addend);
        bool fits = a.opcode == OP_SLOT
                        ? fits_signed(sum, SLOT_OFFSET_BITS)
                        : fits_unsigned(sum, SYMBOL_OFFSET_BITS) && (uint64_t)sum <= a.symbol->size;
        a.offset = sum;
        return fits ? dag_add(dag, a) : NO_NODE;
    }
    int64_t inner;
    if (has_constant(dag, &a, OP_ADD, &inner) && !(a.flags & NODE_ADVANCES) &&
        !__builtin_add_overflow(inner, addend, &sum))
        return dag_binary_constant(dag, OP_ADD, a.operands[0], sum);
    return NO_NODE;
}

static NodeId fold_add(Dag *dag, const Node *node, const Node *a, const Node *b) {
    if (UNLIKELY(a->opcode == OP_IN_SEGMENT)) {
        Node moved = *a;
        moved.operands[0] = dag_binary(dag, OP_ADD, a->operands[0], node->operands[1]);
        return dag_add(dag, moved);
    }
    if (b->opcode == OP_CONST)
        return fold_add_constant(dag, *a, b->value);
    if (is_negation(dag, b))
        return dag_binary(dag, OP_SUB, node->operands[0], b->operands[1]);
    if (is_negation(dag, a))
        return dag_binary(dag, OP_SUB, node->operands[1], a->operands[1]);
    return NO_NODE;
}

static NodeId fold_subtract(Dag *dag, const Node *node, const Node *b) {
    if (node->operands[0] == node->operands[1])
        return dag_constant(dag, node->type, 0);
    if (b->opcode == OP_CONST && b->value != INT64_MIN)
        return dag_binary_constant(dag, OP_ADD, node->operands[0], -b->value);
    if (is_negation(dag, b))
        return dag_binary(dag, OP_ADD, node->operands[0], b->operands[1]);
    return NO_NODE;
}

// A constant that is a power of two when read as unsigned.
static bool is_power(const Node *b) {
    return b->opcode == OP_CONST && is_power_of_two(node_unsigned(b)) &&
           (b->value > 0 || vt_width(b->type) <= 64);
}

static NodeId fold_multiply(Dag *dag, const Node *node, const Node *b) {
    if (b->opcode == OP_CONST && b->value == -1)
        return dag_negate(dag, node->operands[0]);
    if (is_power(b))
        return dag_binary_constant(dag, OP_SHL, node->operands[0], floor_log2(node_unsigned(b)));
    if (b->opcode == OP_CONST && b->value < 0 && is_power_of_two(-(uint64_t)b->value))
        return dag_negate(dag, dag_binary_constant(dag, OP_SHL, node->operands[0],
                                                   trailing_zeros((uint64_t)b->value)));
    return NO_NODE;
}

// Drops a mask that clears nothing, joins two masks, and looks through an extension whose bits the
// mask clears.
static NodeId fold_and(Dag *dag, const Node *node, const Node *a, const Node *b) {
    if (b->opcode != OP_CONST)
        return NO_NODE;
    if (b->value == -1)
        return node->operands[0];
    if (vt_width(node->type) > 64)
        return NO_NODE;
    uint64_t possible = ~dag_known_bits(dag, node->operands[0]).zeros;
    if (!(possible & ~(uint64_t)b->value & low_mask(vt_width(node->type))))
        return node->operands[0];
    if (!(possible & node_unsigned(b)))
        return dag_constant(dag, node->type, 0);
    int64_t inner;
    if (has_constant(dag, a, OP_AND, &inner))
        return dag_binary_constant(dag, OP_AND, a->operands[0], inner & b->value);
    if ((a->opcode == OP_SEXT8 && fits_unsigned(b->value, 8)) ||
        (a->opcode == OP_SEXT16 && fits_unsigned(b->value, 16)))
        return dag_binary(dag, OP_AND, a->operands[0], node->operands[1]);
    if (a->opcode == OP_ANYEXT && node->type == VT_I64 && fits_unsigned(b->value, 32) &&
        dag_type(dag, a->operands[0]) == VT_I32)
        return dag_unary(dag, OP_ZEXT, VT_I64,
                         dag_binary_constant(dag, OP_AND, a->operands[0], b->value));
    return NO_NODE;
}

// Joins two constants, and turns the negation of a compare into the opposite compare.
static NodeId fold_xor(Dag *dag, const Node *node, Node a, const Node *b) {
    if (node->operands[0] == node->operands[1])
        return dag_constant(dag, node->type, 0);
    if (b->opcode != OP_CONST)
        return NO_NODE;
    int64_t inner;
    if (has_constant(dag, &a, OP_XOR, &inner))
        return dag_binary_constant(dag, OP_XOR, a.operands[0], inner ^ b->value);
    if (node_unsigned(b) != 1)
        return NO_NODE;
    if (a.opcode == OP_ICMP || a.opcode == OP_ICMP_PAIR) {
        a.variant = int_predicate_inverse(a.variant);
        return dag_add(dag, a);
    }
    if (a.opcode != OP_FCMP)
        return NO_NODE;
    // The legaliser inverts a predicate to get one that the target has: do not undo that.
    a.variant = float_predicate_inverse(a.variant);
    return dag->isa->lowering->float_predicates >> a.variant & 1 && !vt_is_vector(a.type) &&
                   dag_supports(dag, OP_FCMP, a.type, dag_type(dag, a.operands[0]))
               ? dag_add(dag, a)
               : NO_NODE;
}

// Joins two shifts by constants. Known bits may show that a right shift gives zero, or that an
// arithmetic one can be logical.
static NodeId fold_shift(Dag *dag, Node *node, const Node *a, const Node *b) {
    if (a->opcode == OP_CONST && a->value == 0)
        return node->operands[0];
    if (b->opcode != OP_CONST)
        return NO_NODE;
    unsigned width = vt_width(node->type);
    uint64_t count = node_unsigned(b);
    if (count >= width)
        return dag_constant(dag, node->type, 0);
    int64_t inner;
    if (has_constant(dag, a, node->opcode, &inner)) {
        count += (uint64_t)inner;
        if (count >= width && node->opcode != OP_ASHR)
            return dag_constant(dag, node->type, 0);
        return dag_binary_constant(dag, node->opcode, a->operands[0],
                                   (int64_t)MIN(count, width - 1));
    }
    if (node->opcode == OP_SHL) {
        bool undoes = (a->flags & NODE_EXACT) && (has_constant(dag, a, OP_LSHR, &inner) ||
                                                  has_constant(dag, a, OP_ASHR, &inner));
        if (undoes && (uint64_t)inner <= count)
            return dag_binary_constant(dag, OP_SHL, a->operands[0], (int64_t)count - inner);
        return NO_NODE;
    }
    if (width > 64)
        return NO_NODE;
    uint64_t possible = ~dag_known_bits(dag, node->operands[0]).zeros & low_mask(width);
    if (possible >> count == 0)
        return dag_constant(dag, node->type, 0);
    if (possible >> (width - 1) == 0)
        node->opcode = OP_LSHR;
    return NO_NODE;
}

// An unsigned division by a power of two is a shift, and the remainder is a mask.
static NodeId fold_divide(Dag *dag, const Node *node, const Node *b) {
    if (!is_power(b))
        return NO_NODE;
    unsigned shift = floor_log2(node_unsigned(b));
    if (node->opcode == OP_UDIV)
        return dag_binary_constant(dag, OP_LSHR, node->operands[0], shift);
    return dag_keep_low_bits(dag, node->operands[0], shift);
}

// Keeps a multiple of vscale in one node, which is the right-hand operand of a sum.
static NodeId fold_vscale(Dag *dag, Node *node, const Node *a, const Node *b) {
    uint64_t left = (uint64_t)a->value, right = (uint64_t)b->value;
    if (a->opcode == OP_VSCALE && b->opcode == OP_CONST && node->opcode == OP_MUL)
        return dag_vscale(dag, (int64_t)(left * right));
    if (a->opcode == OP_VSCALE && b->opcode == OP_CONST && node->opcode == OP_SHL && right < 64)
        return dag_vscale(dag, (int64_t)(left << right));
    if (node->opcode == OP_SUB && b->opcode == OP_VSCALE)
        return dag_binary(dag, OP_ADD, node->operands[0], dag_vscale(dag, (int64_t)-right));
    if (node->opcode != OP_ADD)
        return NO_NODE;
    if (b->opcode != OP_VSCALE)
        return b->opcode == OP_CONST
                   ? NO_NODE
                   : dag_binary(dag, OP_ADD, node->operands[1], node->operands[0]);
    if (a->opcode == OP_VSCALE)
        return dag_vscale(dag, (int64_t)(left + right));
    if (a->opcode != OP_ADD || (a->flags & NODE_ADVANCES) ||
        !dag_is(dag, a->operands[1], OP_VSCALE))
        return NO_NODE;
    right += (uint64_t)dag_at(dag, a->operands[1])->value;
    return dag_binary(dag, OP_ADD, a->operands[0], dag_vscale(dag, (int64_t)right));
}

// First the identities that several operations share, for a zero and for equal operands; then those
// of the one opcode.
NodeId fold_arithmetic(Dag *dag, Node *node) {
    Node a = *dag_at(dag, node->operands[0]);
    Node b = *dag_at(dag, node->operands[1]);
    Opcode opcode = node->opcode;
    if (b.opcode == OP_CONST && b.value == 0 && !opcode_is(opcode, OPCODE_TRAPS))
        return node->operands[opcode == OP_MUL || opcode == OP_AND];
    if ((opcode == OP_AND || opcode == OP_OR) && node->operands[0] == node->operands[1])
        return node->operands[0];
    if (UNLIKELY((a.opcode == OP_VSCALE) | (b.opcode == OP_VSCALE)))
        return fold_vscale(dag, node, &a, &b);
    switch (opcode) {
    case OP_ADD: return fold_add(dag, node, &a, &b);
    case OP_SUB: return fold_subtract(dag, node, &b);
    case OP_MUL: return fold_multiply(dag, node, &b);
    case OP_AND: return fold_and(dag, node, &a, &b);
    case OP_OR:
        if (b.opcode == OP_CONST && (node->flags & NODE_DISJOINT) && a.opcode == OP_SLOT)
            return fold_add_constant(dag, a, b.value);
        if (b.opcode == OP_SHL || b.opcode == OP_ZEXT || b.opcode == OP_OR)
            return fold_loaded_bytes(dag, node);
        return b.opcode == OP_CONST && b.value == -1 ? node->operands[1] : NO_NODE;
    case OP_XOR: return fold_xor(dag, node, a, &b);
    case OP_UDIV:
    case OP_UREM: return fold_divide(dag, node, &b);
    default: return fold_shift(dag, node, &a, &b);
    }
}
