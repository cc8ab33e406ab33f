// Making constants. Expressions of every LLVM version are checked and folded here, so that only the
// forms that constant.h lists reach later stages.
#ifndef ISELC_IR_CONSTANTS_FOLD_H
#define ISELC_IR_CONSTANTS_FOLD_H

#include "ir/function.h"
#include "ir/type_table.h"

typedef struct Folder {
    TypeTable *types;
    Arena *arena;
    Location location; // of the constants made, and of errors
} Folder;

// An instruction whose operands are all constants. The last operand of shufflevector is its mask.
typedef struct ConstantOperation {
    IrOpcode opcode;
    uint8_t predicate;
    const Type *type; // the result of a cast; the element type of a getelementptr
    const Constant *const *operands;
    uint32_t operand_count;
} ConstantOperation;

static inline Constant *constant_new(const Folder *folder, ConstantKind kind, const Type *type) {
    Constant *constant = arena_new(folder->arena, Constant, 1);
    *constant = (Constant){.type = type, .kind = (uint8_t)kind, .location = folder->location};
    return constant;
}

// `bits` is truncated or zero-extended to the type.
const Constant *constant_scalar(const Folder *folder, const Type *type, uint64_t bits);
// The words must outlive the constant.
const Constant *constant_from_words(const Folder *folder, const Type *type, const uint64_t *words);
const Constant *constant_zero(const Folder *folder, const Type *type);
// `dso_local_equivalent` of a CONSTANT_GLOBAL.
const Constant *constant_local_equivalent(const Folder *folder, const Constant *address);
// An aggregate or a splat; a vector of equal lanes always becomes the latter. The elements are
// copied.
const Constant *constant_composite(const Folder *folder, ConstantKind kind, const Type *type,
                                   const Constant *const *elements);
// A `ptrauth` constant, from its 2 to 5 operands as they are written. They are checked.
const Constant *constant_signed_pointer(const Folder *folder, const Type *type,
                                        const Constant *const *operands, uint32_t count);
// A lane of a vector, or a member of an aggregate.
const Constant *constant_member(const Folder *folder, const Constant *constant, uint64_t index);
// A copy with that member changed.
const Constant *constant_with_member(const Folder *folder, const Constant *aggregate,
                                     uint64_t index, const Constant *member);

const Constant *constant_fold(const Folder *folder, const ConstantOperation *operation);

#endif
