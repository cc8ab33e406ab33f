// Translating types, and their members, bounds and variants, into the attributes and the children
// of entries.
#include "debug/subject.h"

// Whether a size or an offset is known only at run time. DWARF then takes it in bits.
static bool is_dynamic(const Subject *subject, FieldName field) {
    return node_of(subject, field) != 0;
}

static void add_bits(const Subject *subject, DwarfAttribute name, FieldName field) {
    if (is_dynamic(subject, field))
        add_dynamic(subject, name, field);
    else
        attribute_number(subject->attributes, name, number_of(subject, field));
}

static void add_size(const Subject *subject) {
    if (is_dynamic(subject, FIELD_SIZE))
        add_dynamic(subject, DW_AT_bit_size, FIELD_SIZE);
    else
        attribute_number(subject->attributes, DW_AT_byte_size,
                         divide_rounding_up(number_of(subject, FIELD_SIZE), 8));
}

static bool has_size(const Subject *subject) {
    return is_dynamic(subject, FIELD_SIZE) || number_of(subject, FIELD_SIZE);
}

// The constant that a member carries. It may be wrapped in a tuple.
static const DebugField *extra_constant(const Subject *subject) {
    DebugList wrapped = debug_list(subject->info, subject->node, FIELD_EXTRA_DATA);
    return wrapped.count == 1 ? wrapped.items
                              : debug_field(subject->info, subject->node, FIELD_EXTRA_DATA);
}

// ---- Scalars ----

static void describe_basic_type(const Subject *subject) {
    enum { DW_END_big = 1 };
    attribute_unless_zero(subject->attributes, DW_AT_encoding, number_of(subject, FIELD_ENCODING));
    if (entry_at(subject->tree, subject->id)->tag != DW_TAG_unspecified_type)
        add_size(subject);
    if (!is_dynamic(subject, FIELD_SIZE))
        attribute_unless_zero(subject->attributes, DW_AT_bit_size,
                              number_of(subject, FIELD_DATA_SIZE));
    if (subject->flags & DIFlagBigEndian)
        attribute_number(subject->attributes, DW_AT_endianity, DW_END_big);
}

// The stored integer is multiplied by a power of 2 or of 10, or by a fraction. A fraction has an
// entry of its own.
static void describe_fixed_point_type(const Subject *subject) {
    describe_basic_type(subject);
    uint64_t kind = number_of(subject, FIELD_KIND);
    if (kind == Rational) {
        refer_to_entry(subject, DW_AT_small,
                       add_entry(subject->tree, entry_of_unit(subject->unit), DW_TAG_constant,
                                 ENTRY_SCALE, subject->node));
        return;
    }
    DwarfAttribute name = kind == Binary ? DW_AT_binary_scale : DW_AT_decimal_scale;
    data_signed(attribute_begin(subject->attributes, name, DW_FORM_sdata),
                (int64_t)number_of(subject, FIELD_FACTOR));
}

static void add_number(const Subject *subject, DwarfAttribute name, FieldName field,
                       bool is_signed) {
    add_integer(subject, name, debug_field(subject->info, subject->node, field), is_signed);
}

void describe_scale(const Subject *subject) {
    add_number(subject, DW_AT_GNU_numerator, FIELD_NUMERATOR, false);
    add_number(subject, DW_AT_GNU_denominator, FIELD_DENOMINATOR, false);
}

// A dimension of an array. A count of -1 means that it is not known.
static void describe_subrange(const Subject *subject) {
    add_dynamic(subject, DW_AT_lower_bound, FIELD_LOWER_BOUND);
    if (number_of(subject, FIELD_COUNT) != UINT64_MAX)
        add_dynamic(subject, DW_AT_count, FIELD_COUNT);
    add_dynamic(subject, DW_AT_upper_bound, FIELD_UPPER_BOUND);
    add_dynamic(subject, DW_AT_byte_stride, FIELD_STRIDE);
}

