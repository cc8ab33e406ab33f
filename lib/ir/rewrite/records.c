// Debug records while a function is edited. Those that precede an instruction form a ring, which is
// held by its last record, so that two lists are joined in constant time.
#include "ir/rewrite/editor.h"

// The result ends with `second`.
static uint32_t join_rings(Editor *editor, uint32_t first, uint32_t second) {
    if (first == NO_RECORD || second == NO_RECORD)
        return first == NO_RECORD ? second : first;
    SWAP(editor->next_records.items[first], editor->next_records.items[second]);
    return second;
}

void edit_add_record(Editor *editor, ValueId before, DebugRecord record, const ValueId *operands) {
    FunctionDebug *debug = editor->function->debug;
    uint32_t index = debug->records.count;
    record.first_operand = debug->operands.count;
    record.address = record.first_operand + record.operand_count;
    for (uint32_t i = 0; i < record_operand_count(&record); i++)
        array_push(editor->arena, &debug->operands, operands[i]);
    array_push(editor->arena, &debug->records, record);
    array_push(editor->arena, &editor->next_records, index);
    Link *link = edit_link(editor, before);
    link->last_record = join_rings(editor, link->last_record, index);
}

// What follows the last record of a ring is its first.
void edit_prepend_record(Editor *editor, ValueId before, DebugRecord record,
                         const ValueId *operands) {
    uint32_t last = edit_link(editor, before)->last_record;
    edit_add_record(editor, before, record, operands);
    if (last != NO_RECORD)
        edit_link(editor, before)->last_record = last;
}

void edit_move_records(Editor *editor, ValueId from, ValueId to) {
    Link *source = edit_link(editor, from), *target = edit_link(editor, to);
    target->last_record = join_rings(editor, source->last_record, target->last_record);
    source->last_record = NO_RECORD;
}

ValueId *edit_record_operand(const Editor *editor, const DebugRecord *record, uint32_t index) {
    uint32_t at = index < record->operand_count ? record->first_operand + index : record->address;
    ValueId *operand = &editor->function->debug->operands.items[at];
    *operand = edit_resolve(editor, *operand);
    return operand;
}

static void prepend_copy(Editor *editor, ValueId before, uint32_t index, IndexArray *operands) {
    DebugRecord record = editor->function->debug->records.items[index];
    operands->count = 0;
    for (uint32_t i = 0; i < record_operand_count(&record); i++)
        array_push(editor->arena, operands, *edit_record_operand(editor, &record, i));
    if (record.kind != DBG_LABEL)
        edit_prepend_record(editor, before, record, operands->items);
}

void edit_repeat_records(Editor *editor, BlockId block) {
    IndexArray records = {0}, operands = {0};
    if (!editor->function->debug)
        return;
    for_each_in_block (editor, id, block)
        for_each_record (editor, index, id)
            array_push(editor->arena, &records, index);
    array_for_each (edge, &edit_block(editor, block)->successors)
        if (edit_lone_predecessor(editor, edge->block) == block)
            for (uint32_t i = records.count; i-- > 0;)
                prepend_copy(editor, edit_first_non_phi(editor, edge->block), records.items[i],
                             &operands);
}

// A declaration says where a variable lies at all times, so it is kept as it is.
void edit_forget_records(Editor *editor, BlockId block, BlockId heir) {
    if (!editor->function->debug)
        return;
    ValueId start = edit_first_non_phi(editor, heir);
    for (ValueId id = edit_block(editor, block)->last; id != NO_VALUE;
         id = edit_link(editor, id)->previous) {
        for_each_record (editor, index, id) {
            const DebugRecord *record = &editor->function->debug->records.items[index];
            for (uint32_t i = 0; record->kind != DBG_DECLARE && i < record->operand_count; i++)
                *edit_record_operand(editor, record, i) = NO_VALUE;
        }
        edit_move_records(editor, id, start);
    }
}
