// Numbering a module's compilation units and source files, and choosing sections for its lists.
#include "debug/module.h"

#include <stdlib.h>

#include "support/table.h"

// ---- Files ----

// The file's path for the line table. Its directory is left off if the module has one unit and that
// unit has the same directory.
static Text path_of_file(const DebugModule *module, DebugId file, Arena *arena) {
    const DebugInfo *info = module->info;
    Text name = debug_string(info, file, FIELD_FILENAME);
    Text directory = debug_string(info, file, FIELD_DIRECTORY);
    DebugId main_file = debug_node(info, module->units.items[0], FIELD_FILE);
    if (!name.length)
        return TEXT("<unknown>");
    if (!directory.length || name.bytes[0] == '/' ||
        (module->units.count == 1 &&
         text_equal(directory, debug_string(info, main_file, FIELD_DIRECTORY))))
        return name;
    Buffer path = {.arena = arena};
    buffer_text(&path, directory);
    buffer_char(&path, '/');
    buffer_text(&path, name);
    return buffer_contents(&path);
}

static int compare_paths(const void *left, const void *right) {
    const Text *a = left, *b = right;
    int order = memcmp(a->bytes, b->bytes, MIN(a->length, b->length));
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

// Gives each distinct path a number. The first unit's own file is number 1, and the others follow
// in sorted order. The order of the nodes would not do, since it differs between text and bitcode.
static void number_files(DebugModule *module, Arena *arena) {
    const DebugInfo *info = module->info;
    IndexArray files = {0};
    for (DebugId id = 1; id < info->nodes.count; id++) {
        if (debug_kind(info, id) == DEBUG_FILE) {
            array_push(arena, &files, id);
            array_push(arena, &module->paths, path_of_file(module, id, arena));
        }
    }
    const Text *unsorted = arena_copy(arena, Text, module->paths.items, files.count);
    if (files.count)
        qsort(module->paths.items, module->paths.count, sizeof(Text), compare_paths);
    Table table = {.arena = arena};
    DebugId main_file = debug_node(info, module->units.items[0], FIELD_FILE);
    table_add(&table, path_of_file(module, main_file, arena));
    array_for_each (path, &module->paths)
        table_add(&table, *path);
    module->paths.items = table.keys.items;
    module->paths.count = module->paths.capacity = table.keys.count;
    for (uint32_t i = 0; i < files.count; i++)
        module->numbers[files.items[i]] = table_find(&table, unsorted[i]) + 1;
}

// ---- Scopes ----

// Resolves each DILexicalBlockFile to the scope at the end of its chain. A climb stops at the first
// that is resolved already, so long chains cost no more than short ones.
static void resolve_block_files(DebugModule *module, Arena *arena) {
    const DebugInfo *info = module->info;
    IndexArray chain = {0};
    for (DebugId id = 1; id < info->nodes.count; id++) {
        DebugId node = id;
        for (; debug_kind(info, node) == DEBUG_BLOCK_FILE && !module->numbers[node];
             node = debug_node(info, node, FIELD_SCOPE)) {
            require_acyclic(info, node, chain.count, arena);
            array_push(arena, &chain, node);
        }
        while (chain.count)
            module->numbers[array_pop(&chain)] = 1 + plain_scope(module, node);
    }
}

// ---- The module ----

static void number_functions(DebugModule *module, const Module *ir, Arena *arena) {
    module->function_indices = arena_indices(arena, ir->globals.count);
    array_for_each (global, &ir->globals)
        if ((*global)->kind == GLOBAL_FUNCTION && global_is_emitted(*global))
            module->function_indices[(*global)->number] = module->function_count++;
}

const DebugModule *prepare_debug_module(const Compilation *compilation, Arena *arena) {
    const DebugInfo *info = compilation->module->debug;
    if (!info)
        return NULL;
    int64_t version = compilation->options->dwarf_version
                          ? compilation->options->dwarf_version
                          : module_flag(compilation->module, "Dwarf Version");
    DebugModule *module = arena_new(arena, DebugModule, 1);
    *module = (DebugModule){info, object_format(compilation), version >= 5 ? 5 : 4,
                            compilation->target->abi->layout.pointer_bits / 8U,
                            .numbers = arena_zeroed(arena, uint32_t, info->nodes.count)};
    array_for_each (unit, &info->units) {
        if (module->numbers[*unit] || debug_number(info, *unit, FIELD_EMISSION_KIND) == NoDebug)
            continue;
        array_push(arena, &module->units, *unit);
        module->numbers[*unit] = module->units.count;
    }
    if (module->units.count == 0)
        return NULL;
    number_files(module, arena);
    resolve_block_files(module, arena);
    number_functions(module, compilation->module, arena);
    return module;
}

// ---- Sections ----

Section list_section(const DebugModule *module, ListKind kind) {
    static const char *const names[][2] = {[LIST_OF_RANGES] = {".debug_ranges", ".debug_rnglists"},
                                           [LIST_OF_LOCATIONS] = {".debug_loc", ".debug_loclists"}};
    return dwarf_section(names[kind][module->version >= 5]);
}

void push_list_section(Object object, const DebugModule *module, ListKind kind) {
    Section section = list_section(module, kind);
    object_push_section(object, &section);
    if (module->version >= 5)
        object_subsection(object, &section, SUBSECTION_OF_LISTS);
}

// DWARF 5 ends a list with a zero byte, and DWARF 4 with two null addresses.
void end_list(Data *data, const DebugModule *module) {
    if (module->version >= 5)
        data_byte(data, 0);
    else
        object_integers(data_object(data), module->address_size, 0, 0);
}

void write_debug_start(Object object, const Compilation *compilation) {
    const DebugModule *module = compilation->debug;
    if (compilation->target->platform->unwind_format != UNWIND_DWARF)
        object_cfi(object, (CfiRecord){.kind = CFI_FOR_DEBUGGER});
    if (assembler_makes_lines(module)) {
        DebugId main_file = debug_node(module->info, module->units.items[0], FIELD_FILE);
        object_line_files(object,
                          &(LineFiles){module->version,
                                       debug_string(module->info, main_file, FIELD_DIRECTORY),
                                       module->paths.items, module->paths.count});
    }
}