// A range of another type's values, as Ada and Pascal have. The bias is added to what is stored.
static void describe_subrange_type(const Subject *subject) {
    add_reference(subject, DW_AT_type, FIELD_BASE_TYPE);
    if (has_size(subject))
        add_size(subject);
    add_alignment(subject);
    add_dynamic(subject, DW_AT_lower_bound, FIELD_LOWER_BOUND);
    add_dynamic(subject, DW_AT_upper_bound, FIELD_UPPER_BOUND);
    add_dynamic(subject, DW_AT_bit_stride, FIELD_STRIDE);
    add_dynamic(subject, DW_AT_GNU_bias, FIELD_BIAS);
}

// A Fortran string. Its length is in a variable, or at an address that an expression gives, or
// fixed.
static void describe_string_type(const Subject *subject) {
    if (node_of(subject, FIELD_STRING_LENGTH))
        add_dynamic(subject, DW_AT_string_length, FIELD_STRING_LENGTH);
    else if (node_of(subject, FIELD_STRING_LENGTH_EXPRESSION))
        add_dynamic(subject, DW_AT_string_length, FIELD_STRING_LENGTH_EXPRESSION);
    else
        add_size(subject);
    add_dynamic(subject, DW_AT_data_location, FIELD_STRING_LOCATION);
    attribute_unless_zero(subject->attributes, DW_AT_encoding, number_of(subject, FIELD_ENCODING));
}

// ---- Members and other derived types ----

// The offset of a virtual base class is stored in the object's vtable, `distance` bytes before the
// address that the object points to. The expression loads it and adds it to the object's address.
static void place_virtual_base(const Subject *subject, uint64_t distance) {
    const uint64_t words[] = {DW_OP_dup,   DW_OP_deref, DW_OP_constu, distance,
                              DW_OP_minus, DW_OP_deref, DW_OP_plus};
    data_copy_operations(begin_expression(subject), (DebugExpression){words, COUNT_OF(words)});
    attribute_expression(subject->attributes, DW_AT_data_member_location,
                         &subject->tree->expression);
    attribute_number(subject->attributes, DW_AT_virtuality, 1);
}

static void place_member(const Subject *subject) {
    bool is_bit_field = subject->flags & DIFlagBitField;
    if (is_bit_field || is_dynamic(subject, FIELD_SIZE))
        add_bits(subject, DW_AT_bit_size, FIELD_SIZE);
    if (is_bit_field || is_dynamic(subject, FIELD_OFFSET))
        add_bits(subject, DW_AT_data_bit_offset, FIELD_OFFSET);
    else
        attribute_number(subject->attributes, DW_AT_data_member_location,
                         number_of(subject, FIELD_OFFSET) / 8);
}

static void describe_member(const Subject *subject) {
    if (subject->flags & DIFlagStaticMember) {
        attribute_flag(subject->attributes, DW_AT_external, true);
        attribute_flag(subject->attributes, DW_AT_declaration, true);
        add_integer(subject, DW_AT_const_value, extra_constant(subject),
                    is_signed_type(subject->info, node_of(subject, FIELD_BASE_TYPE)));
    } else if (subject->flags & DIFlagVirtual) {
        place_virtual_base(subject, number_of(subject, FIELD_OFFSET));
    } else {
        place_member(subject);
    }
    add_flag(subject, DW_AT_artificial, DIFlagArtificial);
}

static void describe_derived_type(const Subject *subject) {
    unsigned tag = entry_at(subject->tree, subject->id)->tag;
    add_reference(subject, tag == DW_TAG_friend ? DW_AT_friend : DW_AT_type, FIELD_BASE_TYPE);
    add_access(subject);
    add_alignment(subject);
    if (tag == DW_TAG_member || tag == DW_TAG_inheritance || tag == DW_TAG_variable)
        describe_member(subject);
    else if (tag == DW_TAG_ptr_to_member_type)
        add_reference(subject, DW_AT_containing_type, FIELD_EXTRA_DATA);
    else if (tag == DW_TAG_template_alias)
        add_template_parameters(subject, FIELD_EXTRA_DATA);
    else if (tag == DW_TAG_set_type)
        add_size(subject);
}

