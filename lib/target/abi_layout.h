// Where arguments and results travel. This is a table of its own, made before any code, so that
// calls, returns and function entries agree by construction.
#ifndef ISELC_TARGET_ABI_LAYOUT_H
#define ISELC_TARGET_ABI_LAYOUT_H

#include "ir/attributes.h"
#include "ir/signing.h"
#include "support/array.h"
#include "target/tables.h"

// What a sender puts above a value whose attributes ask for no extension. No receiver relies on it.
typedef enum Padding { PADDING_ANY, PADDING_SIGNS, PADDING_ONES } Padding;

// One scalar or vector to be passed; an aggregate is passed as its leaves.
//
// On its way it first becomes its `carrier`. A scalar's bits are extended to the carrier's width,
// as its attributes ask. A vector's lanes are each extended to the carrier's lane width, and lanes
// are added; if the carrier is a scalar, the vector's bits are extended as a whole. The carrier's
// bits are then cut into parts, lowest first.
//
// With PARAMETER_BY_VALUE, the parts are cut from the memory that the value points to instead.
typedef struct AbiValue {
    ValueType type;
    ValueType carrier; // starts equal to `type`; the target may change it
    ParameterAttributes attributes;
    const Type *argument_type; // of the IR argument that it is a leaf of; NULL in a library call
    uint32_t leaf, leaf_count; // its place among that argument's leaves
    uint32_t first_part, part_count;
    bool is_variadic; // it matches the "..."
    // Each part is a pointer to the caller's copy of a part, or of the byval. The exception is a
    // part whose type is scalable: it has found a register, and is passed in that.
    bool is_indirect;
    bool may_be_unextended; // by other compilers, whatever its attributes ask
    uint8_t padding;        // Padding
    ValueType pointee;      // the type of those copies, unless it is a byval
} AbiValue;

typedef struct AbiPart {
    ValueType type; // legal, if in a register; VT_VOID for all the rest of a byval, on the stack
    Register reg;   // or NO_REGISTER, for the stack
    int32_t stack_offset; // from the caller's stack pointer at the call
    bool is_upper_half; // an i32 in the top of an i64 register, whose bottom may hold another part
    bool is_repeat;     // a second place for the bits of the part before, which receivers ignore
    ValueType widened_from; // of a result: the float that was extended to `type`, or VT_VOID
} AbiPart;

// Registers that are next to each other in their table.
typedef struct RegisterRun {
    ValueType type;
    Register first;
    uint8_t count;
} RegisterRun;

// The arguments of one call or function, or its results.
typedef struct AbiLayout {
    Arena *arena;
    FeatureSet features;
    Convention convention;
    uint32_t call_alignment; // of the stack pointer, by the ABI that the module follows
    bool is_variadic;
    bool keeps_scalable;  // as MachineFunction.has_scalable_vectors
    bool passes_scalable; // the IR gives some value a scalable type
    ARRAY(AbiValue) values;

    // Filled in by the target, which gives each value its parts in turn.
    ARRAY(AbiPart) parts;
    uint32_t stack_size;                                   // of the area that the caller provides
    uint32_t stack_alignment;                              // that its most aligned argument needs
    uint32_t integer_registers_used, float_registers_used; // for the target's own varargs code
    uint8_t va_list_size;    // if the convention's differs from the ABI's usual one; otherwise 0
    bool callee_pops;        // so that a tail call may change the size of the area
    Register error_register; // where the value behind a swifterror argument goes and comes back
} AbiLayout;

// The part that fills the top of this one's register, or NULL. Only a repeat lies between the two.
static inline const AbiPart *abi_upper_half(const AbiLayout *layout, const AbiPart *part) {
    const AbiPart *end = layout->parts.items + layout->parts.count;
    for (const AbiPart *other = part + 1; other != end && other - part <= 2; other++)
        if (other->is_upper_half && other->reg == part->reg)
            return other;
    return NULL;
}

// A call or a return has an operand for each register. If two parts share one, it is the upper's.
static inline bool abi_is_operand(const AbiLayout *layout, const AbiPart *part) {
    return part->reg && !abi_upper_half(layout, part);
}

static inline void abi_add_part(AbiLayout *layout, AbiValue *value, AbiPart part) {
    if (value->part_count++ == 0)
        value->first_part = layout->parts.count;
    array_push(layout->arena, &layout->parts, part);
}

static inline void abi_in_register(AbiLayout *layout, AbiValue *value, ValueType type,
                                   Register reg) {
    abi_add_part(layout, value, (AbiPart){.type = type, .reg = reg});
}

// Takes the next `size` bytes of the stack area.
static inline void abi_on_stack(AbiLayout *layout, AbiValue *value, ValueType type, uint32_t size,
                                uint32_t alignment) {
    uint32_t offset = (uint32_t)align_up(layout->stack_size, alignment);
    layout->stack_size = offset + size;
    layout->stack_alignment = MAX(layout->stack_alignment, alignment);
    abi_add_part(layout, value, (AbiPart){.type = type, .stack_offset = (int32_t)offset});
}

typedef struct StackMap StackMap;

// One description serves ordinary calls, library calls, patch points and statepoints, and a
// function's own entry and returns.
typedef struct CallDescription {
    AbiLayout arguments, results;
    const StackMap *stack_map; // or NULL
    const UnitSet *clobbers; // what the callee may overwrite, the return address register included
    uint32_t callee_type;    // kcfi's hash, which must lie before the callee if `checks_type`
    bool checks_type;
    bool is_authenticated; // the callee is signed by `schema`, whose address is the last argument
    SigningSchema schema;
    bool is_untracked;      // nocf_check: the callee need not be marked as a branch target
    bool returns_in_memory; // the results did not fit: argument 0 is an added sret pointer
    bool is_tail_call;
    bool is_patch_point; // add nothing that serves only calls through linker stubs
    bool is_invoke;      // if it unwinds, it leaves by its block's edge 1
    bool never_unwinds;
} CallDescription;

#endif
