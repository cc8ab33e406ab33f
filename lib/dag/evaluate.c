// The values of integer operations on constants.
#include "dag/fold.h"

static bool compare(IntPredicate predicate, const Node *a, const Node *b) {
    bool holds;
    switch (predicate & ~1U) {
    case INT_EQ: holds = a->value == b->value; break;
    case INT_ULT: holds = node_unsigned(a) < node_unsigned(b); break;
    case INT_UGT: holds = node_unsigned(a) > node_unsigned(b); break;
    case INT_SLT: holds = a->value < b->value; break;
    default: holds = a->value > b->value; break;
    }
    return holds != (predicate & 1);
}

static bool evaluate_unary(const Node *node, const Node *a, uint64_t *result) {
    unsigned width = vt_width(a->type);
    uint64_t bits = node_unsigned(a);
    switch (node->opcode) {
    case OP_TRUNC:
    case OP_SEXT: *result = (uint64_t)a->value; return true;
    case OP_ZEXT:
    case OP_ANYEXT: *result = bits; return true;
    case OP_SEXT8: *result = (uint64_t)sign_extend(bits, 8); return true;
    case OP_SEXT16: *result = (uint64_t)sign_extend(bits, 16); return true;
    case OP_CTPOP: *result = count_ones(bits); return true;
    case OP_CTLZ: *result = leading_zeros(bits) - (64 - width); return true;
    case OP_CTTZ: *result = MIN(trailing_zeros(bits), width); return true;
    case OP_BSWAP: *result = __builtin_bswap64(bits) >> (64 - width); return true;
    default: return false;
    }
}

static bool evaluate_binary(const Node *node, const Node *a, const Node *b, uint64_t *result) {
    uint64_t left = node_unsigned(a);
    uint64_t right = node_unsigned(b);
    switch (node->opcode) {
    case OP_ADD: *result = left + right; return true;
    case OP_SUB: *result = left - right; return true;
    case OP_MUL: *result = left * right; return true;
    case OP_AND: *result = left & right; return true;
    case OP_OR: *result = left | right; return true;
    case OP_XOR: *result = left ^ right; return true;
    case OP_SHL: *result = left << (right & 63); return true;
    case OP_LSHR: *result = left >> (right & 63); return true;
    case OP_ASHR: *result = (uint64_t)(a->value >> (right & 63)); return true;
    case OP_ICMP: *result = compare(node->variant, a, b); return true;
    case OP_UDIV:
    case OP_UREM:
        if (right != 0)
            *result = node->opcode == OP_UDIV ? left / right : left % right;
        return right != 0;
    case OP_SDIV:
    case OP_SREM:
        if (b->value > 0)
            *result =
                (uint64_t)(node->opcode == OP_SDIV ? a->value / b->value : a->value % b->value);
        return b->value > 0;
    default: return false;
    }
}

bool evaluate_node(const Dag *dag, const Node *node, int64_t *result) {
    const Node *a = dag_at(dag, node->operands[0]);
    if (a->opcode != OP_CONST || vt_width(a->type) > 64 || vt_width(node->type) > 64)
        return false;
    if (opcode_info[node->opcode].operand_count == 1)
        return evaluate_unary(node, a, (uint64_t *)result);
    const Node *b = dag_at(dag, node->operands[1]);
    return b->opcode == OP_CONST && evaluate_binary(node, a, b, (uint64_t *)result);
}
