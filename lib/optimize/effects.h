// What an instruction does besides giving its value, and what it costs.
#ifndef ISELC_OPTIMIZE_EFFECTS_H
#define ISELC_OPTIMIZE_EFFECTS_H

#include "optimize/values.h"

typedef enum Effect {
    EFFECT_LOADS = 1 << 0,
    EFFECT_STORES = 1 << 1,
    EFFECT_BEYOND_ARGUMENTS = 1 << 2, // it may access memory that its operands do not point into
    EFFECT_UNWINDS = 1 << 3,
    EFFECT_MAY_STOP = 1 << 4, // it may exit or loop for ever, or must stay for some other reason
    ALL_EFFECTS = (1 << 5) - 1,
} Effect;

// Whether the call has a byval argument, which it reads itself, whatever the callee does.
bool copies_an_argument(const CallSite *site);

unsigned effects_of_call(const Optimizer *optimizer, ValueId id);

// A set of Effect. A terminator has none, unless it is a call or `resume`.
static inline unsigned effects_of(const Optimizer *optimizer, ValueId id) {
    const Instruction *instruction = edit_at(optimizer->editor, id);
    switch (instruction->opcode) {
    case IR_LOAD:
        return is_plain_access(instruction) ? EFFECT_LOADS : ALL_EFFECTS & ~EFFECT_UNWINDS;
    case IR_STORE:
        return is_plain_access(instruction) ? EFFECT_STORES : ALL_EFFECTS & ~EFFECT_UNWINDS;
    case IR_FENCE:
    case IR_CMPXCHG:
    case IR_ATOMICRMW:
    case IR_VA_ARG: return ALL_EFFECTS & ~EFFECT_UNWINDS;
    case IR_CALL:
    case IR_INVOKE:
    case IR_CALLBR: return effects_of_call(optimizer, id);
    case IR_RESUME: return EFFECT_UNWINDS;
    default: return 0;
    }
}

// Whether the instruction has no effect, and gives the same value for the same operands wherever it
// stands.
bool is_pure(const Optimizer *optimizer, ValueId id);
// Whether it is pure and cannot trap either, so that it may run where it otherwise would not.
bool can_speculate(const Optimizer *optimizer, ValueId id);

// About how many machine instructions it takes.
unsigned size_of_instruction(const Function *function, const Instruction *instruction);

static inline unsigned size_of_value(const Editor *editor, ValueId id) {
    edit_operands(editor, id);
    return size_of_instruction(editor->function, edit_at(editor, id));
}

// Stops counting once it is over `limit`.
unsigned size_of_block(const Editor *editor, BlockId block, unsigned limit);

// ---- The intrinsics on blocks of memory. The operands of each are in this order. ----

enum { BLOCK_DESTINATION = 1, BLOCK_SOURCE = 2, BLOCK_LENGTH = 3, BLOCK_IS_VOLATILE = 4 };

static inline bool copies_memory(Intrinsic intrinsic) {
    return intrinsic == INTRINSIC_MEMCPY || intrinsic == INTRINSIC_MEMCPY_INLINE ||
           intrinsic == INTRINSIC_MEMMOVE;
}

static inline bool fills_memory(Intrinsic intrinsic) {
    return intrinsic == INTRINSIC_MEMSET || intrinsic == INTRINSIC_MEMSET_INLINE;
}

static inline bool marks_lifetime(Intrinsic intrinsic) {
    return intrinsic == INTRINSIC_LIFETIME_START || intrinsic == INTRINSIC_LIFETIME_END;
}

// Whether the instruction is a memcpy, memmove or memset that is not volatile.
static inline bool is_block_operation(const Editor *editor, ValueId id) {
    Intrinsic intrinsic = intrinsic_of(editor, id);
    return (copies_memory(intrinsic) || fills_memory(intrinsic)) &&
           is_number_equal_to(editor, edit_operand(editor, id, BLOCK_IS_VOLATILE), 0);
}

#endif
