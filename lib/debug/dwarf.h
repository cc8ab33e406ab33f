// DWARF's numbers, beyond those that metadata holds, and writing its data, expressions and
// attributes.
#ifndef ISELC_DEBUG_DWARF_H
#define ISELC_DEBUG_DWARF_H

#include "ir/debug_info.h"
#include "object/object.h"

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
    DW_AT_bit_stride = 0x2e,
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
    DW_AT_discr_list = 0x3d,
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
    DW_AT_binary_scale = 0x5b,
    DW_AT_decimal_scale = 0x5c,
    DW_AT_small = 0x5d,
    DW_AT_explicit = 0x63,
    DW_AT_endianity = 0x65,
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
    DW_AT_GNU_numerator = 0x2303,
    DW_AT_GNU_denominator = 0x2304,
    DW_AT_GNU_bias = 0x2305,
} DwarfAttribute;

typedef enum DwarfForm {
    DW_FORM_addr = 0x01,
    DW_FORM_data4 = 0x06,
    DW_FORM_string = 0x08,
    DW_FORM_block = 0x09,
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

// DWARF data on its way to the object. Nearly all of it is plain bytes, which are gathered here and
// handed to the object's writer in runs. Data is often written ahead of its turn, or on trial, so
// it has a buffer of its own, which can be compared, taken back or appended to another.
typedef struct Data {
    const ObjectFormat *format;
    Buffer written;      // what the writer has made so far
    Buffer bytes;        // all the plain bytes
    uint32_t handed;     // how many of those are in `written` already; the rest come after it
    uint32_t value_size; // the total size of the ObjectValues in it, not counting LEB128 ones
} Data;

static inline Data data_start(const ObjectFormat *format, Arena *arena) {
    return (Data){format, {.arena = arena}, .bytes = {.arena = arena}};
}

// The size in bytes. It is right for an expression, which has no ObjectValue of unknown length.
static inline uint32_t data_size(const Data *data) {
    return (uint32_t)data->bytes.length + data->value_size;
}

static inline bool data_equal(const Data *a, const Data *b) {
    return text_equal(buffer_contents(&a->bytes), buffer_contents(&b->bytes)) &&
           text_equal(buffer_contents(&a->written), buffer_contents(&b->written));
}

// Takes back what was written since `earlier` was copied from it.
static inline void data_rewind(Data *data, const Data *earlier) {
    data->written.length = earlier->written.length;
    data->bytes.length = earlier->bytes.length;
    data->handed = earlier->handed;
    data->value_size = earlier->value_size;
}

static inline void data_clear(Data *data) {
    data_rewind(data, &(Data){0});
}

// For writing anything but plain bytes at the end of the data.
static inline Object data_object(Data *data) {
    Object object = {data->format, &data->written};
    uint32_t waiting = (uint32_t)data->bytes.length - data->handed;
    if (waiting)
        object_bytes(object, (Text){data->bytes.bytes + data->handed, waiting});
    data->handed += waiting;
    return object;
}

// All the data in the writer's form, for object_append. The text lasts until the data next changes.
static inline Text data_written(Data *data) {
    return buffer_contents(data_object(data).out);
}

static inline void data_byte(Data *data, unsigned byte) {
    buffer_char(&data->bytes, (char)byte);
}

// Little-endian.
void data_bytes(Data *data, uint64_t number, unsigned size);
// These two are LEB128.
void data_unsigned(Data *data, uint64_t number);
void data_signed(Data *data, int64_t number);

static inline void data_value(Data *data, unsigned size, ObjectValue value) {
    object_values(data_object(data), size, &value, 1);
    data->value_size += size == UNSIGNED_LEB128 ? 0 : size;
}

// Writes the offset of one of the module's labels from the start of its section.
static inline void data_offset(Data *data, LabelTag tag, uint32_t number) {
    data_value(data, 4, section_offset_value(data->format, module_label(tag, number)));
}

void data_append(Data *data, const Data *more);
// Moves all the data to the object, which leaves the data empty.
void data_flush(Data *data, Object object);

// ---- Sections, and the pieces of them that begin with their length ----

static inline Section dwarf_section(const char *name) {
    return (Section){SECTION_UNLOADED, .name = text_from(name)};
}

// The parts of DWARF that begin with their own length. Each needs a pair of labels in each unit.
typedef enum Measured {
    MEASURED_RANGE_LISTS, // all units share this and the next, so they use unit 0's labels
    MEASURED_LOCATION_LISTS,
    MEASURED_UNIT,
    MEASURED_ADDRESS_TABLE,
    MEASURED_LINE_TABLE,
    MEASURED_COUNT
} Measured;

// Writes the length, in four bytes, of what lies between the two calls.
void data_begin_measured(Data *data, Measured what, uint32_t unit);
void data_end_measured(Data *data, Measured what, uint32_t unit);

// ---- Expressions ----

// Each of these appends operations to a DWARF expression, in their shortest simple form.
void data_push_number(Data *data, int64_t number, unsigned address_size);
void data_push_symbol(Data *data, const Symbol *symbol, int64_t offset, unsigned address_size);
void data_add_offset(Data *data, int64_t offset);
// Ends a piece of a composite location, which is this many bits long.
void data_piece(Data *data, uint64_t bits);
// Copies a DIExpression's operations. Returns false at one that is LLVM's own or is not supported.
bool data_copy_operations(Data *data, DebugExpression expression);

// ---- Attributes ----

// Some of an entry's attributes. DWARF keeps the two halves apart: the specifications go in an
// abbreviation, which many entries share, and only the values go in the entry.
typedef struct Attributes {
    Buffer specs; // for each attribute, its name and its form, each a uint16_t
    Data values;
} Attributes;

static inline Attributes attributes_start(const ObjectFormat *format, Arena *arena) {
    return (Attributes){{.arena = arena}, data_start(format, arena)};
}

// Adds an attribute, and returns the data to which the caller must write its value.
Data *attribute_begin(Attributes *attributes, DwarfAttribute name, DwarfForm form);
void attribute_number(Attributes *attributes, DwarfAttribute name, uint64_t number);
void attribute_unless_zero(Attributes *attributes, DwarfAttribute name, uint64_t number);
// A flag that is not set is left out.
void attribute_flag(Attributes *attributes, DwarfAttribute name, bool is_set);
void attribute_block(Attributes *attributes, DwarfAttribute name, const Data *block);
void attribute_expression(Attributes *attributes, DwarfAttribute name, const Data *expression);

#endif
