// Small questions about values, and ways to make them, that several passes share.
#ifndef ISELC_OPTIMIZE_VALUES_H
#define ISELC_OPTIMIZE_VALUES_H

#include "optimize/optimizer.h"

#define UNKNOWN_SIZE UINT64_MAX

// Whether the value is a constant scalar of at most 64 bits. `bits` gets them, zero-extended.
static inline bool is_number(const Editor *editor, ValueId value, uint64_t *bits) {
    const Constant *constant = value_constant(editor->function, value);
    if (!constant || constant->kind != CONSTANT_SCALAR || constant->type->bits > 64)
        return false;
    *bits = constant->bits;
    return true;
}

// `wanted` is truncated to the value's type.
static inline bool is_number_equal_to(const Editor *editor, ValueId value, uint64_t wanted) {
    uint64_t bits;
    return is_number(editor, value, &bits) &&
           bits == (wanted & low_mask(edit_type(editor, value)->bits));
}

static inline bool is_undefined(const Editor *editor, ValueId value) {
    return value_is_constant(value) &&
           value_constant(editor->function, value)->kind == CONSTANT_UNDEFINED;
}

// A pointer, or a vector of them, that may be a collector's reference or have a segment.
static inline bool is_special_pointer(const Type *type) {
    return type_scalar(type)->kind == TYPE_POINTER && type_scalar(type)->address_space != 0;
}

bool type_holds_references(const Type *type);

// The function that a call names, or NULL.
const Global *direct_callee(const Function *function, ValueId callee);

static inline Intrinsic intrinsic_of(const Editor *editor, ValueId id) {
    const Global *callee = edit_is(editor, id, IR_CALL)
                               ? direct_callee(editor->function, edit_operand(editor, id, 0))
                               : NULL;
    return callee ? callee->intrinsic : INTRINSIC_NONE;
}

// The bytes that an access of the type touches: its size without tail padding.
static inline uint64_t stored_size(const Type *type) {
    if (type->has_scalable_size)
        return UNKNOWN_SIZE;
    return type_is_aggregate(type) ? type->size : divide_rounding_up(type_bit_size(type), 8);
}

// Neither volatile nor atomic.
static inline bool is_plain_access(const Instruction *access) {
    return !(access->flags & INSTRUCTION_VOLATILE) && access->ordering == ORDERING_NOT_ATOMIC;
}

// The size of an alloca that is in the entry block and has a constant count; otherwise 0.
uint64_t static_alloca_size(const Editor *editor, ValueId id);

// Whether the instruction gives its first operand, a scalar pointer, plus a constant.
bool adds_constant_offset(const Editor *editor, ValueId id, int64_t *offset);

// How many times each value is an operand. The caller's own changes are not counted.
uint32_t *count_uses(const Editor *editor);

// ---- Making values. New instructions go before `before`. ----

ValueId emit_offset(Editor *editor, ValueId before, ValueId address, int64_t offset);
// With the alignment that is left of `1 << alignment_log2` after the offset.
ValueId emit_load(Editor *editor, ValueId before, const Type *type, ValueId address,
                  uint64_t offset, unsigned alignment_log2);
void emit_store(Editor *editor, ValueId before, ValueId value, ValueId address, uint64_t offset,
                unsigned alignment_log2);
// extractvalue of one member, or insertvalue if `member` is not NO_VALUE.
ValueId emit_member(Editor *editor, ValueId before, ValueId aggregate, uint32_t index,
                    ValueId member);

// Whether a value of the type is just its bytes in memory, and can be cast to an integer of them.
bool is_plain_bytes(const Type *type);
// The same bytes as another type of that size. Both types are the same, or plain bytes.
ValueId emit_reinterpretation(Editor *editor, ValueId before, ValueId value, const Type *type);
// What a load of the type would get from `offset` bytes into the stored value. Likewise.
ValueId emit_extraction(Editor *editor, ValueId before, ValueId value, uint64_t offset,
                        const Type *type);

#endif
