// Labels and data as GNU assembly. Each call is one line.
#include "object/gnu.h"

// This is the spelling of LLVM's assembler. GNU as 2.40 has none, and reports an error.
static void print_signed_address(Buffer *out, const ObjectValue *value) {
    static const char *const keys[] = {"ia", "ib", "da", "db"};
    buffer_char(out, '(');
    print_label(out, value->added);
    if (value->offset)
        print_offset(out, value->offset);
    buffer_format(out, ")@AUTH(%s,%u%s)", keys[value->schema.key], value->schema.number,
                  value->schema.uses_address ? ",addr" : "");
}

// Spells the value as an expression. The fullest is (added-subtracted)/unit, then the suffix of its
// form, then its offset.
void print_object_value(Object object, const ObjectValue *value) {
    Buffer *out = object.out;
    if (value->added.kind == LABEL_NONE && value->subtracted.kind == LABEL_NONE) {
        if (value->form == FORM_BITS)
            buffer_hex(out, (uint64_t)value->offset);
        else
            buffer_signed(out, value->offset);
        return;
    }
    if (UNLIKELY(value->form == FORM_SIGNED)) {
        print_signed_address(out, value);
        return;
    }
    if (value->unit)
        buffer_char(out, '(');
    print_label(out, value->added);
    if (value->subtracted.kind != LABEL_NONE) {
        buffer_char(out, '-');
        print_label(out, value->subtracted);
    }
    if (value->unit)
        buffer_format(out, ")/%u", value->unit);
    if (value->form == FORM_THREAD_OFFSET)
        buffer_string(out, object.format->thread_offset_suffix);
    else if (value->form == FORM_CAUGHT_TYPE)
        buffer_string(out, "(target2)");
    if (value->offset)
        print_offset(out, value->offset);
}

void gnu_start(Object object, Text source_name) {
    if (!source_name.length || memchr(source_name.bytes, 0, source_name.length))
        return;
    buffer_string(object.out, "\t.file ");
    print_string(object.out, source_name);
    buffer_char(object.out, '\n');
}

// ---- Labels ----

void gnu_label(Object object, Label label) {
    print_label(object.out, label);
    buffer_string(object.out, ":\n");
}

void gnu_alias(Object object, Label alias, const ObjectValue *value, AliasKind kind) {
    Buffer *out = object.out;
    if (kind == ALIAS_UNLESS_DEFINED) {
        begin_line_about(out, "\t.ifndef ", alias);
        buffer_char(out, '\n');
    }
    begin_line_about(out, kind == ALIAS_REFERENCE ? "\t.weakref " : "\t.set ", alias);
    buffer_char(out, ',');
    print_object_value(object, value);
    buffer_string(out, kind == ALIAS_UNLESS_DEFINED ? "\n\t.endif\n" : "\n");
}

// ---- Data ----

void gnu_align(Object object, unsigned alignment_log2) {
    print_line_with_number(object.out, "\t.p2align ", alignment_log2);
}

void gnu_zeros(Object object, uint64_t count) {
    print_line_with_number(object.out, "\t.zero ", count);
}

// Most debug information is written by this function, so it stores the digits directly.
void gnu_bytes(Object object, Text bytes) {
    buffer_string(object.out, "\t.byte ");
    char *start = buffer_reserve(object.out, bytes.length * strlen("255,")), *next = start;
    for (uint32_t i = 0; i < bytes.length; i++) {
        unsigned byte = (unsigned char)bytes.bytes[i];
        if (byte >= 100)
            *next++ = (char)('0' + byte / 100);
        if (byte >= 10)
            *next++ = (char)('0' + byte / 10 % 10);
        *next++ = (char)('0' + byte % 10);
        *next++ = i + 1 < bytes.length ? ',' : '\n';
    }
    object.out->length += (size_t)(next - start);
}

void gnu_string(Object object, Text characters, bool is_terminated) {
    buffer_string(object.out, is_terminated ? "\t.asciz " : "\t.ascii ");
    print_string(object.out, characters);
    buffer_char(object.out, '\n');
}

static inline void begin_data(Buffer *out, unsigned size) {
    switch (size) {
    case 1: buffer_string(out, "\t.byte "); break;
    case 2: buffer_string(out, "\t.short "); break;
    case 4: buffer_string(out, "\t.long "); break;
    case 8: buffer_string(out, "\t.quad "); break;
    case UNSIGNED_LEB128: buffer_string(out, "\t.uleb128 "); break;
    default: buffer_string(out, "\t.sleb128 ");
    }
}

// Where the linker relaxes code, the assembler takes only one LEB128 number on a line.
static inline void end_datum(Object object, unsigned size, bool is_last) {
    bool stands_alone = size >= UNSIGNED_LEB128 && object.format->linker_relaxes;
    buffer_char(object.out, is_last || stands_alone ? '\n' : ',');
    if (stands_alone && !is_last)
        begin_data(object.out, size);
}

void gnu_integers(Object object, unsigned size, const int64_t *integers, uint32_t count) {
    begin_data(object.out, size);
    for (uint32_t i = 0; i < count; i++) {
        buffer_signed(object.out, integers[i]);
        end_datum(object, size, i + 1 == count);
    }
}

void gnu_values(Object object, unsigned size, const ObjectValue *values, uint32_t count) {
    begin_data(object.out, size);
    for (uint32_t i = 0; i < count; i++) {
        print_object_value(object, &values[i]);
        end_datum(object, size, i + 1 == count);
    }
}

void gnu_begin_repeat(Object object, uint32_t count) {
    print_line_with_number(object.out, "\t.rept ", count);
}

void gnu_end_repeat(Object object) {
    buffer_string(object.out, "\t.endr\n");
}
