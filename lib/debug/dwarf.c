// Numbers, expressions and attributes, as directives.
#include "debug/dwarf.h"

#include "emit/data.h"
#include "emit/printer.h"

// ---- Data ----

void data_byte(Data *data, unsigned byte) {
    if (UNLIKELY(!data->is_in_list))
        buffer_string(&data->text, "\n\t.byte ");
    char *start = buffer_reserve(&data->text, sizeof ",255"), *next = start;
    if (data->is_in_list)
        *next++ = ',';
    if (byte >= 100)
        *next++ = (char)('0' + byte / 100);
    if (byte >= 10)
        *next++ = (char)('0' + byte / 10 % 10);
    *next++ = (char)('0' + byte % 10);
    data->text.length += (size_t)(next - start);
    data->size++;
    data->is_in_list = true;
}

void data_bytes(Data *data, uint64_t number, unsigned size) {
    for (; size; size--, number >>= 8)
        data_byte(data, number & 0xff);
}

void data_unsigned(Data *data, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        data_byte(data, (number & 0x7f) | 0x80);
    data_byte(data, (unsigned)number);
}

void data_signed(Data *data, int64_t number) {
    for (; !fits_signed(number, 7); number >>= 7)
        data_byte(data, (number & 0x7f) | 0x80);
    data_byte(data, number & 0x7f);
}

void data_lines(Data *data, const char *lines) {
    buffer_char(&data->text, '\n');
    buffer_string(&data->text, lines);
    data->is_in_list = false;
}

Buffer *data_word(Data *data, unsigned size) {
    data_lines(data, size ? integer_directive(size) : "\t.uleb128 ");
    data->size += size;
    return &data->text;
}

void data_string(Data *data, Text string) {
    data_lines(data, "\t.asciz \"");
    print_escaped(&data->text, string);
    buffer_char(&data->text, '"');
    data->size += string.length + 1;
}

void data_append_list(Data *data, const Data *list) {
    buffer_text(&data->text, buffer_contents(&list->text));
    data->size += list->size;
    data->is_in_list = list->is_in_list;
}

void data_flush(Data *data, Buffer *out) {
    if (data->text.length) {
        buffer_bytes(out, data->text.bytes + 1, data->text.length - 1);
        buffer_char(out, '\n');
    }
    data_rewind(data, &(Data){0});
}

void spell_label(Buffer *out, char tag, uint32_t number) {
    buffer_string(out, ".L");
    buffer_char(out, tag);
    buffer_unsigned(out, number);
}

void data_define_label(Data *data, char tag, uint32_t number) {
    data_lines(data, "");
    spell_label(&data->text, tag, number);
    buffer_char(&data->text, ':');
}

// ---- Expressions ----

void data_push_number(Data *data, int64_t number, unsigned address_size) {
    enum { LITERAL_COUNT = 32 };
    number = sign_extend((uint64_t)number, 8 * address_size);
    if (number >= 0 && number < LITERAL_COUNT) {
        data_byte(data, DW_OP_lit0 + (unsigned)number);
        return;
    }
    data_byte(data, DW_OP_consts);
    data_signed(data, number);
}

void data_push_symbol(Data *data, const Symbol *symbol, int64_t offset, unsigned address_size) {
    data_byte(data, DW_OP_addr);
    buffer_text(data_word(data, address_size), symbol->name);
    data_add_offset(data, offset);
}

void data_add_offset(Data *data, int64_t offset) {
    if (offset == 0)
        return;
    data_byte(data, offset > 0 ? DW_OP_plus_uconst : DW_OP_constu);
    data_unsigned(data, offset > 0 ? (uint64_t)offset : -(uint64_t)offset);
    if (offset < 0)
        data_byte(data, DW_OP_minus);
}

void data_piece(Data *data, uint64_t bits) {
    data_byte(data, bits % 8 ? DW_OP_bit_piece : DW_OP_piece);
    data_unsigned(data, bits % 8 ? bits : bits / 8);
    if (bits % 8)
        data_unsigned(data, 0);
}

bool data_copy_operations(Data *data, DebugExpression expression) {
    const uint64_t *words = expression.words;
    for (uint32_t at = 0; at < expression.count; at += operation_length(words[at])) {
        uint64_t operation = words[at];
        bool is_plain = operation == DW_OP_deref || operation == DW_OP_stack_value ||
                        operation == DW_OP_push_object_address || operation == DW_OP_deref_size ||
                        (operation >= DW_OP_constu && operation <= DW_OP_lit1);
        if (!is_plain || at + operation_length(operation) > expression.count)
            return false;
        data_byte(data, (unsigned)operation);
        if (operation == DW_OP_consts)
            data_signed(data, (int64_t)words[at + 1]);
        else if (operation_length(operation) > 1)
            data_unsigned(data, words[at + 1]);
    }
    return true;
}

// ---- Attributes ----

Data *attribute_begin(Attributes *attributes, DwarfAttribute name, DwarfForm form) {
    const uint16_t pair[] = {(uint16_t)name, (uint16_t)form};
    buffer_bytes(&attributes->shape, (const char *)pair, sizeof pair);
    return &attributes->values;
}

void attribute_number(Attributes *attributes, DwarfAttribute name, uint64_t number) {
    data_unsigned(attribute_begin(attributes, name, DW_FORM_udata), number);
}

void attribute_unless_zero(Attributes *attributes, DwarfAttribute name, uint64_t number) {
    if (number)
        attribute_number(attributes, name, number);
}

void attribute_flag(Attributes *attributes, DwarfAttribute name, bool is_set) {
    if (is_set)
        attribute_begin(attributes, name, DW_FORM_flag_present);
}

void attribute_expression(Attributes *attributes, DwarfAttribute name, const Data *expression) {
    data_unsigned(attribute_begin(attributes, name, DW_FORM_exprloc), expression->size);
    data_append_list(&attributes->values, expression);
}
