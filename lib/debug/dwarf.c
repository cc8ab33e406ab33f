// Numbers, expressions and attributes in the encodings of DWARF.
#include "debug/dwarf.h"

#include "support/leb128.h"
#include "target/symbols.h"

// ---- Data ----

void data_bytes(Data *data, uint64_t number, unsigned size) {
    for (; size; size--, number >>= 8)
        data_byte(data, number & 0xff);
}

void data_unsigned(Data *data, uint64_t number) {
    buffer_unsigned_leb128(&data->bytes, number);
}

void data_signed(Data *data, int64_t number) {
    buffer_signed_leb128(&data->bytes, number);
}

void data_append(Data *data, const Data *more) {
    if (more->written.length)
        object_append(data_object(data), buffer_contents(&more->written));
    buffer_text(&data->bytes, buffer_contents(&more->bytes));
    data->handed += more->handed;
    data->value_size += more->value_size;
}

void data_flush(Data *data, Object object) {
    object_append(object, data_written(data));
    data_clear(data);
}

// The number of the label at the part's start. The label at its end has the next number.
static uint32_t measured_start(Measured what, uint32_t unit) {
    return 2 * (unit * MEASURED_COUNT + what);
}

void data_begin_measured(Data *data, Measured what, uint32_t unit) {
    uint32_t start = measured_start(what, unit);
    data_value(
        data, 4,
        distance_value(module_label(TAG_MEASURED, start), module_label(TAG_MEASURED, start + 1)));
    object_label(data_object(data), module_label(TAG_MEASURED, start));
}

void data_end_measured(Data *data, Measured what, uint32_t unit) {
    object_label(data_object(data), module_label(TAG_MEASURED, measured_start(what, unit) + 1));
}

// ---- Expressions ----

void data_push_number(Data *data, int64_t number, unsigned address_size) {
    enum { LITERAL_COUNT = 32 }; // DW_OP_lit0 to DW_OP_lit31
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
    data_value(data, address_size, address_value(symbol_label(symbol)));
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
                        operation == DW_OP_bregx ||
                        (operation >= DW_OP_constu && operation <= DW_OP_lit1);
        if (!is_plain || at + operation_length(operation) > expression.count)
            return false;
        data_byte(data, (unsigned)operation);
        if (operation == DW_OP_consts)
            data_signed(data, (int64_t)words[at + 1]);
        else if (operation_length(operation) > 1)
            data_unsigned(data, words[at + 1]);
        if (operation == DW_OP_bregx)
            data_signed(data, (int64_t)words[at + 2]);
    }
    return true;
}

// ---- Attributes ----

Data *attribute_begin(Attributes *attributes, DwarfAttribute name, DwarfForm form) {
    const uint16_t pair[] = {(uint16_t)name, (uint16_t)form};
    buffer_bytes(&attributes->specs, (const char *)pair, sizeof pair);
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

void attribute_block(Attributes *attributes, DwarfAttribute name, const Data *block) {
    data_unsigned(attribute_begin(attributes, name, DW_FORM_block), data_size(block));
    data_append(&attributes->values, block);
}

void attribute_expression(Attributes *attributes, DwarfAttribute name, const Data *expression) {
    data_unsigned(attribute_begin(attributes, name, DW_FORM_exprloc), data_size(expression));
    data_append(&attributes->values, expression);
}
