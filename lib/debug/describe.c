// Translating each kind of metadata node into the attributes and the children of its entry.
#include "debug/tree.h"

// How deeply parts may nest within an entry, as when a struct holds a variant part, which holds
// members. The limit ends the descent through metadata that contains itself.
enum { DEEPEST_NESTING = 3 };

// The entry being described, and its node.
typedef struct Subject {
    Tree *tree;
    const DebugInfo *info;
    Attributes *attributes;
    EntryId id;
    uint32_t unit;
    DebugId node;
    uint64_t flags; // the node's DIFlags
} Subject;

static uint64_t number_of(const Subject *subject, FieldName name) {
    return debug_number(subject->info, subject->node, name);
}

static DebugId node_of(const Subject *subject, FieldName name) {
    return debug_node(subject->info, subject->node, name);
}

// ---- Attributes ----

// A short string goes in the entry itself. That saves a relocation, and in the linked program it
// takes about as much room as a reference would.
static void add_text(const Subject *subject, DwarfAttribute name, Text text) {
    enum { LONGEST_IN_ENTRY = 7 };
    if (!text.length)
        return;
    if (text.length > LONGEST_IN_ENTRY) {
        data_offset(attribute_begin(subject->attributes, name, DW_FORM_strp), TAG_STRING,
                    table_add(&subject->tree->strings, text));
        return;
    }
    Data *out = attribute_begin(subject->attributes, name, DW_FORM_string);
    buffer_text(&out->bytes, text);
    data_byte(out, 0);
}

static void add_string(const Subject *subject, DwarfAttribute name, FieldName field) {
    add_text(subject, name, debug_string(subject->info, subject->node, field));
}

static void add_flag(const Subject *subject, DwarfAttribute name, uint64_t flag) {
    attribute_flag(subject->attributes, name, subject->flags & flag);
}

// Adds a reference to another entry, if there is one. Within a unit it is an offset from the unit's
// start, and otherwise from the start of the section.
static void refer_to_entry(const Subject *subject, DwarfAttribute name, EntryId id) {
    if (!id)
        return;
    Entry *entry = entry_at(subject->tree, id);
    bool is_near = entry->unit == subject->unit;
    Label label = module_label(TAG_ENTRY, id);
    ObjectValue offset = is_near ? distance_value(module_label(TAG_UNIT, subject->unit), label)
                                 : section_offset_value(subject->tree->module->format, label);
    entry->is_referred_to = true;
    data_value(
        attribute_begin(subject->attributes, name, is_near ? DW_FORM_ref4 : DW_FORM_ref_addr), 4,
        offset);
}

static void refer_to_node(const Subject *subject, DwarfAttribute name, DebugId node) {
    refer_to_entry(subject, name, need_entry(subject->tree, node, subject->unit));
}

static void add_reference(const Subject *subject, DwarfAttribute name, FieldName field) {
    refer_to_node(subject, name, node_of(subject, field));
}

static void add_declaring_line(const Subject *subject) {
    uint32_t file = file_number(subject->tree->module, subject->node);
    uint64_t line = number_of(subject, FIELD_LINE);
    if (file && line) {
        attribute_number(subject->attributes, DW_AT_decl_file,
                         file_in_unit(subject->tree, subject->unit, file));
        attribute_number(subject->attributes, DW_AT_decl_line, line);
    }
}

static void add_access(const Subject *subject) {
    enum { DW_ACCESS_public = 1, DW_ACCESS_protected, DW_ACCESS_private };
    enum { ACCESS_FLAGS = DIFlagPublic | DIFlagProtected | DIFlagPrivate };
    static const uint8_t accesses[] = {[DIFlagPublic] = DW_ACCESS_public,
                                       [DIFlagProtected] = DW_ACCESS_protected,
                                       [DIFlagPrivate] = DW_ACCESS_private};
    attribute_unless_zero(subject->attributes, DW_AT_accessibility,
                          accesses[subject->flags & ACCESS_FLAGS]);
}

static void add_alignment(const Subject *subject) {
    attribute_unless_zero(subject->attributes, DW_AT_alignment,
                          number_of(subject, FIELD_ALIGN) / 8);
}

static Data *begin_expression(const Subject *subject) {
    data_clear(&subject->tree->expression);
    return &subject->tree->expression;
}

// ---- Constants ----

