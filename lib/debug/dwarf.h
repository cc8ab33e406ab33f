// DWARF's numbers, beyond those that metadata holds, and writing its data as assembly.
#ifndef ISELC_DEBUG_DWARF_H
#define ISELC_DEBUG_DWARF_H

#include "ir/debug_info.h"

typedef enum DwarfAttribute {
    DW_AT_location = 0x02,
    DW_AT_name = 0x03,
    DW_AT_byte_size = 0x0b,
    DW_AT_bit_size = 0x0d,
    DW_AT_stmt_list = 0x10,
    DW_AT_low_pc = 0x11,
    DW_AT_high_pc = 0x12,
    DW_AT_language = 0x13,
    DW_AT_discr = 0x15,
    DW_AT_discr_value = 0x16,
    DW_AT_import = 0x18,
    DW_AT_string_length = 0x19,
    DW_AT_comp_dir = 0x1b,
    DW_AT_const_value = 0x1c,
    DW_AT_containing_type = 0x1d,
    DW_AT_default_value = 0x1e,
    DW_AT_inline = 0x20,
    DW_AT_lower_bound = 0x22,
    DW_AT_producer = 0x25,
    DW_AT_prototyped = 0x27,
    DW_AT_upper_bound = 0x2f,
    DW_AT_abstract_origin = 0x31,
    DW_AT_accessibility = 0x32,
    DW_AT_artificial = 0x34,
    DW_AT_calling_convention = 0x36,
    DW_AT_count = 0x37,
    DW_AT_data_member_location = 0x38,
    DW_AT_decl_file = 0x3a,
    DW_AT_decl_line = 0x3b,
    DW_AT_declaration = 0x3c,
    DW_AT_encoding = 0x3e,
    DW_AT_external = 0x3f,
    DW_AT_frame_base = 0x40,
    DW_AT_friend = 0x41,
    DW_AT_specification = 0x47,
    DW_AT_type = 0x49,
    DW_AT_virtuality = 0x4c,
    DW_AT_vtable_elem_location = 0x4d,
    DW_AT_allocated = 0x4e,
    DW_AT_associated = 0x4f,
    DW_AT_data_location = 0x50,
    DW_AT_byte_stride = 0x51,
    DW_AT_ranges = 0x55,
    DW_AT_call_column = 0x57,
    DW_AT_call_file = 0x58,
    DW_AT_call_line = 0x59,
    DW_AT_explicit = 0x63,
    DW_AT_main_subprogram = 0x6a,
    DW_AT_data_bit_offset = 0x6b,
    DW_AT_enum_class = 0x6d,
    DW_AT_linkage_name = 0x6e,
    DW_AT_rank = 0x71,
    DW_AT_reference = 0x77,
    DW_AT_rvalue_reference = 0x78,
    DW_AT_call_all_calls = 0x7a,
    DW_AT_call_all_tail_calls = 0x7c,
    DW_AT_call_return_pc = 0x7d,
    DW_AT_call_value = 0x7e,
    DW_AT_call_origin = 0x7f,
    DW_AT_call_tail_call = 0x82,
    DW_AT_call_target = 0x83,
    DW_AT_noreturn = 0x87,
    DW_AT_alignment = 0x88,
    DW_AT_export_symbols = 0x89,
    DW_AT_deleted = 0x8a,
    DW_AT_GNU_vector = 0x2107,
    DW_AT_GNU_template_name = 0x2110,
    DW_AT_GNU_call_site_value = 0x2111,
    DW_AT_GNU_call_site_target = 0x2113,
    DW_AT_GNU_tail_call = 0x2115,
    DW_AT_GNU_all_tail_call_sites = 0x2116,
    DW_AT_GNU_all_call_sites = 0x2117,
} DwarfAttribute;

typedef enum DwarfForm {
    DW_FORM_addr = 0x01,
    DW_FORM_data4 = 0x06,
    DW_FORM_block1 = 0x0a,
    DW_FORM_sdata = 0x0d,
    DW_FORM_strp = 0x0e,
    DW_FORM_udata = 0x0f,
    DW_FORM_ref_addr = 0x10,
    DW_FORM_ref4 = 0x13,
    DW_FORM_sec_offset = 0x17,
    DW_FORM_exprloc = 0x18,
    DW_FORM_flag_present = 0x19,
} DwarfForm;

// ---- Data ----

// Bytes as directives, with a count of them. Each directive begins its own line and does not end
// it, so that more bytes can join a list.
typedef struct Data {
    Buffer text;
    uint32_t size;
    bool is_in_list;
} Data;

static inline Data data_start(Arena *arena) {
    return (Data){.text = {.arena = arena}};
}

// For an expression, which always follows the bytes of its length.
static inline void data_restart_list(Data *data) {
    data->text.length = data->size = 0;
    data->is_in_list = true;
}

// Takes back what was written since `earlier` was copied from it.
static inline void data_rewind(Data *data, const Data *earlier) {
    data->text.length = earlier->text.length;
    data->size = earlier->size;
    data->is_in_list = earlier->is_in_list;
}

void data_byte(Data *data, unsigned byte);
// Little-endian.
void data_bytes(Data *data, uint64_t number, unsigned size);
void data_unsigned(Data *data, uint64_t number);
void data_signed(Data *data, int64_t number);
// Begins a number that the assembler works out, for the caller to spell. A size of 0 is LEB128.
Buffer *data_word(Data *data, unsigned size);
// Whole lines.
void data_lines(Data *data, const char *lines);
void data_string(Data *data, Text string);
// The second was begun with data_restart_list.
void data_append_list(Data *data, const Data *list);
// Ends the last line, appends all to `out`, and empties the data.
void data_flush(Data *data, Buffer *out);

// A label of the module's own, as ".L", the tag and the number.
void spell_label(Buffer *out, char tag, uint32_t number);
void data_define_label(Data *data, char tag, uint32_t number);

// ---- Expressions ----

void data_push_number(Data *data, int64_t number, unsigned address_size);
void data_push_symbol(Data *data, const Symbol *symbol, int64_t offset, unsigned address_size);
void data_add_offset(Data *data, int64_t offset);
void data_piece(Data *data, uint64_t bits);
// Copies operations that are DWARF's own. False at one that is not.
bool data_copy_operations(Data *data, DebugExpression expression);

// ---- Attributes ----

// Some attributes of an entry: their names and forms, as an abbreviation lists them, and values.
typedef struct Attributes {
    Buffer shape; // of uint16_t
    Data values;
} Attributes;

static inline Attributes attributes_start(Arena *arena) {
    return (Attributes){{.arena = arena}, data_start(arena)};
}

// The caller writes the value.
Data *attribute_begin(Attributes *attributes, DwarfAttribute name, DwarfForm form);
void attribute_number(Attributes *attributes, DwarfAttribute name, uint64_t number);
// Nothing for 0.
void attribute_unless_zero(Attributes *attributes, DwarfAttribute name, uint64_t number);
void attribute_flag(Attributes *attributes, DwarfAttribute name, bool is_set);
void attribute_expression(Attributes *attributes, DwarfAttribute name, const Data *expression);

#endif
