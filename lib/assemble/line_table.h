// The line table that the built-in assembler makes from line records. Its header comes first, and
// then each function adds a sequence of its own.
#ifndef ISELC_ASSEMBLE_LINE_TABLE_H
#define ISELC_ASSEMBLE_LINE_TABLE_H

#include "object/object.h"

void write_line_table_header(Object object, const LineFiles *files);

// `program` has the rows of the code from `start` on, and ends their sequence.
void write_line_sequence(Object object, Label start, Text program);

#endif
