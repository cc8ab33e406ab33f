// Translating each kind of metadata node into the attributes and the children of its entry. Types
// are in describe_types.c.
#include "debug/subject.h"

// ---- Templates ----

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

static void add_declaring_line(const Subject *subject) {
    uint32_t file = file_number(subject->tree->module, subject->node);
    uint64_t line = number_of(subject, FIELD_LINE);
    if (file && line) {
        attribute_number(subject->attributes, DW_AT_decl_file,
                         file_in_unit(subject->tree, subject->unit, file));
        attribute_number(subject->attributes, DW_AT_decl_line, line);
    }
}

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
    case DEBUG_TYPE_PARAMETER:
    case DEBUG_VALUE_PARAMETER: describe_template_parameter(subject); break;
    case DEBUG_IMPORT: add_reference(subject, DW_AT_import, FIELD_ENTITY); break;
    case DEBUG_NAMESPACE:
        attribute_flag(subject->attributes, DW_AT_export_symbols,
                       number_of(subject, FIELD_EXPORTS_SYMBOLS));
        break;
    default: describe_type(subject);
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
    case ENTRY_SCALE: describe_scale(&subject); break;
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
