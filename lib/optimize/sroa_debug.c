// The variables of promoted allocas. A #dbg_declare says that a variable lies at an address. Once
// there is no such address, each assignment to it gets a #dbg_value instead.
#include "optimize/sroa.h"

void find_declarations(Promoter *promoter) {
    Editor *editor = promoter->editor;
    for (BlockId block = 0; editor->function->debug && block < editor->blocks.count; block++) {
        for_each_in_block (editor, id, block) {
            for_each_record (editor, index, id) {
                DebugRecord *record = &editor->function->debug->records.items[index];
                if (record->kind != DBG_DECLARE || record->operand_count != 1)
                    continue;
                LocalAddress at =
                    address_in_local(promoter, *edit_record_operand(editor, record, 0));
                Local *local = at.local == NO_LOCAL ? NULL : &promoter->locals.items[at.local];
                if (!local || !local->is_promotable)
                    continue;
                record->kind = DBG_VALUE;
                array_push(editor->arena, &promoter->declarations,
                           (Declaration){*record, at.offset, local->last_declaration});
                local->last_declaration = promoter->declarations.count - 1;
                record->position = NO_POSITION; // so that it is ignored
            }
        }
    }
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
        if (describe_slice(promoter, declaration, slice, &record))
            edit_add_record(editor, before, record, &value);
    }
}
