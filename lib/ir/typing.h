// The rules on operand types that instructions and constant expressions have in common. Each
// function fails at `location` if its rule is broken.
#ifndef ISELC_IR_TYPING_H
#define ISELC_IR_TYPING_H

#include "ir/function.h"

// The operands of arithmetic, `fneg` or a comparison.
void check_operand_types(IrOpcode opcode, const Type *left, const Type *right, Location location,
                         Arena *arena);
void check_cast_types(IrOpcode opcode, const Type *from, const Type *to, Location location,
                      Arena *arena);
void check_select_types(const Type *condition, const Type *if_true, const Type *if_false,
                        Location location, Arena *arena);

// Follows the indices of a getelementptr.
typedef struct AddressWalk {
    const Type *current; // what the address points to so far
    const Type *shape;   // the base's type, or that of an index if only that is a vector
    uint32_t index_count;
    Location location;
    Arena *arena;
} AddressWalk;

AddressWalk address_walk_start(const Type *element_type, const Type *base, Location location,
                               Arena *arena);
// `constant` is the index, or NULL if that is not a constant.
void address_walk_step(AddressWalk *walk, const Type *index, const Constant *constant);

// The member of an aggregate that extractvalue or insertvalue names with one index.
const Type *check_member_index(const Type *aggregate, uint64_t index, Location location,
                               Arena *arena);

#endif
