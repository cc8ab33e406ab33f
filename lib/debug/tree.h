// The tree of a module's debugging information entries.
//
// An entry is made when something first needs its node, beneath the entry for that node's scope,
// and is described later, which may call for more. A type has one entry, in the first unit that
// needs it. A function that is inlined anywhere has an abstract entry, with its variables, to which
// each instance refers; any other is described where its code is.
#ifndef ISELC_DEBUG_TREE_H
#define ISELC_DEBUG_TREE_H

#include "debug/module.h"
#include "debug/table.h"

typedef uint32_t EntryId; // 0 is none, and the units come next

// What an entry makes of its `subject`.
typedef enum EntryRole {
    ENTRY_FOR_NODE,  // describes that node
    ENTRY_INSTANCE,  // refers to that node's entry for all that does not depend on the code
    ENTRY_PARAMETER, // has that type
    ENTRY_VARIANT,   // is selected by the value that this member gives
    ENTRY_CALL,      // calls that symbol, plus 1, or one that is not known
    ENTRY_CALLEE,    // declares that symbol
} EntryRole;

typedef struct Entry {
    uint16_t tag;
    uint8_t role;    // EntryRole
    uint8_t nesting; // within the entry of a node that has only one
    bool is_referred_to;
    uint32_t subject, unit;
    EntryId parent, first_child, last_child, next;
    EntryId twin; // of a namespace: the one for another unit
    uint32_t abbreviation;
    Text values;                  // once it is described
    Text more_shape, more_values; // the Attributes that depend on code or addresses
} Entry;

// A function that is called.
typedef struct Callee {
    const Global *global; // or NULL
    DebugId declaration;
    EntryId entry;
} Callee;

typedef struct Tree {
    const Compilation *compilation;
    const DebugModule *module;
    const DebugInfo *info;
    Arena *arena;
    ARRAY(Entry) entries;
    EntryId *entries_of;   // each node
    bool *is_abstract;     // of each node that is a subprogram
    IndexArray *functions; // of each unit: their numbers
    IndexArray missing;    // scratch
    Table strings, abbreviations;
    Table symbols; // of the callees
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

// ---- tree.c. Adding an entry moves them all. ----

EntryId add_entry(Tree *tree, EntryId parent, unsigned tag, EntryRole role, uint32_t subject);
// The node's entry, or 0 if it is of a kind that has none. A new one goes in `unit`, unless its
// scope is in another.
EntryId need_entry(Tree *tree, DebugId node, uint32_t unit);
EntryId need_callee(Tree *tree, uint32_t symbol, uint32_t unit);
// Makes and describes every entry.
void grow_tree(Tree *tree, const Requests *requests);

// ---- describe.c ----

// Leaves its own attributes in Tree.attributes.
void describe_entry(Tree *tree, EntryId id);

// ---- globals.c ----

// Makes the entries of the global variables, and gives them their locations.
void add_global_variables(Tree *tree);

#endif
