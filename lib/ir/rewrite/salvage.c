// Salvaging debug records: where one names a value that has been erased, its expression computes
// that value from those that remain. For example, once nothing but the record needs %sum,
//
//     %sum = add i32 %a, %b
//     #dbg_value(%sum, ())
//
// becomes #dbg_value((%a, %b), (arg 0, arg 1, plus, stack_value)). The operands dominate the erased
// instruction, which dominated the record, so they still have the values that it was given.
#include "ir/debug_arithmetic.h"
#include "ir/rewrite/editor.h"

// A record that would need more is left as it is, and its variable is shown as optimised out.
enum { DEEPEST_SALVAGE = 4, MOST_OPERANDS = 8, MOST_WORDS = 96 };

// The new operands and expression of one record.
typedef struct Salvage {
    Editor *editor;
    ValueId operands[MOST_OPERANDS];
    uint64_t words[MOST_WORDS];
    uint32_t operand_count, word_count;
} Salvage;

static bool is_erased(const Editor *editor, ValueId value) {
    return !value_is_constant(value) && edit_link(editor, value)->block == NO_BLOCK;
}

static bool add_words(Salvage *salvage, const uint64_t *words, uint32_t count) {
    if (count > MOST_WORDS - salvage->word_count)
        return false;
    for (uint32_t i = 0; i < count; i++)
        salvage->words[salvage->word_count++] = words[i];
    return true;
}

#define add(salvage, ...) \
    add_words(salvage, (const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__})))

static DebugExpression kept_expression(const Salvage *salvage) {
    return (DebugExpression){
        arena_copy(salvage->editor->lasting, uint64_t, salvage->words, salvage->word_count),
        salvage->word_count};
}

// ---- Values. Each function returns false if the value cannot be described. ----

static bool push_value(Salvage *salvage, ValueId value, unsigned depth);

static bool push_converted(Salvage *salvage, ValueId value, uint64_t bits, bool is_signed,
                           unsigned depth) {
    uint64_t from = edit_type(salvage->editor, value)->bits,
             encoding = is_signed ? DW_ATE_signed : DW_ATE_unsigned;
    return push_value(salvage, value, depth) &&
           (from == bits ||
            add(salvage, DW_OP_LLVM_convert, from, encoding, DW_OP_LLVM_convert, bits, encoding));
}

static bool push_element_pointer(Salvage *salvage, const Instruction *instruction, ValueId base,
                                 unsigned depth) {
    ElementOffset offset;
    if (!find_element_offset(salvage->editor->function, instruction, &offset) ||
        !push_value(salvage, base, depth))
        return false;
    for (unsigned i = 0; i < offset.index_count; i++)
        if (!push_converted(salvage, offset.indices[i], instruction->type->bits, true, depth) ||
            !add(salvage, DW_OP_constu, offset.scales[i], DW_OP_mul, DW_OP_plus))
            return false;
    return !offset.constant || add(salvage, DW_OP_consts, offset.constant, DW_OP_plus);
}

static bool push_from_operands(Salvage *salvage, ValueId id, unsigned depth) {
    const Instruction *instruction = edit_at(salvage->editor, id);
    if (instruction->type->kind != TYPE_INTEGER && instruction->type->kind != TYPE_POINTER)
        return false;
    const ValueId *operands = edit_operands(salvage->editor, id);
    switch (instruction->opcode) {
    case IR_GETELEMENTPTR: return push_element_pointer(salvage, instruction, operands[0], depth);
    case IR_FREEZE:
    case IR_TRUNC:
    case IR_PTRTOINT:
    case IR_INTTOPTR:
    case IR_ZEXT:
    case IR_SEXT:
        return push_converted(salvage, operands[0], instruction->type->bits,
                              instruction->opcode == IR_SEXT, depth);
    default:
        return dwarf_operation_for(instruction->opcode) &&
               push_value(salvage, operands[0], depth) && push_value(salvage, operands[1], depth) &&
               add(salvage, dwarf_operation_for(instruction->opcode));
    }
}

