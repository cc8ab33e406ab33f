// Debug records that hide the bytes of a variable while its memory is stale.
#include "optimize/stale_memory.h"

// The alloca that the record gives as the home of a whole variable, or NO_VALUE.
static ValueId declared_alloca(const Editor *editor, const DebugRecord *record) {
    bool is_assignment = record->kind == DBG_ASSIGN;
    if ((!is_assignment && record->kind != DBG_DECLARE) || record->operand_count != 1 ||
        record->expression.count || (is_assignment && record->address_expression.count))
        return NO_VALUE;
    ValueId address = *edit_record_operand(editor, record, is_assignment);
    return edit_is(editor, address, IR_ALLOCA) &&
                   (!is_assignment || edit_link(editor, address)->assignment == record->assignment)
               ? address
               : NO_VALUE;
}

// The head of the list of the range's variables, or NO_RECORD.
static uint32_t last_declaration(const Editor *editor, DeclaredVariables *declared,
                                 const MemoryRange *range) {
    const FunctionDebug *debug = editor->function->debug;
    if (!debug || !edit_is(editor, range->object, IR_ALLOCA))
        return NO_RECORD;
    if (declared->last)
        return declared->last[range->object];
    *declared = (DeclaredVariables){arena_indices(editor->arena, editor->links.count),
                                    arena_indices(editor->arena, debug->records.count)};
    for (uint32_t index = 0; index < debug->records.count; index++) {
        ValueId alloca = declared_alloca(editor, &debug->records.items[index]);
        if (alloca == NO_VALUE)
            continue;
        declared->previous[index] = declared->last[alloca];
        declared->last[alloca] = index;
    }
    return declared->last[range->object];
}

// A #dbg_value that finds the range's bytes in memory. If it is not known which bytes those are, it
// stands for the whole variable.
static DebugRecord record_in_memory(const Editor *editor, uint32_t declaration,
                                    const MemoryRange *range) {
    enum { WORDS_BEFORE_FRAGMENT = 3 };
    bool is_fragment = range->base == range->object && range->size != UNKNOWN_SIZE;
    uint64_t offset = is_fragment ? (uint64_t)range->offset : 0;
    const uint64_t words[] = {DW_OP_plus_uconst,   offset,     DW_OP_deref,
                              DW_OP_LLVM_fragment, 8 * offset, 8 * range->size};
    uint32_t count = is_fragment ? COUNT_OF(words) : WORDS_BEFORE_FRAGMENT;
    DebugRecord record = editor->function->debug->records.items[declaration];
    record.kind = DBG_VALUE;
    record.expression =
        (DebugExpression){arena_copy(editor->lasting, uint64_t, words, count), count};
    return record;
}

void record_stale_memory(Editor *editor, DeclaredVariables *declared, const MemoryRange *range,
                         ValueId store) {
    for (uint32_t index = last_declaration(editor, declared, range); index != NO_RECORD;
         index = declared->previous[index])
        edit_add_record(editor, store, record_in_memory(editor, index, range),
                        &(ValueId){NO_VALUE});
}

void record_fresh_memory(Editor *editor, DeclaredVariables *declared, const MemoryRange *range,
                         ValueId store) {
    for (uint32_t index = last_declaration(editor, declared, range); index != NO_RECORD;
         index = declared->previous[index])
        edit_prepend_record(editor, edit_link(editor, store)->next,
                            record_in_memory(editor, index, range), &range->object);
}
