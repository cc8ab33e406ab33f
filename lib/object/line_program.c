// Encoding the header and the rows of a line table.
#include "object/line_program.h"

#include "support/leb128.h"

enum {
    DW_LNS_advance_line = 3,
    DW_LNS_set_file = 4,
    DW_LNS_set_column = 5,
    DW_LNS_negate_stmt = 6,
    DW_LNS_set_prologue_end = 10,
    DW_LNE_end_sequence = 1,
    DW_LNE_set_discriminator = 4,
};

// A special opcode adds a row, after a small step in both the line and the address.
enum {
    FIRST_SPECIAL = 13,
    LEAST_LINE_STEP = -5,
    LINE_STEPS = 14,
    ADDRESS_STEPS = (256 - FIRST_SPECIAL) / LINE_STEPS,
};

// The header is always of DWARF 4, which a compilation unit of DWARF 5 may refer to as well.
void line_program_header(Buffer *out, const Text *paths, uint32_t count) {
    // minimum_instruction_length, maximum_operations_per_instruction, default_is_stmt, the ranges
    // of the special opcodes, how many operands each standard one has, and no include directories.
    static const signed char parameters[] = {
        1, 1, 1, LEAST_LINE_STEP, LINE_STEPS, FIRST_SPECIAL, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0};
    enum { VERSION = 4, ZEROS_AFTER_PATH = 4 }; // its end, and its directory, time and size
    uint64_t length = sizeof parameters + 1;
    for (uint32_t i = 0; i < count; i++)
        length += paths[i].length + ZEROS_AFTER_PATH;
    buffer_little_endian(out, VERSION, 2);
    buffer_little_endian(out, length, 4);
    buffer_bytes(out, (const char *)parameters, sizeof parameters);
    for (uint32_t i = 0; i < count; i++) {
        buffer_text(out, paths[i]);
        buffer_little_endian(out, 0, ZEROS_AFTER_PATH);
    }
    buffer_char(out, 0);
}

// Sets those registers of the line program that differ from the last row's, and adds the row.
void line_program_row(LineProgram *program, const LineRecord *row, uint32_t offset) {
    Buffer *out = program->out;
    const LineRecord *last = &program->last;
    if (row->file != last->file)
        buffer_operation(out, DW_LNS_set_file, row->file);
    if (row->column != last->column)
        buffer_operation(out, DW_LNS_set_column, row->column);
    if (row->discriminator) {
        buffer_operation(out, 0, 1 + unsigned_leb128_size(row->discriminator));
        buffer_operation(out, DW_LNE_set_discriminator, row->discriminator);
    }
    if (row->is_statement != last->is_statement)
        buffer_char(out, DW_LNS_negate_stmt);
    if (row->ends_prologue)
        buffer_char(out, DW_LNS_set_prologue_end);
    int64_t lines = (int64_t)row->line - last->line;
    if (lines < LEAST_LINE_STEP || lines >= LEAST_LINE_STEP + LINE_STEPS) {
        buffer_char(out, DW_LNS_advance_line);
        buffer_signed_leb128(out, lines);
        lines = 0;
    }
    int64_t bytes = offset - program->offset;
    if (bytes >= ADDRESS_STEPS) {
        buffer_operation(out, DW_LNS_advance_pc, (uint64_t)bytes);
        bytes = 0;
    }
    buffer_char(out, (char)(FIRST_SPECIAL + lines - LEAST_LINE_STEP + LINE_STEPS * bytes));
    program->last = *row;
    program->offset = offset;
}

void line_program_end(LineProgram *program, uint32_t offset) {
    if (offset != program->offset)
        buffer_operation(program->out, DW_LNS_advance_pc, offset - program->offset);
    buffer_bytes(program->out, (const char[]){0, 1, DW_LNE_end_sequence}, 3);
}
