// Debug records that hide the bytes which a dead store would have written.
#include "optimize/dead_store_debug.h"

static DeclaredVariables find_declared_variables(const Editor *editor) {
    const FunctionDebug *debug = editor->function->debug;
    DeclaredVariables declared = {arena_indices(editor->arena, editor->links.count),
                                  arena_indices(editor->arena, debug->records.count)};
    for (uint32_t index = 0; index < debug->records.count; index++) {
        const DebugRecord *record = &debug->records.items[index];
        if (record->kind != DBG_DECLARE || record->operand_count != 1 || record->expression.count)
            continue;
        ValueId address = *edit_record_operand(editor, record, 0);
        if (edit_is(editor, address, IR_ALLOCA)) {
            declared.previous[index] = declared.last[address];
            declared.last[address] = index;
        }
    }
    return declared;
}

void record_dead_store(Editor *editor, DeclaredVariables *declared, ValueId store,
                       const MemoryRange *range, ValueId overwriter) {
    if (!editor->function->debug || !edit_is(editor, range->object, IR_ALLOCA))
        return;
    if (!declared->last)
        *declared = find_declared_variables(editor);
    // The expression that finds the bytes in memory. Its end alone says which they are. If that is
    // not known, they are the whole variable.
    enum { FRAGMENT_AT = 3 };
    bool is_fragment = range->base == range->object && range->size != UNKNOWN_SIZE;
    uint64_t offset = is_fragment ? (uint64_t)range->offset : 0;
    const uint64_t words[] = {DW_OP_plus_uconst,   offset,     DW_OP_deref,
                              DW_OP_LLVM_fragment, 8 * offset, 8 * range->size};
    uint32_t count = is_fragment ? COUNT_OF(words) : FRAGMENT_AT;
    for (uint32_t index = declared->last[range->object]; index != NO_RECORD;
         index = declared->previous[index]) {
        DebugRecord record = editor->function->debug->records.items[index];
        const uint64_t *kept = arena_copy(editor->lasting, uint64_t, words, count);
        record.kind = DBG_VALUE;
        record.expression = (DebugExpression){kept + FRAGMENT_AT, count - FRAGMENT_AT};
        edit_add_record(editor, store, record, &(ValueId){NO_VALUE});
        record.expression = (DebugExpression){kept, count};
        if (overwriter != NO_VALUE)
            edit_prepend_record(editor, edit_link(editor, overwriter)->next, record,
                                &range->object);
    }
}
