// Choosing the rows of the line table.
#include "debug/code.h"

static bool has_code(const DebugCode *code, const MachineInstruction *instruction) {
    return instruction->opcode == MACHINE_INLINE_ASM || instruction->opcode == MACHINE_STACK_MAP ||
           machine_info(code->machine, instruction)->size;
}

static bool same_line(const LineRecord *a, const LineRecord *b) {
    return a->line == b->line && a->file == b->file;
}

// The line record for a position. Line 0 means that the code belongs to no line, but GNU as drops
// such rows, so the code is put on the first line of its scope and is not a statement.
static LineRecord row_at(const DebugCode *code, SourcePosition position) {
    DebugId scope = position.scope;
    LineRecord row = {MAX(file_number(code->module, scope), 1), position.line, position.column,
                      .is_statement = position.line != 0};
    if (debug_kind(code->info, scope) == DEBUG_BLOCK_FILE)
        row.discriminator = (uint32_t)debug_number(code->info, scope, FIELD_DISCRIMINATOR);
    if (!position.line)
        row.line = (uint32_t)debug_number(code->info, scope, FIELD_LINE);
    row.line = MIN(row.line, INT32_MAX);
    row.column = MIN(row.column, UINT16_MAX);
    row.discriminator = MIN(row.discriminator, INT32_MAX);
    return row;
}

// Chooses the rows of the line table. The first puts the prologue on the line at which the
// function's body opens, and the first instruction that has a line of its own ends the prologue.
//
// After that, a row is added wherever the position changes. It starts a statement, where a debugger
// will put breakpoints, if its line differs from the last statement's. A displaced instruction
// never starts one, because a breakpoint there would be hit at the wrong time. Code without a line
// simply continues the row before it, unless that could mislead: in another block, in another
// scope, or at a call, which shows in backtraces.
void find_rows(DebugCode *code) {
    const FunctionDebug *debug = code->function->debug;
    SourcePosition own = {.scope = debug->subprogram};
    LineRecord statement = row_at(code, own);
    uint32_t scope_line = (uint32_t)debug_number(code->info, own.scope, FIELD_SCOPE_LINE);
    statement.line = scope_line && scope_line <= INT32_MAX ? scope_line : statement.line;
    statement.is_statement = true;
    array_push(code->arena, &code->rows, (Row){0, statement});
    bool is_in_prologue = true, is_new_block = false;
    const CodeAddress *previous = code->addresses.items;
    for (uint32_t i = 1; i + 1 < code->addresses.count; i++) {
        const CodeAddress *address = &code->addresses.items[i];
        is_new_block |= address->starts_block;
        if (!has_code(code, address->instruction) ||
            (is_in_prologue && address->position == NO_POSITION) ||
            (address->position == previous->position &&
             address->is_displaced == previous->is_displaced))
            continue;
        LineRecord row = row_at(code, address->position == NO_POSITION
                                          ? own
                                          : debug->positions.items[address->position]);
        if (!row.is_statement && !is_new_block && address->scope == previous->scope &&
            !(address->instruction->properties & PROPERTY_CALLS))
            continue;
        row.ends_prologue = is_in_prologue && row.is_statement;
        row.is_statement &=
            is_in_prologue || (!address->is_displaced && !same_line(&row, &statement));
        const LineRecord *last = &array_last(&code->rows).record;
        if (row.line && (row.is_statement || !same_line(&row, last) || row.column != last->column ||
                         row.discriminator != last->discriminator))
            array_push(code->arena, &code->rows, (Row){i, row});
        statement = row.is_statement ? row : statement;
        is_in_prologue &= !row.ends_prologue;
        is_new_block = false;
        previous = address;
    }
}
