// Spelling types and names as the IR's text does.
#include "ir/type.h"

// Types share their parts, so a small module can hold one that is too long or too deep to spell.
enum { LONGEST_SPELLING = 2000 };

const char *type_kind_name(TypeKind kind) {
    static const char *const names[] = {
        [TYPE_VOID] = "void",         [TYPE_HALF] = "half",
        [TYPE_BFLOAT] = "bfloat",     [TYPE_FLOAT] = "float",
        [TYPE_DOUBLE] = "double",     [TYPE_FP128] = "fp128",
        [TYPE_FP80] = "x86_fp80",     [TYPE_DOUBLE_DOUBLE] = "ppc_fp128",
        [TYPE_LABEL] = "label",       [TYPE_TOKEN] = "token",
        [TYPE_METADATA] = "metadata",
    };
    return names[kind];
}

void string_print(Buffer *out, Text string) {
    buffer_char(out, '"');
    for (uint32_t i = 0; i < string.length; i++) {
        uint8_t byte = (uint8_t)string.bytes[i];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            buffer_format(out, "\\%02X", byte);
        else
            buffer_char(out, (char)byte);
    }
    buffer_char(out, '"');
}

static bool is_plain_in_name(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
           (byte >= '0' && byte <= '9') || byte == '_' || byte == '.' || byte == '$' || byte == '-';
}

void name_print(Buffer *out, char sigil, Text name) {
    uint32_t plain = 0;
    while (plain < name.length && is_plain_in_name(name.bytes[plain]))
        plain++;
    buffer_char(out, sigil);
    if (plain && plain == name.length)
        buffer_text(out, name);
    else
        string_print(out, name);
}

static void print_type(Buffer *out, const Type *type, size_t end);

static void print_members(Buffer *out, const Type *type, size_t end) {
    for (uint64_t i = 0; i < type->count; i++) {
        buffer_string(out, i ? ", " : "");
        bool is_cut = out->length >= end;
        print_type(out, type->members[i], end);
        if (is_cut)
            break;
    }
}

static void print_struct(Buffer *out, const Type *type, size_t end) {
    if (type->name.length) {
        name_print(out, '%', type->name);
        return;
    }
    const char *padding = type->count ? " " : "";
    buffer_format(out, "%s{%s", type->is_packed ? "<" : "", padding);
    print_members(out, type, end);
    buffer_format(out, "%s}%s", padding, type->is_packed ? ">" : "");
}

// Prints a type, but cuts it short with "..." once `out` has reached the length `end`.
static void print_type(Buffer *out, const Type *type, size_t end) {
    if (out->length >= end) {
        buffer_string(out, "...");
        return;
    }
    switch (type->kind) {
    case TYPE_INTEGER: buffer_format(out, "i%u", type->bits); break;
    case TYPE_POINTER:
        buffer_string(out, "ptr");
        if (type->address_space)
            buffer_format(out, " addrspace(%u)", type->address_space);
        break;
    case TYPE_VECTOR:
    case TYPE_ARRAY:
        buffer_char(out, type->kind == TYPE_ARRAY ? '[' : '<');
        buffer_string(out, type->is_scalable ? "vscale x " : "");
        buffer_unsigned(out, type->count);
        buffer_string(out, " x ");
        print_type(out, type->element, end);
        buffer_char(out, type->kind == TYPE_ARRAY ? ']' : '>');
        break;
    case TYPE_STRUCT: print_struct(out, type, end); break;
    case TYPE_FUNCTION:
        print_type(out, type->element, end);
        buffer_string(out, " (");
        print_members(out, type, end);
        if (type->is_variadic)
            buffer_string(out, type->count ? ", ..." : "...");
        buffer_char(out, ')');
        break;
    default: buffer_string(out, type_kind_name(type->kind));
    }
}

void type_print(Buffer *out, const Type *type) {
    print_type(out, type, out->length + LONGEST_SPELLING);
}

const char *type_spelling(const Type *type, Arena *arena) {
    Buffer out = {.arena = arena};
    type_print(&out, type);
    return buffer_terminated(&out);
}
