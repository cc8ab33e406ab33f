// The part of a writer of GNU assembly that is the same for every format of object file. Each
// function serves the field of ObjectWriter that it is named after.
#ifndef ISELC_OBJECT_GNU_H
#define ISELC_OBJECT_GNU_H

#include "object/gnu_syntax.h"
#include "object/object.h"

// `directive` is the start of the line. The caller ends it.
static inline void begin_line_about(Buffer *out, const char *directive, Label label) {
    buffer_string(out, directive);
    print_label(out, label);
}

static inline void print_line_with_number(Buffer *out, const char *directive, uint64_t number) {
    buffer_string(out, directive);
    buffer_unsigned(out, number);
    buffer_char(out, '\n');
}

// ---- gnu_data.c ----

void print_object_value(Object object, const ObjectValue *value);

void gnu_start(Object object, Text source_name);
void gnu_label(Object object, Label label);
void gnu_alias(Object object, Label alias, const ObjectValue *value, AliasKind kind);
void gnu_align(Object object, unsigned alignment_log2);
void gnu_zeros(Object object, uint64_t count);
void gnu_bytes(Object object, Text bytes);
void gnu_string(Object object, Text characters, bool is_terminated);
void gnu_integers(Object object, unsigned size, const int64_t *integers, uint32_t count);
void gnu_values(Object object, unsigned size, const ObjectValue *values, uint32_t count);
void gnu_begin_repeat(Object object, uint32_t count);
void gnu_end_repeat(Object object);

// ---- gnu_records.c ----

void gnu_cfi(Object object, const CfiRecord *record);
void gnu_ehabi(Object object, const EhabiRecord *record);
void gnu_line_files(Object object, const LineFiles *files);
void gnu_line(Object object, const LineRecord *row, const LineRecord *previous);

#endif
