// The entry that is being described, and the ways to give it attributes and children.
#ifndef ISELC_DEBUG_SUBJECT_H
#define ISELC_DEBUG_SUBJECT_H

#include "debug/tree.h"

typedef struct Subject {
    Tree *tree;
    const DebugInfo *info;
    Attributes *attributes;
    EntryId id;
    uint32_t unit;
    DebugId node;
    uint64_t flags; // the node's DIFlags
} Subject;

static inline uint64_t number_of(const Subject *subject, FieldName name) {
    return debug_number(subject->info, subject->node, name);
}

static inline DebugId node_of(const Subject *subject, FieldName name) {
    return debug_node(subject->info, subject->node, name);
}

// ---- subject.c. An attribute whose field is missing or empty is left out. ----

void add_text(const Subject *subject, DwarfAttribute name, Text text);
void add_string(const Subject *subject, DwarfAttribute name, FieldName field);
// Sets the attribute if the node has this DIFlag.
void add_flag(const Subject *subject, DwarfAttribute name, uint64_t flag);
void refer_to_entry(const Subject *subject, DwarfAttribute name, EntryId id);
void refer_to_node(const Subject *subject, DwarfAttribute name, DebugId node);
void add_reference(const Subject *subject, DwarfAttribute name, FieldName field);
void add_access(const Subject *subject);
void add_alignment(const Subject *subject);
// Empties Tree.expression, and returns it.
Data *begin_expression(const Subject *subject);

bool is_signed_type(const DebugInfo *info, DebugId type);
// Adds the field's number, if it holds one.
void add_integer(const Subject *subject, DwarfAttribute name, const DebugField *field,
                 bool is_signed);
// Adds a property that may be known only at run time, such as an array's bound. The field holds a
// number, or a variable or a member that has the number, or an expression that computes it.
void add_dynamic(const Subject *subject, DwarfAttribute name, FieldName field);

// Makes a child for a node that is only a part of its parent, such as an enumerator. Nothing else
// refers to such a node, so each parent gets its own entry for it.
EntryId add_part(const Subject *subject, EntryId parent, DebugId node);
void add_template_parameters(const Subject *subject, FieldName field);
// Adds the result type, which is the first of the signature's types, and perhaps a child for each
// parameter.
void add_signature(const Subject *subject, DebugId signature, bool lists_parameters);

// ---- describe_types.c ----

// For a type or a part of one. Does nothing for any other node.
void describe_type(const Subject *subject);
// For an ENTRY_VARIANT and an ENTRY_SCALE.
void describe_variant(const Subject *subject);
void describe_scale(const Subject *subject);

#endif
