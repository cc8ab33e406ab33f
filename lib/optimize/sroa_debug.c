// The variables of promoted allocas. A #dbg_declare says that a variable lies at an address. Once
// there is no such address, each assignment to it gets a #dbg_value instead.
//
// In optimised IR a variable in memory has #dbg_assign records, which give its value when their
// address is gone. But they tell nothing of a store that they are not tied to, such as one that
// inlining has brought in, so each of those gets a #dbg_value too.
#include "optimize/sroa.h"

#include "ir/debug_arithmetic.h"

// If the address is in a promotable local, notes that the record's variable lies there.
static bool add_declaration(Promoter *promoter, DebugRecord record, ValueId address,
                            uint64_t offset) {
    LocalAddress at = address_in_local(promoter, address);
    Local *local = at.local == NO_LOCAL ? NULL : &promoter->locals.items[at.local];
    if (!local || !local->is_promotable || offset >= local->size - at.offset)
        return false;
    bool has_own_records = record.kind == DBG_ASSIGN;
    record.kind = DBG_VALUE;
    record.operand_count = 1;
    array_push(promoter->editor->arena, &promoter->declarations,
               (Declaration){record, at.offset + (uint32_t)offset, local->last_declaration,
                             has_own_records});
    local->last_declaration = promoter->declarations.count - 1;
    return true;
}

// Of a variable's #dbg_assign records, the one that is tied to the alloca says where all of it
// lies.
static void examine_record(Promoter *promoter, DebugRecord *record) {
    const Editor *editor = promoter->editor;
    DebugRecord copy = *record;
    if (record->kind == DBG_DECLARE && record->operand_count == 1) {
        uint64_t offset = expression_take_offset(&copy.expression);
        if (add_declaration(promoter, copy, *edit_record_operand(editor, record, 0), offset)) {
            record->kind = DBG_VALUE;
            record->position = NO_POSITION; // so that it is ignored
        }
    } else if (record->kind == DBG_ASSIGN && record->address_expression.count == 0) {
        ValueId address = *edit_record_operand(editor, record, record->operand_count);
        if (edit_is(editor, address, IR_ALLOCA) &&
            edit_link(editor, address)->assignment == record->assignment)
            add_declaration(promoter, copy, address, 0);
    }
}

void find_declarations(Promoter *promoter) {
    Editor *editor = promoter->editor;
    for (BlockId block = 0; editor->function->debug && block < editor->blocks.count; block++)
        for_each_in_block (editor, id, block)
            for_each_record (editor, index, id)
                examine_record(promoter, &editor->function->debug->records.items[index]);
}

// In bits; 0 if it is not known.
static uint64_t size_of_variable(const DebugInfo *info, DebugId variable) {
    return debug_number(info, debug_plain_type(info, debug_node(info, variable, FIELD_TYPE)),
                        FIELD_SIZE);
}

// Turns the expression of a declaration into that of a slice's value. False if the slice is no part
// of the variable, or if the expression does more with the address than read a pointer there.
static bool describe_slice(const Promoter *promoter, const Declaration *declaration,
                           const Slice *slice, DebugRecord *record) {
    const Editor *editor = promoter->editor;
    DebugExpression rest = record->expression;
    uint64_t bits = size_of_variable(promoter->debug_info, record->variable);
    Fragment declared = {0, bits ? bits : 8 * (uint64_t)slice->size};
    bool is_fragment = expression_take_fragment(&rest, &declared);
    if (rest.count)
        return rest.count == 1 && rest.words[0] == DW_OP_deref &&
               slice->offset == declaration->offset && slice->type->kind == TYPE_POINTER;
    uint64_t start = declared.start + 8 * ((uint64_t)slice->offset - declaration->offset);
    uint64_t end = MIN(start + 8 * (uint64_t)slice->size, declared.end);
    if (slice->offset < declaration->offset || start >= end)
        return false;
    const uint64_t words[] = {DW_OP_LLVM_fragment, start, end - start};
    if (is_fragment || start != declared.start || end != declared.end)
        record->expression = (DebugExpression){
            arena_copy(editor->lasting, uint64_t, words, COUNT_OF(words)), COUNT_OF(words)};
    return true;
}

void record_assignment(const Promoter *promoter, const Slice *slice, ValueId value,
                       ValueId before) {
    Editor *editor = promoter->editor;
    uint32_t next = promoter->locals.items[slice->local].last_declaration;
    for (; next != UINT32_MAX; next = promoter->declarations.items[next].previous) {
        const Declaration *declaration = &promoter->declarations.items[next];
        DebugRecord record = declaration->record;
        if (declaration->has_own_records &&
            (edit_is(editor, before, IR_PHI) || edit_link(editor, before)->assignment))
            continue;
        if (describe_slice(promoter, declaration, slice, &record))
            edit_add_record(editor, before, record, &value);
    }
}
