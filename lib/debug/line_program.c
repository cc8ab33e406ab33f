// Writing a unit's line table as DWARF's line program, for when the assembler cannot make it from
// line records. Each unit lists only the files that it mentions.
#include "debug/tree.h"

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

uint32_t file_in_unit(Tree *tree, uint32_t unit, uint32_t file) {
    if (assembler_makes_lines(tree->module))
        return file;
    Table *paths = &tree->units[unit].paths;
    paths->arena = tree->arena;
    return table_add(paths, tree->module->paths.items[file - 1]) + 1;
}

static void begin_extended(Data *data, unsigned opcode, unsigned operand_size) {
    data_byte(data, 0);
    data_byte(data, 1 + operand_size);
    data_byte(data, opcode);
}

static void set_address(Data *data, const DebugModule *module, Label address) {
    begin_extended(data, DW_LNE_set_address, module->address_size);
    data_value(data, module->address_size, address_value(address));
}

static void advance_address(Data *data, const DebugModule *module, Label from, Label to) {
    if (module->format->linker_relaxes) {
        set_address(data, module, to);
        return;
    }
    data_byte(data, DW_LNS_advance_pc);
    data_value(data, UNSIGNED_LEB128, distance_value(from, to));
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

static void write_sequence(Data *data, const DebugModule *module, const UnitFunction *function) {
    Label at = function_label(function->number, TAG_ADDRESS, 0);
    set_address(data, module, at);
    const Row *last = &(Row){0, {.file = 1, .line = 1, .is_statement = true}};
    for (const Row *row = function->rows; row != function->rows + function->row_count; row++) {
        Label label = function_label(function->number, TAG_ADDRESS, row->address);
        if (row->address != last->address)
            advance_address(data, module, at, label);
        write_row(data, &last->record, &row->record);
        last = row;
        at = label;
    }
    advance_address(data, module, at, function_label(function->number, TAG_CODE_END, 0));
    begin_extended(data, DW_LNE_end_sequence, 0);
}

// A header of version 4 serves a unit of either version.
static void write_header(Data *data, const Table *paths, uint32_t unit) {
    // minimum_instruction_length, maximum_operations_per_instruction, default_is_stmt, line_base,
    // line_range and opcode_base. Special opcodes are never used, so their range does not matter.
    static const uint8_t parameters[] = {1, 1, 1, 0, 1, 13};
    static const uint8_t standard_opcode_lengths[] = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};
    data_bytes(data, 4, 2); // the version
    data_begin_measured(data, MEASURED_LINE_HEADER, unit);
    for (size_t i = 0; i < sizeof parameters; i++)
        data_byte(data, parameters[i]);
    for (size_t i = 0; i < sizeof standard_opcode_lengths; i++)
        data_byte(data, standard_opcode_lengths[i]);
    data_byte(data, 0); // no include directories
    array_for_each (path, &paths->keys) {
        object_string(data_object(data), *path, true);
        data_bytes(data, 0, 3); // its directory, time and size
    }
    data_byte(data, 0);
    data_end_measured(data, MEASURED_LINE_HEADER, unit);
}

void write_line_table(Data *data, const Tree *tree, uint32_t unit) {
    Section section = dwarf_section(".debug_line");
    object_section(data_object(data), &section);
    object_label(data_object(data), module_label(TAG_LINES, unit));
    if (assembler_makes_lines(tree->module))
        return;
    data_begin_measured(data, MEASURED_LINE_TABLE, unit);
    write_header(data, &tree->units[unit].paths, unit);
    array_for_each (function, &tree->units[unit].functions)
        write_sequence(data, tree->module, function);
    data_end_measured(data, MEASURED_LINE_TABLE, unit);
}