static bool is_signed_type(const DebugInfo *info, DebugId type) {
    type = debug_plain_type(info, type);
    if (debug_number(info, type, FIELD_TAG) == DW_TAG_enumeration_type) {
        type = debug_plain_type(info, debug_node(info, type, FIELD_BASE_TYPE));
        if (!type)
            return true;
    }
    uint64_t encoding = debug_number(info, type, FIELD_ENCODING);
    return encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
}

// Adds the field's number, if it holds one. A float, or an integer that needs more than 64 bits, is
// written as a block of bytes.
static void add_integer(const Subject *subject, DwarfAttribute name, const DebugField *field,
                        bool is_signed) {
    uint64_t words[2];
    if (!field_integer(field, words))
        return;
    const Type *type = field->kind == HOLDS_CONSTANT ? field->constant->type : NULL;
    if (type && !is_signed) {
        words[0] &= low_mask(type->bits);
        words[1] &= type->bits > 64 ? low_mask(type->bits - 64) : 0;
    }
    bool is_float = type && type_is_floating(type);
    if (is_float || words[1] != (is_signed ? (uint64_t)((int64_t)words[0] >> 63) : 0)) {
        unsigned size = is_float ? (unsigned)type->size : sizeof words;
        Data *out = attribute_begin(subject->attributes, name, DW_FORM_block1);
        data_byte(out, size);
        data_bytes(out, words[0], MIN(size, 8));
        data_bytes(out, words[1], size - MIN(size, 8));
    } else if (is_signed) {
        data_signed(attribute_begin(subject->attributes, name, DW_FORM_sdata), (int64_t)words[0]);
    } else {
        attribute_number(subject->attributes, name, words[0]);
    }
}

// Adds a property that may be known only at run time, such as an array's bound. The field holds a
// number, or a variable that has the number, or an expression that computes it.
static void add_dynamic(const Subject *subject, DwarfAttribute name, FieldName field) {
    const DebugNode *node = &subject->info->nodes.items[node_of(subject, field)];
    add_integer(subject, name, debug_field(subject->info, subject->node, field), true);
    if (node->kind != DEBUG_EXPRESSION)
        add_reference(subject, name, field);
    else if (data_copy_operations(begin_expression(subject), node_expression(node)))
        attribute_expression(subject->attributes, name, &subject->tree->expression);
}

// ---- Children ----

// Makes a child for a node that is only a part of its parent, such as a member or an enumerator.
// Nothing else refers to such a node, so each parent gets its own entry for it.
static EntryId add_part(const Subject *subject, EntryId parent, DebugId node) {
    Tree *tree = subject->tree;
    unsigned tag = tag_of_node(subject->info, node), nesting = entry_at(tree, subject->id)->nesting;
    if (!tag || nesting == DEEPEST_NESTING)
        return 0;
    EntryId id = add_entry(tree, parent, tag, ENTRY_FOR_NODE, node);
    entry_at(tree, id)->nesting = (uint8_t)(nesting + 1);
    return id;
}

static void add_template_parameters(const Subject *subject, FieldName field) {
    DebugList list = debug_list(subject->info, subject->node, field);
    for (uint32_t i = 0; i < list.count; i++) {
        DebugKind kind = debug_kind(subject->info, field_node(&list.items[i]));
        if (kind == DEBUG_TYPE_PARAMETER || kind == DEBUG_VALUE_PARAMETER)
            add_part(subject, subject->id, field_node(&list.items[i]));
    }
}

// Adds one of a composite type's elements. Those that can be referred to from elsewhere, such as
// methods and static members, get their usual shared entries.
static void add_element(const Subject *subject, DebugId element) {
    Tree *tree = subject->tree;
    switch (tag_of_node(subject->info, element)) {
    case DW_TAG_member:
        if (debug_number(subject->info, element, FIELD_FLAGS) & DIFlagStaticMember)
            need_entry(tree, element, subject->unit);
        else if (entry_at(tree, subject->id)->tag == DW_TAG_variant_part)
            add_part(subject, add_entry(tree, subject->id, DW_TAG_variant, ENTRY_VARIANT, element),
                     element);
        else
            add_part(subject, subject->id, element);
        break;
    case DW_TAG_inheritance:
    case DW_TAG_friend:
    case DW_TAG_enumerator:
    case DW_TAG_subrange_type:
    case DW_TAG_generic_subrange:
    case DW_TAG_variant_part: add_part(subject, subject->id, element); break;
    default: need_entry(tree, element, subject->unit);
    }
}

