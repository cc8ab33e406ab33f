// The values of integer operations on numbers of up to 64 bits.
#include "ir/constants/evaluate.h"

// The result, before it is cut to the width. Nothing here is undefined in C: a shift takes its
// count modulo 64, and a division by -1, which could overflow, is a negation.
static uint64_t calculate(IrOpcode opcode, unsigned width, uint64_t a, uint64_t b) {
    int64_t signed_a = sign_extend(a, width), signed_b = sign_extend(b, width);
    switch (opcode) {
    case IR_ADD: return a + b;
    case IR_SUB: return a - b;
    case IR_MUL: return a * b;
    case IR_UDIV: return b ? a / b : 0;
    case IR_UREM: return b ? a % b : 0;
    case IR_SDIV: return !signed_b || signed_b == -1 ? -a : (uint64_t)(signed_a / signed_b);
    case IR_SREM: return !signed_b || signed_b == -1 ? 0 : (uint64_t)(signed_a % signed_b);
    case IR_SHL: return a << (b % 64);
    case IR_LSHR: return a >> (b % 64);
    case IR_ASHR: return (uint64_t)(signed_a >> (b % 64));
    case IR_AND: return a & b;
    case IR_OR: return a | b;
    default: assert(opcode == IR_XOR); return a ^ b;
    }
}

Evaluated evaluate_binary(IrOpcode opcode, unsigned width, uint64_t a, uint64_t b) {
    bool divides = opcode >= IR_UDIV && opcode <= IR_SREM;
    bool shifts = opcode >= IR_SHL && opcode <= IR_ASHR;
    return (Evaluated){calculate(opcode, width, a, b) & low_mask(width),
                       (divides && b == 0) || (shifts && b >= width)};
}

bool evaluate_compare(IntPredicate predicate, unsigned width, uint64_t a, uint64_t b) {
    int64_t signed_a = sign_extend(a, width), signed_b = sign_extend(b, width);
    switch (predicate) {
    case INT_EQ: return a == b;
    case INT_NE: return a != b;
    case INT_ULT: return a < b;
    case INT_UGE: return a >= b;
    case INT_UGT: return a > b;
    case INT_ULE: return a <= b;
    case INT_SLT: return signed_a < signed_b;
    case INT_SGE: return signed_a >= signed_b;
    case INT_SGT: return signed_a > signed_b;
    default: return signed_a <= signed_b;
    }
}

uint64_t evaluate_bits(BitOperation operation, unsigned width, uint64_t a) {
    switch (operation) {
    case BITS_COUNT_ONES: return count_ones(a);
    case BITS_LEADING_ZEROS: return leading_zeros(a) - (64 - width);
    case BITS_TRAILING_ZEROS: return MIN(trailing_zeros(a), width);
    default: return __builtin_bswap64(a) >> (64 - width);
    }
}
