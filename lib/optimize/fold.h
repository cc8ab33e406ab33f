// Folding IR instructions. The DAG has the identities of arithmetic, so these folds are only those
// that another IR pass depends on: they find constants, take apart what SROA and inlining have put
// together, and give equal values one spelling.
#ifndef ISELC_OPTIMIZE_FOLD_H
#define ISELC_OPTIMIZE_FOLD_H

#include "optimize/effects.h"

// A simpler value that is equal to the instruction, or the instruction itself, whose operands may
// have been changed. New instructions go before it. It must not be a phi or a terminator.
ValueId fold_instruction(const Optimizer *optimizer, ValueId id);

// The value of an integer instruction whose operands are all numbers, as `operands` gives them.
// False if there is none, or if the instruction is of another kind.
bool evaluate_instruction(const Function *function, const Instruction *instruction,
                          const uint64_t *operands, uint64_t *result);

#define NO_EDGE UINT32_MAX

// The edge that a conditional branch or a switch takes if its condition has the value; NO_EDGE if
// that is not a constant, and for any other terminator.
uint32_t edge_taken(const Editor *editor, ValueId terminator, ValueId condition);

// What a load of the type gets from `offset` bytes into a constant; NULL if that is not plain.
const Constant *constant_at(const Folder *folder, const Constant *constant, uint64_t offset,
                            const Type *type);

// ---- fold_bits.c ----

// Folds a trunc, or an `or`, of what was put together from bit fields.
ValueId fold_bit_fields(Editor *editor, ValueId id);

#endif
