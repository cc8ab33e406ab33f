// The attributes and children that entries of many kinds have.
#include "debug/subject.h"

// How deeply parts may nest within an entry, as when a struct holds a variant part, which holds
// its discriminant. The limit ends the descent through metadata that contains itself.
enum { DEEPEST_NESTING = 3 };

// ---- Attributes ----

// A short string goes in the entry itself. That saves a relocation, and in the linked program it
// takes about as much room as a reference would.
void add_text(const Subject *subject, DwarfAttribute name, Text text) {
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

void add_string(const Subject *subject, DwarfAttribute name, FieldName field) {
    add_text(subject, name, debug_string(subject->info, subject->node, field));
}

void add_flag(const Subject *subject, DwarfAttribute name, uint64_t flag) {
    attribute_flag(subject->attributes, name, subject->flags & flag);
}

// Adds a reference to another entry, if there is one. Within a unit it is an offset from the unit's
// start, and otherwise from the start of the section.
void refer_to_entry(const Subject *subject, DwarfAttribute name, EntryId id) {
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

void refer_to_node(const Subject *subject, DwarfAttribute name, DebugId node) {
    refer_to_entry(subject, name, need_entry(subject->tree, node, subject->unit));
}

void add_reference(const Subject *subject, DwarfAttribute name, FieldName field) {
    refer_to_node(subject, name, node_of(subject, field));
}

void add_access(const Subject *subject) {
    enum { DW_ACCESS_public = 1, DW_ACCESS_protected, DW_ACCESS_private };
    enum { ACCESS_FLAGS = DIFlagPublic | DIFlagProtected | DIFlagPrivate };
    static const uint8_t accesses[] = {[DIFlagPublic] = DW_ACCESS_public,
                                       [DIFlagProtected] = DW_ACCESS_protected,
                                       [DIFlagPrivate] = DW_ACCESS_private};
    attribute_unless_zero(subject->attributes, DW_AT_accessibility,
                          accesses[subject->flags & ACCESS_FLAGS]);
}

void add_alignment(const Subject *subject) {
    attribute_unless_zero(subject->attributes, DW_AT_alignment,
                          number_of(subject, FIELD_ALIGN) / 8);
}

Data *begin_expression(const Subject *subject) {
    data_clear(&subject->tree->expression);
    return &subject->tree->expression;
}

// ---- Constants ----

static bool narrows_its_base(const DebugInfo *info, DebugId type) {
    unsigned tag = tag_of_node(info, type);
    return tag == DW_TAG_enumeration_type || tag == DW_TAG_subrange_type;
}

bool is_signed_type(const DebugInfo *info, DebugId type) {
    enum { MOST_BASES = 64 }; // so that a cycle ends
    type = debug_plain_type(info, type);
    for (int step = 0; step < MOST_BASES && narrows_its_base(info, type); step++) {
        type = debug_plain_type(info, debug_node(info, type, FIELD_BASE_TYPE));
        if (!type)
            return true;
    }
    uint64_t encoding = debug_number(info, type, FIELD_ENCODING);
    return encoding == DW_ATE_signed || encoding == DW_ATE_signed_char ||
           encoding == DW_ATE_signed_fixed;
}

// A float, or an integer that needs more than 64 bits, is written as a block of bytes.
void add_integer(const Subject *subject, DwarfAttribute name, const DebugField *field,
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

void add_dynamic(const Subject *subject, DwarfAttribute name, FieldName field) {
    const DebugNode *node = &subject->info->nodes.items[node_of(subject, field)];
    add_integer(subject, name, debug_field(subject->info, subject->node, field), true);
    if (node->kind != DEBUG_EXPRESSION)
        add_reference(subject, name, field);
    else if (data_copy_operations(begin_expression(subject), node_expression(node)))
        attribute_expression(subject->attributes, name, &subject->tree->expression);
}

// ---- Children ----

EntryId add_part(const Subject *subject, EntryId parent, DebugId node) {
    Tree *tree = subject->tree;
    unsigned tag = tag_of_node(subject->info, node), nesting = entry_at(tree, subject->id)->nesting;
    if (!tag || nesting == DEEPEST_NESTING)
        return 0;
    EntryId id = add_entry(tree, parent, tag, ENTRY_FOR_NODE, node);
    entry_at(tree, id)->nesting = (uint8_t)(nesting + 1);
    return id;
}

void add_template_parameters(const Subject *subject, FieldName field) {
    DebugList list = debug_list(subject->info, subject->node, field);
    for (uint32_t i = 0; i < list.count; i++) {
        DebugKind kind = debug_kind(subject->info, field_node(&list.items[i]));
        if (kind == DEBUG_TYPE_PARAMETER || kind == DEBUG_VALUE_PARAMETER)
            add_part(subject, subject->id, field_node(&list.items[i]));
    }
}

// A null among the parameters stands for "...". DW_CC_nocall tells a debugger that the
// optimiser has changed the signature, so that it neither calls the function nor reads its result.
void add_signature(const Subject *subject, DebugId signature, bool lists_parameters) {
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