// ---- Variants ----

// The discriminant may be a member of the record, as in Ada. If not, the variant part holds it.
static void add_discriminant(const Subject *subject) {
    DebugId member = node_of(subject, FIELD_DISCRIMINATOR);
    EntryId own = subject->tree->entries_of[member];
    refer_to_entry(subject, DW_AT_discr, own ? own : add_part(subject, subject->id, member));
}

static uint64_t array_element(const Constant *array, uint64_t index) {
    if (array->kind == CONSTANT_BYTES)
        return (uint8_t)array->bytes[index];
    const Constant *element = array->kind == CONSTANT_AGGREGATE ? array->elements[index] : array;
    return element->kind == CONSTANT_SCALAR ? constant_words(element)[0] : 0;
}

// The array holds the first and the last value of each range that selects the variant.
static void add_discriminant_ranges(const Subject *subject, const Constant *array, bool is_signed) {
    enum { DW_DSC_range = 1 };
    bool is_uniform = array->kind != CONSTANT_BYTES && array->kind != CONSTANT_AGGREGATE;
    uint64_t count = MIN(array->type->count & ~UINT64_C(1), is_uniform ? 2 : UINT64_MAX);
    Data *list = begin_expression(subject);
    for (uint64_t i = 0; i < count; i++) {
        if (i % 2 == 0)
            data_byte(list, DW_DSC_range);
        if (is_signed)
            data_signed(list, sign_extend(array_element(array, i), array->type->element->bits));
        else
            data_unsigned(list, array_element(array, i));
    }
    attribute_block(subject->attributes, DW_AT_discr_list, list);
}

static bool is_integer_array(const DebugField *field) {
    return field->kind == HOLDS_CONSTANT && field->constant->type->kind == TYPE_ARRAY &&
           field->constant->type->element->kind == TYPE_INTEGER;
}

// A variant holds one member, unless that member's type is a DW_TAG_variant, which lists several.
// Among those may be further variant parts, to any depth. Each of them gets only one entry, which
// ends the descent through metadata that contains itself.
static void add_variant_members(const Subject *subject) {
    Tree *tree = subject->tree;
    DebugId type = node_of(subject, FIELD_BASE_TYPE);
    if (tag_of_node(subject->info, type) != DW_TAG_variant) {
        add_part(subject, subject->id, subject->node);
        return;
    }
    DebugList members = debug_list(subject->info, type, FIELD_ELEMENTS);
    for (uint32_t i = 0; i < members.count; i++) {
        DebugId node = field_node(&members.items[i]);
        unsigned tag = tag_of_node(subject->info, node);
        if (tag == DW_TAG_member || (tag == DW_TAG_variant_part && !tree->entries_of[node]))
            tree->entries_of[node] = add_part(subject, subject->id, node);
    }
}

// Gives the values of the discriminant that select this variant. The default variant has none.
void describe_variant(const Subject *subject) {
    const Tree *tree = subject->tree;
    DebugId part = entry_at(tree, entry_at(tree, subject->id)->parent)->subject;
    DebugId discriminant = debug_node(subject->info, part, FIELD_DISCRIMINATOR);
    bool is_signed =
        is_signed_type(subject->info, debug_node(subject->info, discriminant, FIELD_BASE_TYPE));
    const DebugField *values = extra_constant(subject);
    if (is_integer_array(values))
        add_discriminant_ranges(subject, values->constant, is_signed);
    else
        add_integer(subject, DW_AT_discr_value, values, is_signed);
    add_variant_members(subject);
}

// ---- Composite types ----

// A bound or a variant part may refer to a member whose scope is this type, so that has its usual
// shared entry. A member with any other scope may be listed by several types.
static void add_member(const Subject *subject, DebugId member) {
    Tree *tree = subject->tree;
    bool is_static = debug_number(subject->info, member, FIELD_FLAGS) & DIFlagStaticMember;
    if (!is_static && entry_at(tree, subject->id)->tag == DW_TAG_variant_part)
        add_entry(tree, subject->id, DW_TAG_variant, ENTRY_VARIANT, member);
    else if (is_static || debug_node(subject->info, member, FIELD_SCOPE) == subject->node)
        need_entry(tree, member, subject->unit);
    else
        add_part(subject, subject->id, member);
}

