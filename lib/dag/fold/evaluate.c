// Folding an integer operation whose operands are constants, by asking the IR's evaluator.
#include "ir/constants/evaluate.h"
#include "dag/fold/fold.h"

// The IR's opcode for each binary operation.
static const uint8_t ir_opcodes[] = {
    [OP_ADD] = IR_ADD,   [OP_SUB] = IR_SUB,   [OP_MUL] = IR_MUL,   [OP_AND] = IR_AND,
    [OP_OR] = IR_OR,     [OP_XOR] = IR_XOR,   [OP_SHL] = IR_SHL,   [OP_LSHR] = IR_LSHR,
    [OP_ASHR] = IR_ASHR, [OP_UDIV] = IR_UDIV, [OP_SDIV] = IR_SDIV, [OP_UREM] = IR_UREM,
    [OP_SREM] = IR_SREM,
};

static uint64_t unary_value(const Node *node, unsigned width, uint64_t a) {
    switch (node->opcode) {
    case OP_SEXT: return evaluate_cast(IR_SEXT, width, 64, a);
    case OP_SEXT8: return evaluate_cast(IR_SEXT, 8, 64, a);
    case OP_SEXT16: return evaluate_cast(IR_SEXT, 16, 64, a);
    case OP_CTPOP: return evaluate_bits(BITS_COUNT_ONES, width, a);
    case OP_CTLZ: return evaluate_bits(BITS_LEADING_ZEROS, width, a);
    case OP_CTTZ: return evaluate_bits(BITS_TRAILING_ZEROS, width, a);
    case OP_BSWAP: return evaluate_bits(BITS_SWAP_BYTES, width, a);
    default: return a; // trunc, zext and anyext: dag_constant keeps the bits that the type has
    }
}

// A division by zero is left for the program to trap on, as is one by a negative number, which
// could overflow.
static bool may_trap(const Node *node, const Node *divisor) {
    bool is_signed = node->opcode == OP_SDIV || node->opcode == OP_SREM;
    return opcode_is(node->opcode, OPCODE_TRAPS) &&
           (is_signed ? divisor->value <= 0 : divisor->value == 0);
}

NodeId fold_constant_operands(Dag *dag, const Node *node) {
    const Node *a = dag_at(dag, node->operands[0]);
    unsigned width = vt_width(a->type);
    if (width > 64 || vt_width(node->type) > 64)
        return NO_NODE;
    if (opcode_info[node->opcode].operand_count == 1)
        return dag_constant(dag, node->type, (int64_t)unary_value(node, width, node_unsigned(a)));
    const Node *b = dag_at(dag, node->operands[1]);
    if (b->opcode != OP_CONST || may_trap(node, b))
        return NO_NODE;
    uint64_t left = node_unsigned(a), right = node_unsigned(b);
    uint64_t value = node->opcode == OP_ICMP
                         ? evaluate_compare(node->variant, width, left, right)
                         : evaluate_binary(ir_opcodes[node->opcode], width, left, right).bits;
    return dag_constant(dag, node->type, (int64_t)value);
}
