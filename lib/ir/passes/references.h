// What -verify-gc-relocations and -insert-statepoints share: where a value holds references, and
// which calls may move them.
#ifndef ISELC_IR_PASSES_REFERENCES_H
#define ISELC_IR_PASSES_REFERENCES_H

#include "ir/collectors.h"

// A reference, or a vector of them, within a value.
typedef struct ReferenceLeaf {
    uint32_t leaf;         // counted as in MemberPath
    uint64_t offset, size; // in bytes
} ReferenceLeaf;

typedef ARRAY(ReferenceLeaf) ReferenceLeaves;

// Replaces the contents of `found`. Of a very large aggregate, only the first leaves are looked at.
void find_reference_leaves(const Type *type, ReferenceLeaves *found, Arena *arena);

// Looks through a chain of insertvalue for the value that supplied a leaf. If no insertion did,
// returns the aggregate that the chain started from.
ValueId source_of_leaf(const Function *function, ValueId value, uint32_t leaf);

// False for what is derived from a constant or an alloca, which does not point into the heap.
bool value_may_move(const Function *function, ValueId value);

// INTRINSIC_NONE for any instruction but a call of one.
Intrinsic intrinsic_called_by(const Function *function, const Instruction *instruction);

// Whether a collection may happen during an instruction, and how it is told of references.
typedef enum Safepoint {
    NO_SAFEPOINT,
    SAFEPOINT_RELOCATING, // a gc.statepoint
    SAFEPOINT_WITH_SLOTS, // a call with a "deopt" or "gc-live" bundle, which can list only allocas
    SAFEPOINT_UNRECORDED, // any other call that may collect
} Safepoint;

Safepoint safepoint_at(const Function *function, const Instruction *instruction);

// Whether the attributes of a function or a call promise that nothing is collected during it.
bool says_it_never_collects(const FunctionAttributes *attributes);
// Whether a direct call of the function may collect, unless the call says otherwise.
bool function_may_collect(const Global *function);

// Fails at a load of a reference that a collection may have left stale in its alloca.
void check_stack_roots(const Function *function, Arena *arena);

#endif