// Elements that can be referred to from elsewhere, such as methods, get their usual shared entries.
static void add_element(const Subject *subject, DebugId element) {
    switch (tag_of_node(subject->info, element)) {
    case DW_TAG_member: add_member(subject, element); break;
    case DW_TAG_inheritance:
    case DW_TAG_friend:
    case DW_TAG_enumerator:
    case DW_TAG_subrange_type:
    case DW_TAG_generic_subrange:
    case DW_TAG_variant_part: add_part(subject, subject->id, element); break;
    default: need_entry(subject->tree, element, subject->unit);
    }
}

// A structure, class, union, enumeration, array or variant part: its own attributes, and then an
// entry for each of its elements.
static void describe_composite_type(const Subject *subject) {
    enum { DW_CC_pass_by_reference = 4, DW_CC_pass_by_value = 5 };
    unsigned tag = entry_at(subject->tree, subject->id)->tag;
    add_reference(subject, DW_AT_type, FIELD_BASE_TYPE);
    if (tag == DW_TAG_variant_part)
        add_discriminant(subject);
    else if (tag == DW_TAG_array_type ? subject->flags & DIFlagVector
                                      : has_size(subject) || !(subject->flags & DIFlagFwdDecl))
        add_size(subject);
    add_flag(subject, DW_AT_declaration, DIFlagFwdDecl);
    add_flag(subject, DW_AT_GNU_vector, DIFlagVector);
    add_flag(subject, DW_AT_enum_class, DIFlagEnumClass);
    add_flag(subject, DW_AT_export_symbols, DIFlagExportSymbols);
    if (subject->flags & (DIFlagTypePassByValue | DIFlagTypePassByReference))
        attribute_number(subject->attributes, DW_AT_calling_convention,
                         subject->flags & DIFlagTypePassByValue ? DW_CC_pass_by_value
                                                                : DW_CC_pass_by_reference);
    add_reference(subject, DW_AT_containing_type, FIELD_VTABLE_HOLDER);
    add_dynamic(subject, DW_AT_data_location, FIELD_DATA_LOCATION);
    add_dynamic(subject, DW_AT_allocated, FIELD_ALLOCATED);
    add_dynamic(subject, DW_AT_associated, FIELD_ASSOCIATED);
    add_dynamic(subject, DW_AT_rank, FIELD_RANK);
    add_dynamic(subject, DW_AT_bit_stride, FIELD_BIT_STRIDE);
    add_access(subject);
    add_alignment(subject);
    add_template_parameters(subject, FIELD_TEMPLATE_PARAMETERS);
    DebugList elements = debug_list(subject->info, subject->node, FIELD_ELEMENTS);
    for (uint32_t i = 0; i < elements.count; i++)
        add_element(subject, field_node(&elements.items[i]));
}

void describe_type(const Subject *subject) {
    switch (debug_kind(subject->info, subject->node)) {
    case DEBUG_BASIC_TYPE: describe_basic_type(subject); break;
    case DEBUG_FIXED_POINT_TYPE: describe_fixed_point_type(subject); break;
    case DEBUG_SUBRANGE_TYPE: describe_subrange_type(subject); break;
    case DEBUG_STRING_TYPE: describe_string_type(subject); break;
    case DEBUG_DERIVED_TYPE: describe_derived_type(subject); break;
    case DEBUG_COMPOSITE_TYPE: describe_composite_type(subject); break;
    case DEBUG_SUBROUTINE_TYPE: add_signature(subject, subject->node, true); break;
    case DEBUG_SUBRANGE:
    case DEBUG_GENERIC_SUBRANGE: describe_subrange(subject); break;
    case DEBUG_ENUMERATOR:
        add_number(subject, DW_AT_const_value, FIELD_VALUE, !number_of(subject, FIELD_IS_UNSIGNED));
        break;
    default: break;
    }
}
