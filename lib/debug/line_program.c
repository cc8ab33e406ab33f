// Writing a unit's line table as DWARF's line program, for when the assembler cannot make it from
// line records. Each unit lists only the files that it mentions.
#include "object/line_program.h"
#include "debug/tree.h"

uint32_t file_in_unit(Tree *tree, uint32_t unit, uint32_t file) {
    if (assembler_makes_lines(tree->module))
        return file;
    Table *paths = &tree->units[unit].paths;
    paths->arena = tree->arena;
    return table_add(paths, tree->module->paths.items[file - 1]) + 1;
}

static void set_address(Data *data, const DebugModule *module, Label address) {
    data_byte(data, 0);
    data_byte(data, 1 + module->address_size);
    data_byte(data, DW_LNE_set_address);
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

// Only the assembler knows how far apart the rows are, so each follows an advance of its own.
static void write_sequence(Data *data, const DebugModule *module, const UnitFunction *function) {
    Label at = function_label(function->number, TAG_ADDRESS, 0);
    set_address(data, module, at);
    LineProgram program = line_program_start(&data->bytes);
    for (const Row *row = function->rows; row != function->rows + function->row_count; row++) {
        Label label = function_label(function->number, TAG_ADDRESS, row->address);
        if (label.number != at.number)
            advance_address(data, module, at, label);
        line_program_row(&program, &row->record, 0);
        at = label;
    }
    advance_address(data, module, at, function_label(function->number, TAG_CODE_END, 0));
    line_program_end(&program, 0);
}

void write_line_table(Data *data, const Tree *tree, uint32_t unit) {
    Section section = dwarf_section(".debug_line");
    object_section(data_object(data), &section);
    object_label(data_object(data), module_label(TAG_LINES, unit));
    if (assembler_makes_lines(tree->module))
        return;
    data_begin_measured(data, MEASURED_LINE_TABLE, unit);
    const Table *paths = &tree->units[unit].paths;
    line_program_header(&data->bytes, paths->keys.items, paths->keys.count);
    array_for_each (function, &tree->units[unit].functions)
        write_sequence(data, tree->module, function);
    data_end_measured(data, MEASURED_LINE_TABLE, unit);
}
