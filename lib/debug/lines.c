// The line table: choosing its rows, and writing them as DWARF's line program where the assembler
// cannot make the table from line records.
#include "debug/code.h"

// ---- Rows ----

static bool has_code(const DebugCode *code, const MachineInstruction *instruction) {
    return instruction->opcode == MACHINE_INLINE_ASM || instruction->opcode == MACHINE_STACK_MAP ||
           machine_info(code->machine, instruction)->size;
}

static bool same_line(const LineRecord *a, const LineRecord *b) {
    return a->line == b->line && a->file == b->file;
}

// GNU as drops rows of line 0, so code that has no line of its own is put on its scope's.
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

// A statement starts where the line changes, except at an instruction that has been moved away from
// the others of its line: a breakpoint there would stop at the wrong time.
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

// ---- As a program. Unit n has its header in subsection 2n, and its sequences in the next. ----

enum {
    DW_LNS_copy = 1,
    DW_LNS_advance_pc = 2,
    DW_LNS_advance_line = 3,
    DW_LNS_set_file = 4,
    DW_LNS_set_column = 5,
    DW_LNS_negate_stmt = 6,
    DW_LNS_set_prologue_end = 10,
    DW_LNE_end_sequence = 1,
    DW_LNE_set_address = 2,
    DW_LNE_set_discriminator = 4,
};

static void push_line_section(Data *data, uint32_t subsection) {
    Section section = dwarf_section(".debug_line");
    object_push_section(data_object(data), &section);
    object_subsection(data_object(data), subsection);
}

static void begin_extended(Data *data, unsigned opcode, unsigned operand_size) {
    data_byte(data, 0);
    data_byte(data, 1 + operand_size);
    data_byte(data, opcode);
}

static void advance_address(Data *data, DebugCode *code, uint32_t from, uint32_t to) {
    data_byte(data, DW_LNS_advance_pc);
    data_value(data, UNSIGNED_LEB128, points_distance(code, point_at(from), point_at(to)));
}

// Sets those registers of the line program that differ from the last row's, and adds the row.
static void write_row(Data *data, const LineRecord *last, const LineRecord *row) {
    if (row->file != last->file) {
        data_byte(data, DW_LNS_set_file);
        data_unsigned(data, row->file);
    }
    if (row->line != last->line) {
        data_byte(data, DW_LNS_advance_line);
        data_signed(data, (int64_t)row->line - last->line);
    }
    if (row->column != last->column) {
        data_byte(data, DW_LNS_set_column);
        data_unsigned(data, row->column);
    }
    if (row->discriminator) {
        begin_extended(data, DW_LNE_set_discriminator, floor_log2(row->discriminator) / 7 + 1);
        data_unsigned(data, row->discriminator);
    }
    if (row->is_statement != last->is_statement)
        data_byte(data, DW_LNS_negate_stmt);
    if (row->ends_prologue)
        data_byte(data, DW_LNS_set_prologue_end);
    data_byte(data, DW_LNS_copy);
}

void write_line_sequence(Data *data, DebugCode *code) {
    push_line_section(data, 2 * unit_of_subprogram(code->module, code->scopes.items[0].node) + 1);
    begin_extended(data, DW_LNE_set_address, code->module->address_size);
    data_value(data, code->module->address_size, point_value(code, 0));
    const Row *last = &(Row){0, {.file = 1, .line = 1, .is_statement = true}};
    array_for_each (row, &code->rows) {
        if (row->address != last->address)
            advance_address(data, code, last->address, row->address);
        write_row(data, &last->record, &row->record);
        last = row;
    }
    advance_address(data, code, last->address, code->addresses.count - 1);
    begin_extended(data, DW_LNE_end_sequence, 0);
    object_pop_section(data_object(data));
}

// The header is that of version 4, which serves a unit of either version.
void write_line_header(Data *data, const DebugModule *module, uint32_t unit) {
    // The units of addresses and of operations, is_stmt, the range of special opcodes (which go
    // unused), the operands of each standard one, and no directories.
    static const uint8_t fixed[] = {1, 1, 1, 0, 1, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0};
    push_line_section(data, 2 * unit);
    object_label(data_object(data), module_label(TAG_LINES, unit));
    if (!assembler_makes_lines(module)) {
        data_begin_measured(data, MEASURED_LINE_TABLE, unit);
        data_bytes(data, 4, 2);
        data_begin_measured(data, MEASURED_LINE_HEADER, unit);
        for (size_t i = 0; i < sizeof fixed; i++)
            data_byte(data, fixed[i]);
        array_for_each (path, &module->paths) {
            object_string(data_object(data), *path, true);
            data_bytes(data, 0, 3); // its directory, time and size
        }
        data_byte(data, 0);
        data_end_measured(data, MEASURED_LINE_HEADER, unit);
        object_subsection(data_object(data), 2 * unit + 1);
        data_end_measured(data, MEASURED_LINE_TABLE, unit);
    }
    object_pop_section(data_object(data));
}
