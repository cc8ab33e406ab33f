// Folding the constant expressions that work on one lane, for fold.c.
#ifndef ISELC_IR_CONSTANTS_FOLD_SCALAR_H
#define ISELC_IR_CONSTANTS_FOLD_SCALAR_H

#include "ir/constants/fold.h"

#define fold_fail(folder, ...) fail_at((folder)->arena->failure, (folder)->location, __VA_ARGS__)

// The operands of each have been checked, and none is undefined.

// Only a bitcast may involve vectors.
const Constant *fold_cast(const Folder *folder, IrOpcode opcode, const Constant *operand,
                          const Type *type);
const Constant *fold_binary(const Folder *folder, IrOpcode opcode, const Constant *left,
                            const Constant *right);
const Constant *fold_equal(const Folder *folder, const Constant *left, const Constant *right);
const Constant *fold_select(const Folder *folder, const Constant *condition,
                            const Constant *if_true, const Constant *if_false);
// Any operation on scalars, whose result has the type.
const Constant *fold_scalar(const Folder *folder, const ConstantOperation *operation,
                            const Type *type);

static inline const Type *folder_integer(const Folder *folder, uint64_t bits) {
    return type_integer(folder->types, bits, folder->location);
}

#endif
