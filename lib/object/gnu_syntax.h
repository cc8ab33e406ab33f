// How GNU assembly spells names, strings, labels and values. The writers use it, and so does what
// prints instructions.
#ifndef ISELC_OBJECT_GNU_SYNTAX_H
#define ISELC_OBJECT_GNU_SYNTAX_H

#include "object/label.h"
#include "support/buffer.h"

// Whether the assembler takes this as a name anywhere, with no quotes.
bool is_plain_name(Text name);
// Whether it has any spelling for a symbol of this name. It keeps a few names for itself.
bool is_writable_name(Text name);
// Whether ".L" and `rest` could be the spelling of one of the compiler's own labels.
bool resembles_own_label(Text rest);

// The bytes as they stand between the quotes of a string.
void print_escaped(Buffer *out, Text bytes);
// The same, with the quotes.
void print_string(Buffer *out, Text bytes);

// The compiler's own are ".L", the tag and the number; those of a function have its number and "_"
// before their own.
void print_label(Buffer *out, Label label);
// The same as a name, for the Symbol of an operand.
Text spell_label(Arena *arena, Label label);
// "+8", "-8" or nothing.
void print_offset(Buffer *out, int64_t offset);

#endif
