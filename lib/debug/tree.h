// The tree of a module's debugging information entries (DIEs), which becomes .debug_info.
//
// The tree is built on demand from the metadata. An entry is made when something first needs its
// node, and is put beneath the entry of that node's scope. Its attributes are worked out later,
// which may call for further entries. So only what can be reached from the code or from a unit's
// lists is written.
//
// A type has one entry, in the first compilation unit that needs it, and other units refer to that.
// A function that is inlined anywhere has an abstract entry, which holds its name, its type and its
// variables. Each copy of its code is a concrete instance, which refers to the abstract entry and
// adds only addresses and locations. Any other function has a single entry, with both kinds of
// attribute.
#ifndef ISELC_DEBUG_TREE_H
#define ISELC_DEBUG_TREE_H

#include "debug/module.h"
#include "support/table.h"

typedef uint32_t EntryId; // an index into Tree.entries; 0 is no entry, and the units come next

// What kind of thing an entry describes, which decides what its `subject` is.
typedef enum EntryRole {
    ENTRY_FOR_NODE,  // a metadata node, which is the subject
    ENTRY_INSTANCE,  // a concrete instance; the subject is the node of its abstract entry
    ENTRY_PARAMETER, // a parameter in a signature; the subject is its type
    ENTRY_VARIANT,   // one case of a variant part; the subject is the member that it holds
    ENTRY_SCALE,     // the fraction that scales a fixed-point type; the subject is that type
    ENTRY_CALL,      // a call or one of its arguments; the subject is 1 + a callee's index, or 0
    ENTRY_CALLEE,    // a callee that has no metadata; the subject is its index in Tree.callees
} EntryRole;

typedef struct Entry {
    uint16_t tag;
    uint8_t role;        // EntryRole
    uint8_t nesting;     // for a part of another entry, such as a member: how deep it lies
    bool is_referred_to; // so that it needs a label
    uint32_t subject, unit;
    EntryId parent, first_child, last_child, next;
    uint32_t call_file; // as in FunctionEntry
    uint32_t abbreviation;
    Text values;                  // of the attributes from the metadata, once it is described
    Text code_specs, code_values; // the further Attributes that depend on the code
} Entry;

// A function that some call site may name.
typedef struct Callee {
    const Global *global; // or NULL
    DebugId declaration;
    EntryId entry;
} Callee;

typedef struct UnitFunction {
    uint32_t number; // of its global
    uint32_t row_count;
    const Row *rows; // with the unit's numbers for files; none if the assembler makes the table
} UnitFunction;

typedef struct TreeUnit {
    ARRAY(UnitFunction) functions;
    Table paths; // of the files in its line table: see file_in_unit
} TreeUnit;

typedef struct Tree {
    const Compilation *compilation;
    const DebugModule *module;
    const DebugInfo *info;
    Arena *arena;
    ARRAY(Entry) entries;
    EntryId *entries_of; // each node's entry, or 0
    bool *is_abstract;   // for each subprogram: whether its entry is abstract
    TreeUnit *units;
    IndexArray missing; // for need_entry: nodes that have no entry yet
    Table copies;       // numbers the pairs of a unit and a node that has an entry in each unit
    IndexArray copy_entries; // the entry of each such pair
    Table strings, abbreviations;
    Table symbols; // the callees' names, numbered as `callees` is
    ARRAY(Callee) callees;
    Attributes attributes; // of the entry being described
    Data expression;
} Tree;

static inline Entry *entry_at(const Tree *tree, EntryId id) {
    return &tree->entries.items[id];
}

static inline EntryId entry_of_unit(uint32_t unit) {
    return unit + 1;
}

// ---- tree.c. Adding an entry may move the array, so keep no pointer to one across it. ----

EntryId add_entry(Tree *tree, EntryId parent, unsigned tag, EntryRole role, uint32_t subject);
// Finds or makes the node's entry. Returns 0 for a kind of node that has none. A new entry goes in
// `unit`, unless its scope belongs to another.
EntryId need_entry(Tree *tree, DebugId node, uint32_t unit);
// Finds or makes the entry of a function that is called. `symbol` is its index in Tree.callees.
EntryId need_callee(Tree *tree, uint32_t symbol, uint32_t unit);
// Makes and describes every entry.
void build_tree(Tree *tree, const DeferredDefinitions *deferred);

// ---- describe.c ----

// Writes the attributes that come from the entry's metadata to Tree.attributes, and adds the
// children that the metadata calls for.
void describe_entry(Tree *tree, EntryId id);

// ---- line_program.c ----

// Turns the module's number for a file into that in the unit's line table, and adds it there.
uint32_t file_in_unit(Tree *tree, uint32_t unit, uint32_t file);
// If the assembler makes the table, this only defines the label by which the unit refers to it.
void write_line_table(Data *data, const Tree *tree, uint32_t unit);

// ---- globals.c ----

// Makes the entries of the global variables, and gives them their locations.
void add_global_variables(Tree *tree);

#endif
