// DWARF's line program, for when GNU as does not make the line table.
#ifndef ISELC_OBJECT_LINE_PROGRAM_H
#define ISELC_OBJECT_LINE_PROGRAM_H

#include "object/records.h"
#include "support/buffer.h"

// The opcodes whose operands callers may write themselves. An extended opcode (DW_LNE_) follows a
// zero and the instruction's length.
enum { DW_LNS_advance_pc = 2, DW_LNE_set_address = 2 };

// All of a table's header but its first field, the length. Rows number the paths from 1.
void line_program_header(Buffer *out, const Text *paths, uint32_t count);

// One sequence of rows. Its offsets count from the address that was last set or advanced to.
typedef struct LineProgram {
    Buffer *out;
    LineRecord last;
    uint32_t offset;
} LineProgram;

static inline LineProgram line_program_start(Buffer *out) {
    return (LineProgram){out, .last = {.file = 1, .line = 1, .is_statement = true}};
}

void line_program_row(LineProgram *program, const LineRecord *row, uint32_t offset);
void line_program_end(LineProgram *program, uint32_t offset);

#endif
