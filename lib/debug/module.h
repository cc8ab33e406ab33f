// The debug information of a whole module.
//
// Functions are compiled in parallel, and each writes its own line records, range lists and
// location lists beside its code. Its debugging information entries refer to types and scopes that
// all functions share, so it cannot write those. It hands over just the attributes that depend on
// its code. Once all functions are compiled, the tree of entries is built from these and from the
// metadata: see tree.h.
#ifndef ISELC_DEBUG_MODULE_H
#define ISELC_DEBUG_MODULE_H

#include "debug/dwarf.h"
#include "emit/module.h"

#define NO_UNIT UINT32_MAX

// What each function needs to know of the module's debug information. It does not change while
// functions are being compiled.
struct DebugModule {
    const DebugInfo *info;
    const ObjectFormat *format;
    unsigned version, address_size;
    IndexArray units;  // the DICompileUnits, without those whose emissionKind is NoDebug
    ARRAY(Text) paths; // of the source files: file n is paths[n - 1]
    // For each node: its file number, or 1 + its index in `units`, or 1 + its plain_scope, or 0.
    uint32_t *numbers;
};

// NULL if the module has no debug information.
const DebugModule *prepare_debug_module(const Compilation *compilation, Arena *arena);

// The index of the unit that a subprogram names, or NO_UNIT if it names none that is written.
static inline uint32_t unit_of_subprogram(const DebugModule *module, DebugId subprogram) {
    DebugId unit = debug_node(module->info, subprogram, FIELD_UNIT);
    return debug_kind(module->info, subprogram) == DEBUG_SUBPROGRAM &&
                   debug_kind(module->info, unit) == DEBUG_UNIT && module->numbers[unit]
               ? module->numbers[unit] - 1
               : NO_UNIT;
}

// The module's number for the node's file, or 0 if it has none.
static inline uint32_t file_number(const DebugModule *module, DebugId node) {
    DebugId file = debug_node(module->info, node, FIELD_FILE);
    return debug_kind(module->info, file) == DEBUG_FILE ? module->numbers[file] : 0;
}

// A DILexicalBlockFile only changes the file or the discriminator, so it counts as the scope that
// it lies in. Any other node is itself.
static inline DebugId plain_scope(const DebugModule *module, DebugId node) {
    return debug_kind(module->info, node) == DEBUG_BLOCK_FILE ? module->numbers[node] - 1 : node;
}

// The assembler can make a single line table from line records. Several units need a table each, so
// then line_program.c writes them out in full.
static inline bool assembler_makes_lines(const DebugModule *module) {
    return module->units.count == 1;
}

// What comes before the functions, and after them. `drain` is called now and then, to empty the
// object's buffer.
void write_debug_start(Object object, const Compilation *compilation);
void write_debug_end(const ModulePrinter *printer, void (*drain)(void *context), void *context);

// ---- Lists of ranges and of locations ----

typedef enum ListKind { LIST_OF_RANGES, LIST_OF_LOCATIONS } ListKind;

// Switches to the section for lists of this kind, until object_pop_section.
void push_list_section(Object object, const DebugModule *module, ListKind kind);
void end_list(Data *data, const DebugModule *module);

// Whether a list may give distances within the code, as LEB128 numbers, in place of addresses.
static inline bool measures_ranges(const DebugModule *module) {
    return module->version >= 5 && !module->format->linker_relaxes;
}

// ---- What a function hands over ----

// A row of the line table, at the function's label that has TAG_ADDRESS and this number.
typedef struct Row {
    uint32_t address;
    LineRecord record;
} Row;

// A function's entries travel to the module as bytes, in the `name` of a DeferredDefinition. Each
// is this header and then three texts, whose lengths it gives. A parent comes before its children.
typedef struct FunctionEntry {
    uint32_t tag;
    uint32_t parent;    // its index among the function's entries
    DebugId node;       // that it describes, or 0 for a call or its argument
    uint32_t call_file; // for an inlined call: the module's number for the caller's file
    uint32_t specs_length, values_length; // of its Attributes
    // For a call, the third text is the name of the symbol that it calls, if any. For the function
    // itself it is its Rows, unless the assembler makes the line table.
    uint32_t extra_length;
} FunctionEntry;

#endif
