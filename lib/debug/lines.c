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

// ---- The line program ----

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

// Functions write their sequences before the headers are written. Each unit has two subsections,
// so that the assembler puts every header in front of its own unit's sequences.
static uint32_t header_subsection(uint32_t unit) {
    return 2 * unit;
}

static uint32_t sequence_subsection(uint32_t unit) {
    return 2 * unit + 1;
}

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
        unsigned leb128_size = floor_log2(row->discriminator) / 7 + 1;
        begin_extended(data, DW_LNE_set_discriminator, leb128_size);
        data_unsigned(data, row->discriminator);
    }
    if (row->is_statement != last->is_statement)
        data_byte(data, DW_LNS_negate_stmt);
    if (row->ends_prologue)
        data_byte(data, DW_LNS_set_prologue_end);
    data_byte(data, DW_LNS_copy);
}

void write_line_sequence(Data *data, DebugCode *code) {
    push_line_section(
        data, sequence_subsection(unit_of_subprogram(code->module, code->scopes.items[0].node)));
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

// If the assembler makes the table, this only defines the label by which the unit refers to it.
// Otherwise it writes a header of version 4, which serves a unit of either version.
void write_line_header(Data *data, const DebugModule *module, uint32_t unit) {
    // minimum_instruction_length, maximum_operations_per_instruction, default_is_stmt, line_base,
    // line_range and opcode_base. Special opcodes are never used, so their range does not matter.
    static const uint8_t parameters[] = {1, 1, 1, 0, 1, 13};
    static const uint8_t standard_opcode_lengths[] = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};
    push_line_section(data, header_subsection(unit));
    object_label(data_object(data), module_label(TAG_LINES, unit));
    if (!assembler_makes_lines(module)) {
        data_begin_measured(data, MEASURED_LINE_TABLE, unit);
        data_bytes(data, 4, 2); // the version
        data_begin_measured(data, MEASURED_LINE_HEADER, unit);
        for (size_t i = 0; i < sizeof parameters; i++)
            data_byte(data, parameters[i]);
        for (size_t i = 0; i < sizeof standard_opcode_lengths; i++)
            data_byte(data, standard_opcode_lengths[i]);
        data_byte(data, 0); // no include directories
        array_for_each (path, &module->paths) {
            object_string(data_object(data), *path, true);
            data_bytes(data, 0, 3); // its directory, time and size
        }
        data_byte(data, 0);
        data_end_measured(data, MEASURED_LINE_HEADER, unit);
        object_subsection(data_object(data), sequence_subsection(unit));
        data_end_measured(data, MEASURED_LINE_TABLE, unit);
    }
    object_pop_section(data_object(data));
}
