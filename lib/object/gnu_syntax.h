// How GNU assembly spells names, strings and labels. The writers use this, and so do the printers
// of instructions.
#ifndef ISELC_OBJECT_GNU_SYNTAX_H
#define ISELC_OBJECT_GNU_SYNTAX_H

#include "object/label.h"
#include "support/buffer.h"

// Whether the assembler takes this as a name anywhere, with no quotes.
bool is_plain_name(Text name);
// Whether the assembler can spell a symbol of this name at all. It reserves a few names for itself.
bool is_writable_name(Text name);
// Whether ".L" and `rest` could be the spelling of one of the compiler's own labels.
bool resembles_own_label(Text rest);

// The bytes as they stand between the quotes of a string.
void print_escaped(Buffer *out, Text bytes);
// The same, with the quotes.
void print_string(Buffer *out, Text bytes);

// One of the compiler's own labels is ".L", its tag and its number, as in .LP7. A function's label
// has the function's number too: .LB3_7 is block 7 of function 3.
void print_label(Buffer *out, Label label);
// The same spelling as a string, for the Symbol of an operand.
Text spell_label(Arena *arena, Label label);
// "+8", "-8" or nothing.
void print_offset(Buffer *out, int64_t offset);

#endif