// Adds the result type, which is the first of the signature's types, and perhaps a child for each
// parameter. A null among the parameters stands for "...". DW_CC_nocall tells a debugger that the
// optimiser has changed the signature, so that it neither calls the function nor reads its result.
static void add_signature(const Subject *subject, DebugId signature, bool lists_parameters) {
    DebugList types = debug_list(subject->info, signature, FIELD_TYPES);
    for (uint32_t i = 0; i < types.count; i++) {
        DebugId type = field_node(&types.items[i]);
        if (i == 0)
            refer_to_node(subject, DW_AT_type, type);
        else if (!type || lists_parameters)
            add_entry(subject->tree, subject->id,
                      type ? DW_TAG_formal_parameter : DW_TAG_unspecified_parameters,
                      ENTRY_PARAMETER, type);
    }
    uint64_t convention = debug_number(subject->info, signature, FIELD_CONVENTION);
    if (convention == DW_CC_program || convention == DW_CC_nocall)
        attribute_number(subject->attributes, DW_AT_calling_convention, convention);
    add_flag(subject, DW_AT_prototyped, DIFlagPrototyped);
    add_flag(subject, DW_AT_reference, DIFlagLValueReference);
    add_flag(subject, DW_AT_rvalue_reference, DIFlagRValueReference);
}

// ---- Types ----

static void describe_basic_type(const Subject *subject) {
    enum { DW_END_big = 1 };
    attribute_unless_zero(subject->attributes, DW_AT_encoding, number_of(subject, FIELD_ENCODING));
    if (entry_at(subject->tree, subject->id)->tag != DW_TAG_unspecified_type)
        attribute_number(subject->attributes, DW_AT_byte_size,
                         divide_rounding_up(number_of(subject, FIELD_SIZE), 8));
    if (subject->flags & DIFlagBigEndian)
        attribute_number(subject->attributes, DW_AT_endianity, DW_END_big);
}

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

