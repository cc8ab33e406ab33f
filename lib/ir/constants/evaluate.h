// The one evaluator of integer operations. Constant expressions, the DAG's folds and the values of
// data all get their numbers from here, so they cannot disagree.
//
// An integer has from 1 to 64 bits, and is held zero-extended in a uint64_t.
// ir/constants/wide_integer.h goes on from there, for the constant expressions that need more.
#ifndef ISELC_IR_CONSTANTS_EVALUATE_H
#define ISELC_IR_CONSTANTS_EVALUATE_H

#include "ir/function.h"

typedef struct Evaluated {
    uint64_t bits;
    // The IR gives the operation no value: it divides by zero, or shifts by the width or more. Any
    // number will then do, and `bits` has one for a caller that must go on.
    bool is_undefined;
} Evaluated;

// For an opcode from IR_ADD to IR_XOR. The result wraps, even that of a signed division.
Evaluated evaluate_binary(IrOpcode opcode, unsigned width, uint64_t a, uint64_t b);

bool evaluate_compare(IntPredicate predicate, unsigned width, uint64_t a, uint64_t b);

// IR_SEXT extends the sign. Any other cast truncates, or extends with zeros.
static inline uint64_t evaluate_cast(IrOpcode opcode, unsigned from, unsigned to, uint64_t a) {
    return (opcode == IR_SEXT ? (uint64_t)sign_extend(a, from) : a) & low_mask(to);
}

// The operations on one integer that the IR has as intrinsics.
typedef enum BitOperation {
    BITS_COUNT_ONES,
    BITS_LEADING_ZEROS, // of zero, this and the next give the width
    BITS_TRAILING_ZEROS,
    BITS_SWAP_BYTES,
} BitOperation;

uint64_t evaluate_bits(BitOperation operation, unsigned width, uint64_t a);

#endif
