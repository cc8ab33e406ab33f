// Questions about values, and ways to make them.
#include "optimize/values.h"

#include "ir/builder.h"
#include "ir/collectors.h"

bool type_holds_references(const Type *type) {
    if (type->size == 0)
        return false;
    if (type->kind == TYPE_ARRAY)
        return type_holds_references(type->element);
    for (uint64_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
        if ((i == 0 || type->members[i] != type->members[i - 1]) &&
            type_holds_references(type->members[i]))
            return true;
    return type_is_reference(type);
}

const Global *direct_callee(const Function *function, ValueId callee) {
    const Constant *constant = value_constant(function, callee);
    bool is_function = constant && constant->kind == CONSTANT_GLOBAL && !constant->offset &&
                       constant->global->kind == GLOBAL_FUNCTION;
    return is_function ? constant->global : NULL;
}

uint64_t static_alloca_size(const Editor *editor, ValueId id) {
    uint64_t count, size;
    if (!edit_is(editor, id, IR_ALLOCA) || edit_link(editor, id)->block != 0 ||
        edit_at(editor, id)->element_type->has_scalable_size ||
        !is_number(editor, edit_operand(editor, id, 0), &count))
        return 0;
    return __builtin_mul_overflow(count, edit_at(editor, id)->element_type->size, &size) ? 0 : size;
}

// The typed pointers of LLVM 14 leave bitcasts from `ptr` to `ptr`, which add nothing.
bool adds_constant_offset(const Editor *editor, ValueId id, int64_t *offset) {
    const Instruction *instruction = edit_at(editor, id);
    if ((instruction->opcode != IR_GETELEMENTPTR && instruction->opcode != IR_BITCAST) ||
        instruction->type->kind != TYPE_POINTER ||
        edit_type(editor, edit_operand(editor, id, 0)) != instruction->type)
        return false;
    const Type *type = instruction->element_type;
    uint64_t sum = 0, index;
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        ValueId operand = edit_operand(editor, id, i);
        if (!is_number(editor, operand, &index) || type->has_scalable_size ||
            (i > 1 && type->kind == TYPE_VECTOR))
            return false;
        index = (uint64_t)sign_extend(index, edit_type(editor, operand)->bits);
        sum += i == 1 ? index * type->size : type_member_offset(type, index);
        type = i == 1 ? type : type_member(type, index);
    }
    *offset = sign_extend(sum, instruction->type->bits);
    return true;
}

uint32_t *count_uses(const Editor *editor) {
    uint32_t *counts = arena_zeroed(editor->arena, uint32_t, editor->links.count);
    for (BlockId block = 0; block < editor->blocks.count; block++) {
        for_each_in_block (editor, id, block) {
            const ValueId *operands = edit_operands(editor, id);
            for (uint32_t i = 0; i < edit_at(editor, id)->operand_count; i++)
                if (!value_is_constant(operands[i]))
                    counts[operands[i]]++;
        }
    }
    return counts;
}

// ---- Memory ----

ValueId emit_offset(Editor *editor, ValueId before, ValueId address, int64_t offset) {
    if (offset == 0)
        return address;
    const Type *type = edit_type(editor, address);
    ValueId bytes = edit_scalar(editor, edit_integer_type(editor, type->bits), (uint64_t)offset);
    ValueId sum = edit_emit(editor, before, IR_GETELEMENTPTR, type, address, bytes);
    edit_at(editor, sum)->element_type = edit_integer_type(editor, 8);
    return sum;
}

static uint8_t alignment_after(unsigned alignment_log2, uint64_t offset) {
    return (uint8_t)trailing_zeros(offset | UINT64_C(1) << alignment_log2);
}

ValueId emit_load(Editor *editor, ValueId before, const Type *type, ValueId address,
                  uint64_t offset, unsigned alignment_log2) {
    address = emit_offset(editor, before, address, (int64_t)offset);
    ValueId load = edit_emit(editor, before, IR_LOAD, type, address);
    edit_at(editor, load)->alignment_log2 = alignment_after(alignment_log2, offset);
    return load;
}