static void describe_member(const Subject *subject) {
    uint64_t offset = number_of(subject, FIELD_OFFSET);
    if (subject->flags & DIFlagStaticMember) {
        attribute_flag(subject->attributes, DW_AT_external, true);
        attribute_flag(subject->attributes, DW_AT_declaration, true);
        add_integer(subject, DW_AT_const_value,
                    debug_field(subject->info, subject->node, FIELD_EXTRA_DATA),
                    is_signed_type(subject->info, node_of(subject, FIELD_BASE_TYPE)));
    } else if (subject->flags & DIFlagVirtual) {
        place_virtual_base(subject, offset);
    } else if (subject->flags & DIFlagBitField) {
        attribute_number(subject->attributes, DW_AT_bit_size, number_of(subject, FIELD_SIZE));
        attribute_number(subject->attributes, DW_AT_data_bit_offset, offset);
    } else {
        attribute_number(subject->attributes, DW_AT_data_member_location, offset / 8);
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
        attribute_number(subject->attributes, DW_AT_byte_size, number_of(subject, FIELD_SIZE) / 8);
}

// A structure, class, union, enumeration, array or variant part: its own attributes, and then an
// entry for each of its elements.
static void describe_composite_type(const Subject *subject) {
    enum { DW_CC_pass_by_reference = 4, DW_CC_pass_by_value = 5 };
    Attributes *attributes = subject->attributes;
    unsigned tag = entry_at(subject->tree, subject->id)->tag;
    uint64_t size = number_of(subject, FIELD_SIZE) / 8;
    add_reference(subject, DW_AT_type, FIELD_BASE_TYPE);
    if (tag == DW_TAG_variant_part)
        refer_to_entry(subject, DW_AT_discr,
                       add_part(subject, subject->id, node_of(subject, FIELD_DISCRIMINATOR)));
    else if (tag == DW_TAG_array_type ? subject->flags & DIFlagVector
                                      : size || !(subject->flags & DIFlagFwdDecl))
        attribute_number(attributes, DW_AT_byte_size, size);
    add_flag(subject, DW_AT_declaration, DIFlagFwdDecl);
    add_flag(subject, DW_AT_GNU_vector, DIFlagVector);
    add_flag(subject, DW_AT_enum_class, DIFlagEnumClass);
    add_flag(subject, DW_AT_export_symbols, DIFlagExportSymbols);
    if (subject->flags & (DIFlagTypePassByValue | DIFlagTypePassByReference))
        attribute_number(attributes, DW_AT_calling_convention,
                         subject->flags & DIFlagTypePassByValue ? DW_CC_pass_by_value
                                                                : DW_CC_pass_by_reference);
    add_reference(subject, DW_AT_containing_type, FIELD_VTABLE_HOLDER);
    add_dynamic(subject, DW_AT_data_location, FIELD_DATA_LOCATION);
    add_dynamic(subject, DW_AT_allocated, FIELD_ALLOCATED);
    add_dynamic(subject, DW_AT_associated, FIELD_ASSOCIATED);
    add_dynamic(subject, DW_AT_rank, FIELD_RANK);
    add_access(subject);
    add_alignment(subject);
    add_template_parameters(subject, FIELD_TEMPLATE_PARAMETERS);
    DebugList elements = debug_list(subject->info, subject->node, FIELD_ELEMENTS);
    for (uint32_t i = 0; i < elements.count; i++)
        add_element(subject, field_node(&elements.items[i]));
}

// A Fortran string. Its length is in a variable, or at an address that an expression gives, or
// fixed.
static void describe_string_type(const Subject *subject) {
    if (node_of(subject, FIELD_STRING_LENGTH))
        add_dynamic(subject, DW_AT_string_length, FIELD_STRING_LENGTH);
    else if (node_of(subject, FIELD_STRING_LENGTH_EXPRESSION))
        add_dynamic(subject, DW_AT_string_length, FIELD_STRING_LENGTH_EXPRESSION);
    else
        attribute_number(subject->attributes, DW_AT_byte_size, number_of(subject, FIELD_SIZE) / 8);
    add_dynamic(subject, DW_AT_data_location, FIELD_STRING_LOCATION);
    attribute_unless_zero(subject->attributes, DW_AT_encoding, number_of(subject, FIELD_ENCODING));
}

// A count of -1 means that it is not known.
static void describe_subrange(const Subject *subject) {
    add_dynamic(subject, DW_AT_lower_bound, FIELD_LOWER_BOUND);
    if (number_of(subject, FIELD_COUNT) != UINT64_MAX)
        add_dynamic(subject, DW_AT_count, FIELD_COUNT);
    add_dynamic(subject, DW_AT_upper_bound, FIELD_UPPER_BOUND);
    add_dynamic(subject, DW_AT_byte_stride, FIELD_STRIDE);
}

// Gives the value of the discriminant that selects this variant. The default variant has none.
static void describe_variant(const Subject *subject) {
    const Tree *tree = subject->tree;
    DebugId part = entry_at(tree, entry_at(tree, subject->id)->parent)->subject;
    DebugId discriminant = debug_node(subject->info, part, FIELD_DISCRIMINATOR);
    add_integer(
        subject, DW_AT_discr_value, debug_field(subject->info, subject->node, FIELD_EXTRA_DATA),
        is_signed_type(subject->info, debug_node(subject->info, discriminant, FIELD_BASE_TYPE)));
}

static void describe_template_parameter(const Subject *subject) {
    const DebugField *value = debug_field(subject->info, subject->node, FIELD_VALUE);
    add_reference(subject, DW_AT_type, FIELD_TYPE);
    attribute_flag(subject->attributes, DW_AT_default_value,
                   subject->tree->module->version >= 5 && number_of(subject, FIELD_IS_DEFAULT));
    add_integer(subject, DW_AT_const_value, value,
                is_signed_type(subject->info, node_of(subject, FIELD_TYPE)));
    add_string(subject, DW_AT_GNU_template_name, FIELD_VALUE);
    add_template_parameters(subject, FIELD_VALUE); // of a pack
    if (value->kind == HOLDS_CONSTANT && value->constant->kind == CONSTANT_GLOBAL &&
        global_is_emitted(value->constant->global) && value->constant->global->tls == TLS_NONE) {
        Data *out = begin_expression(subject);
        data_push_symbol(out, &value->constant->global->symbol, value->constant->offset,
                         subject->tree->module->address_size);
        data_byte(out, DW_OP_stack_value);
        attribute_expression(subject->attributes, DW_AT_location, out);
    }
}

// ---- Functions and variables ----

// Makes entries for the imports, types and the like that a function keeps. Its variables and labels
// are left out, since they get their entries from the code, and only where their scopes have any.
static void add_retained_nodes(const Subject *subject) {
    DebugList retained = debug_list(subject->info, subject->node, FIELD_RETAINED_NODES);
    for (uint32_t i = 0; i < retained.count; i++) {
        DebugId node = field_node(&retained.items[i]);
        DebugKind kind = debug_kind(subject->info, node);
        if (kind != DEBUG_LOCAL_VARIABLE && kind != DEBUG_LABEL)
            need_entry(subject->tree, node, subject->unit);
    }
}

// A definition that has a separate declaration, as a method does, refers to that for its flags.
static void describe_subprogram(const Subject *subject) {
    Attributes *attributes = subject->attributes;
    uint64_t flags = number_of(subject, FIELD_SUBPROGRAM_FLAGS);
    bool is_definition = (flags & DISPFlagDefinition) || node_of(subject, FIELD_UNIT);
    add_string(subject, DW_AT_linkage_name, FIELD_LINKAGE_NAME);
    attribute_unless_zero(attributes, DW_AT_inline, subject->tree->is_abstract[subject->node]);
    add_template_parameters(subject, FIELD_TEMPLATE_PARAMETERS);
    add_retained_nodes(subject);
    add_signature(subject, node_of(subject, FIELD_TYPE), !is_definition);
    if (node_of(subject, FIELD_DECLARATION)) {
        add_reference(subject, DW_AT_specification, FIELD_DECLARATION);
        return;
    }
    attribute_flag(attributes, DW_AT_declaration, !is_definition);
    attribute_flag(attributes, DW_AT_external, !(flags & DISPFlagLocalToUnit));
    attribute_flag(attributes, DW_AT_main_subprogram, flags & DISPFlagMainSubprogram);
    attribute_flag(attributes, DW_AT_deleted, flags & DISPFlagDeleted);
    add_flag(subject, DW_AT_artificial, DIFlagArtificial);
    add_flag(subject, DW_AT_explicit, DIFlagExplicit);
    add_flag(subject, DW_AT_noreturn, DIFlagNoReturn);
    add_access(subject);
    uint64_t virtuality = flags & (DISPFlagVirtual | DISPFlagPureVirtual);
    if (!virtuality)
        return;
    attribute_number(attributes, DW_AT_virtuality, virtuality);
    const uint64_t index[] = {DW_OP_constu, number_of(subject, FIELD_VIRTUAL_INDEX)};
    data_copy_operations(begin_expression(subject), (DebugExpression){index, COUNT_OF(index)});
    attribute_expression(attributes, DW_AT_vtable_elem_location, &subject->tree->expression);
    add_reference(subject, DW_AT_containing_type, FIELD_CONTAINING_TYPE);
}

static void describe_variable(const Subject *subject) {
    add_reference(subject, DW_AT_type, FIELD_TYPE);
    add_alignment(subject);
    add_flag(subject, DW_AT_artificial, DIFlagArtificial);
    if (debug_kind(subject->info, subject->node) == DEBUG_LOCAL_VARIABLE)
        return;
    const DebugField *is_definition =
        debug_field(subject->info, subject->node, FIELD_IS_DEFINITION);
    add_string(subject, DW_AT_linkage_name, FIELD_LINKAGE_NAME);
    add_reference(subject, DW_AT_specification, FIELD_DECLARATION);
    attribute_flag(subject->attributes, DW_AT_external, !number_of(subject, FIELD_IS_LOCAL));
    attribute_flag(subject->attributes, DW_AT_declaration,
                   is_definition->name && !number_of(subject, FIELD_IS_DEFINITION));
    add_template_parameters(subject, FIELD_TEMPLATE_PARAMETERS);
}

static void add_section_offset(const Subject *subject, DwarfAttribute name, LabelTag tag) {
    data_offset(attribute_begin(subject->attributes, name, DW_FORM_sec_offset), tag, subject->unit);
}

static void describe_unit(const Subject *subject) {
    DebugId file = node_of(subject, FIELD_FILE);
    add_string(subject, DW_AT_producer, FIELD_PRODUCER);
    attribute_unless_zero(subject->attributes, DW_AT_language, number_of(subject, FIELD_LANGUAGE));
    add_text(subject, DW_AT_name, debug_string(subject->info, file, FIELD_FILENAME));
    add_text(subject, DW_AT_comp_dir, debug_string(subject->info, file, FIELD_DIRECTORY));
    add_section_offset(subject, DW_AT_stmt_list, TAG_LINES);
    if (subject->tree->units[subject->unit].functions.count == 0)
        return;
    data_bytes(attribute_begin(subject->attributes, DW_AT_low_pc, DW_FORM_addr), 0,
               subject->tree->module->address_size);
    add_section_offset(subject, DW_AT_ranges, TAG_UNIT_RANGES);
}

// ---- Any entry ----

// Gives the entry the attributes of its metadata node: the name and the line, and then those of the
// node's kind.
static void describe_node(const Subject *subject) {
    DebugKind kind = debug_kind(subject->info, subject->node);
    if (kind == DEBUG_BLOCK)
        return;
    add_string(subject, DW_AT_name, FIELD_NAME);
    add_declaring_line(subject);
    switch (kind) {
    case DEBUG_UNIT: describe_unit(subject); break;
    case DEBUG_SUBPROGRAM: describe_subprogram(subject); break;
    case DEBUG_LOCAL_VARIABLE:
    case DEBUG_GLOBAL_VARIABLE: describe_variable(subject); break;
    case DEBUG_DERIVED_TYPE: describe_derived_type(subject); break;
    case DEBUG_COMPOSITE_TYPE: describe_composite_type(subject); break;
    case DEBUG_SUBROUTINE_TYPE: add_signature(subject, subject->node, true); break;
    case DEBUG_STRING_TYPE: describe_string_type(subject); break;
    case DEBUG_SUBRANGE:
    case DEBUG_GENERIC_SUBRANGE: describe_subrange(subject); break;
    case DEBUG_TYPE_PARAMETER:
    case DEBUG_VALUE_PARAMETER: describe_template_parameter(subject); break;
    case DEBUG_IMPORT: add_reference(subject, DW_AT_import, FIELD_ENTITY); break;
    case DEBUG_NAMESPACE:
        attribute_flag(subject->attributes, DW_AT_export_symbols,
                       number_of(subject, FIELD_EXPORTS_SYMBOLS));
        break;
    case DEBUG_ENUMERATOR:
        add_integer(subject, DW_AT_const_value,
                    debug_field(subject->info, subject->node, FIELD_VALUE),
                    !number_of(subject, FIELD_IS_UNSIGNED));
        break;
    case DEBUG_BASIC_TYPE: describe_basic_type(subject); break;
    default: break;
    }
}

static void describe_callee(const Subject *subject, uint32_t symbol) {
    const Global *global = subject->tree->callees.items[symbol].global;
    add_text(subject, DW_AT_name,
             global ? global_object_name(global) : subject->tree->symbols.keys.items[symbol]);
    attribute_flag(subject->attributes, DW_AT_external, true);
    attribute_flag(subject->attributes, DW_AT_declaration, true);
}

void describe_entry(Tree *tree, EntryId id) {
    Entry entry = *entry_at(tree, id);
    Subject subject = {tree, tree->info, &tree->attributes, id, entry.unit, entry.subject, 0};
    if (entry.role == ENTRY_FOR_NODE || entry.role == ENTRY_PARAMETER)
        subject.flags = number_of(&subject, FIELD_FLAGS);
    switch ((EntryRole)entry.role) {
    case ENTRY_FOR_NODE: describe_node(&subject); break;
    case ENTRY_INSTANCE:
        refer_to_node(&subject, DW_AT_abstract_origin, entry.subject);
        if (entry.call_file)
            attribute_number(subject.attributes, DW_AT_call_file,
                             file_in_unit(tree, entry.unit, entry.call_file));
        break;
    case ENTRY_VARIANT: describe_variant(&subject); break;
    case ENTRY_CALLEE: describe_callee(&subject, entry.subject); break;
    case ENTRY_PARAMETER:
        refer_to_node(&subject, DW_AT_type, entry.subject);
        add_flag(&subject, DW_AT_artificial, DIFlagArtificial);
        break;
    case ENTRY_CALL:
        if (entry.subject)
            refer_to_entry(&subject,
                           tree->module->version >= 5 ? DW_AT_call_origin : DW_AT_abstract_origin,
                           need_callee(tree, entry.subject - 1, entry.unit));
        break;
    }
}
