// The debug information of a whole module.
//
// Each function prints its own lines and lists, and hands over the part of its entries that depends
// on its code. Once all are compiled, the rest is written from the metadata: see tree.h.
#ifndef ISELC_DEBUG_MODULE_H
#define ISELC_DEBUG_MODULE_H

#include "debug/dwarf.h"
#include "emit/module.h"

#define NO_UNIT UINT32_MAX

// What functions need to know. It is frozen with the module.
struct DebugModule {
    const DebugInfo *info;
    const ObjectFormat *format;
    unsigned version, address_size;
    IndexArray units;  // those that ask for any output
    ARRAY(Text) paths; // of the files, which are numbered from 1
    uint32_t *numbers; // of each node that is a file or such a unit, from 1; otherwise 0
};

// NULL if the module has no debug information.
const DebugModule *prepare_debug_module(const Compilation *compilation, Arena *arena);

static inline uint32_t unit_of_subprogram(const DebugModule *module, DebugId subprogram) {
    DebugId unit = debug_node(module->info, subprogram, FIELD_UNIT);
    return debug_kind(module->info, subprogram) == DEBUG_SUBPROGRAM &&
                   debug_kind(module->info, unit) == DEBUG_UNIT
               ? module->numbers[unit] - 1
               : NO_UNIT;
}

// Of a node's file, or 0.
static inline uint32_t file_number(const DebugModule *module, DebugId node) {
    DebugId file = debug_node(module->info, node, FIELD_FILE);
    return debug_kind(module->info, file) == DEBUG_FILE ? module->numbers[file] : 0;
}

// The assembler makes one line table. Several units need one each, which are written out in full.
static inline bool assembler_makes_lines(const DebugModule *module) {
    return module->units.count == 1;
}

// What comes before the functions, and after them. `drain` is called now and then, to empty the
// object's buffer.
void write_debug_start(Object object, const Compilation *compilation);
void write_debug_end(const ModulePrinter *printer, void (*drain)(void *context), void *context);

// ---- Lists of ranges and of locations ----

typedef enum ListKind { LIST_OF_RANGES, LIST_OF_LOCATIONS } ListKind;

// Until object_pop_section.
void push_list_section(Object object, const DebugModule *module, ListKind kind);
void end_list(Data *data, const DebugModule *module);

// ---- What a function hands over ----

// The request's name is a run of these, parents first. Each is followed by its three texts.
typedef struct FunctionEntry {
    uint32_t tag, parent;
    DebugId node;                         // that it is an instance of, or 0
    uint32_t shape_length, values_length; // of its Attributes
    uint32_t callee_length;               // of a symbol's name
} FunctionEntry;

#endif