void emit_store(Editor *editor, ValueId before, ValueId value, ValueId address, uint64_t offset,
                unsigned alignment_log2) {
    address = emit_offset(editor, before, address, (int64_t)offset);
    ValueId store =
        edit_emit(editor, before, IR_STORE, editor->types->simple[TYPE_VOID], value, address);
    edit_at(editor, store)->alignment_log2 = alignment_after(alignment_log2, offset);
}

ValueId emit_member(Editor *editor, ValueId before, ValueId aggregate, uint32_t index,
                    ValueId member) {
    bool inserts = member != NO_VALUE;
    Instruction instruction = {.operand_count = 1 + inserts,
                               .opcode = inserts ? IR_INSERTVALUE : IR_EXTRACTVALUE};
    const Type *whole = edit_type(editor, aggregate);
    const Type *part = builder_set_path(&(FunctionBuilder){.arena = editor->lasting}, &instruction,
                                        whole, &index, 1);
    instruction.type = inserts ? whole : part;
    return edit_emit_with(editor, before, instruction, (const ValueId[]){aggregate, member});
}

// ---- Bytes as other types ----

// The two long floats are left out, since not every target can cast them.
bool is_plain_bytes(const Type *type) {
    enum { MOST_BITS = 128 };
    const Type *lane = type_scalar(type);
    if (lane->kind == TYPE_POINTER)
        return lane == type && !is_special_pointer(type);
    return (lane->kind == TYPE_INTEGER || (type_is_floating(lane) && lane->bits <= 64)) &&
           lane->bits % 8 == 0 && type_bit_size(type) <= MOST_BITS && !type->is_scalable;
}

// A pointer can be cast only to an integer, and only from one.
ValueId emit_reinterpretation(Editor *editor, ValueId before, ValueId value, const Type *type) {
    const Type *from = edit_type(editor, value);
    if (from == type)
        return value;
    if (from->kind != TYPE_POINTER && type->kind != TYPE_POINTER)
        return edit_emit(editor, before, IR_BITCAST, type, value);
    const Type *integer = edit_integer_type(editor, type_bit_size(type));
    if (from->kind == TYPE_POINTER)
        return emit_reinterpretation(editor, before,
                                     edit_emit(editor, before, IR_PTRTOINT, integer, value), type);
    value = emit_reinterpretation(editor, before, value, integer);
    return edit_emit(editor, before, IR_INTTOPTR, type, value);
}

// Part of a vector is taken as a lane if it can be, so that it stays out of the general registers.
ValueId emit_extraction(Editor *editor, ValueId before, ValueId value, uint64_t offset,
                        const Type *type) {
    const Type *from = edit_type(editor, value);
    uint64_t size = stored_size(type), whole_size = stored_size(from);
    if (size == whole_size)
        return emit_reinterpretation(editor, before, value, type);
    const Type *part = edit_integer_type(editor, 8 * size);
    if (from->kind == TYPE_VECTOR && offset % size == 0 && whole_size % size == 0) {
        const Type *lane = stored_size(from->element) == size ? from->element : part;
        const Type *lanes = type_intern(
            editor->types, &(Type){TYPE_VECTOR, .count = whole_size / size, .element = lane},
            edit_at(editor, before)->location);
        value = emit_reinterpretation(editor, before, value, lanes);
        ValueId index = edit_scalar(editor, edit_integer_type(editor, 32), offset / size);
        return emit_reinterpretation(
            editor, before, edit_emit(editor, before, IR_EXTRACTELEMENT, lane, value, index), type);
    }
    const Type *whole = edit_integer_type(editor, 8 * whole_size);
    value = emit_reinterpretation(editor, before, value, whole);
    if (offset)
        value = edit_emit(editor, before, IR_LSHR, whole, value,
                          edit_scalar(editor, whole, 8 * offset));
    return emit_reinterpretation(editor, before, edit_emit(editor, before, IR_TRUNC, part, value),
                                 type);
}
