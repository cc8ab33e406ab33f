// What the parts of the function verifier share.
#ifndef ISELC_IR_PASSES_VERIFIER_H
#define ISELC_IR_PASSES_VERIFIER_H

#include "ir/function.h"

typedef struct Verifier {
    const Function *function;
    Arena *arena;
    const Block *block;             // being checked
    const Instruction *instruction; // being checked
    const ValueId *operands;        // of that instruction
    // For each value, the block at whose end it exists. For an invoke's result, that is the normal
    // successor, or NO_BLOCK if that can also be reached some other way.
    BlockId *homes;
} Verifier;

// Fails at the instruction that is being checked.
#define reject(verifier, ...) \
    fail_at((verifier)->arena->failure, (verifier)->instruction->location, __VA_ARGS__)

static inline const Type *verifier_operand_type(const Verifier *verifier, uint32_t index) {
    return value_type(verifier->function, verifier->operands[index]);
}

static inline const Constant *verifier_operand_constant(const Verifier *verifier, uint32_t index) {
    return value_constant(verifier->function, verifier->operands[index]);
}

// A call, invoke or callbr.
void verify_call(const Verifier *verifier);

// verify_exceptions.c

// A pad of any kind, or a terminator that leaves a funclet.
void verify_exception_instruction(const Verifier *verifier);
void require_personality(const Verifier *verifier);
// Checks the block's edge `index` if it unwinds or leads to a pad: it must do both.
void verify_unwind_edge(const Verifier *verifier, uint32_t index);

#endif