static bool push_value(Salvage *salvage, ValueId value, unsigned depth) {
    if (is_erased(salvage->editor, value))
        return depth < DEEPEST_SALVAGE && push_from_operands(salvage, value, depth + 1);
    if (value == NO_VALUE || salvage->operand_count == MOST_OPERANDS)
        return false;
    salvage->operands[salvage->operand_count] = value;
    return add(salvage, DW_OP_LLVM_arg, salvage->operand_count++);
}

// Copies the record's expression, with each of its operands spelt out. One that only names its
// operand gives a value, which must be said once there is more to it. Any other says so already, or
// else gives an address.
static bool rewrite_expression(Salvage *salvage, const DebugRecord *record) {
    DebugExpression old = record->expression;
    Fragment fragment;
    bool is_fragment = expression_take_fragment(&old, &fragment), names_operands = false;
    for (uint32_t at = 0; at < old.count; at += operation_length(old.words[at]))
        names_operands |= old.words[at] == DW_OP_LLVM_arg;
    if (!names_operands &&
        !push_value(salvage, *edit_record_operand(salvage->editor, record, 0), 0))
        return false;
    for (uint32_t at = 0, length; at < old.count; at += length) {
        const uint64_t *words = old.words + at;
        length = operation_length(words[0]);
        if (length > old.count - at ||
            (words[0] == DW_OP_LLVM_arg && words[1] >= record->operand_count))
            return false;
        if (words[0] != DW_OP_LLVM_arg
                ? !add_words(salvage, words, length)
                : !push_value(salvage,
                              *edit_record_operand(salvage->editor, record, (uint32_t)words[1]), 0))
            return false;
    }
    bool is_plain = old.count == (names_operands ? operation_length(DW_OP_LLVM_arg) : 0);
    return (!is_plain || add(salvage, DW_OP_stack_value)) &&
           (!is_fragment ||
            add(salvage, DW_OP_LLVM_fragment, fragment.start, fragment.end - fragment.start));
}

static void salvage_value(Editor *editor, DebugRecord *record) {
    bool names_erased = false;
    for (uint32_t i = 0; i < record->operand_count; i++)
        names_erased |= is_erased(editor, *edit_record_operand(editor, record, i));
    if (!names_erased)
        return;
    Salvage salvage = {.editor = editor};
    if (!rewrite_expression(&salvage, record))
        return;
    IndexArray *operands = &editor->function->debug->operands;
    record->expression = kept_expression(&salvage);
    record->first_operand = operands->count;
    record->operand_count = salvage.operand_count;
    for (uint32_t i = 0; i < salvage.operand_count; i++)
        array_push(editor->arena, operands, salvage.operands[i]);
}

// ---- Addresses ----

// The address of a variable's home stays one operand, and gains only a constant offset.
static void salvage_address(Editor *editor, ValueId *address, DebugExpression *expression) {
    ValueId base = *address;
    uint64_t distance = 0;
    for (unsigned depth = 0; is_erased(editor, base); depth++) {
        ElementOffset offset;
        if (depth == DEEPEST_SALVAGE || !edit_is(editor, base, IR_GETELEMENTPTR))
            return;
        ValueId inner = edit_operands(editor, base)[0];
        if (!find_element_offset(editor->function, edit_at(editor, base), &offset) ||
            offset.index_count)
            return;
        distance += offset.constant;
        base = inner;
    }
    if (base == *address)
        return;
    DebugExpression rest = *expression;
    distance += expression_take_offset(&rest);
    Salvage salvage = {.editor = editor};
    if (add(&salvage, DW_OP_plus_uconst, distance) && add_words(&salvage, rest.words, rest.count)) {
        *address = base;
        *expression = kept_expression(&salvage);
    }
}

void edit_salvage_records(Editor *editor) {
    for (BlockId block = 0; editor->function->debug && block < editor->blocks.count; block++) {
        for_each_in_block (editor, id, block) {
            for_each_record (editor, index, id) {
                DebugRecord *record = &editor->function->debug->records.items[index];
                if (record->kind != DBG_DECLARE)
                    salvage_value(editor, record);
                else if (record->operand_count == 1)
                    salvage_address(editor, edit_record_operand(editor, record, 0),
                                    &record->expression);
                if (record->kind == DBG_ASSIGN)
                    salvage_address(editor,
                                    edit_record_operand(editor, record, record->operand_count),
                                    &record->address_expression);
            }
        }
    }
}
