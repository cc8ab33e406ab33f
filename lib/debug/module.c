// Numbering a module's compilation units and source files, and starting its debug sections.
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
    return module;
}

// ---- Sections ----

static Section list_section(const DebugModule *module, ListKind kind) {
    static const char *const names[][2] = {[LIST_OF_RANGES] = {".debug_ranges", ".debug_rnglists"},
                                           [LIST_OF_LOCATIONS] = {".debug_loc", ".debug_loclists"}};
    return dwarf_section(names[kind][module->version >= 5]);
}

void push_list_section(Object object, const DebugModule *module, ListKind kind) {
    Section section = list_section(module, kind);
    object_push_section(object, &section);
}

// DWARF 5 ends a list with a zero byte, and DWARF 4 with two null addresses.
void end_list(Data *data, const DebugModule *module) {
    if (module->version >= 5)
        data_byte(data, 0);
    else
        object_integers(data_object(data), module->address_size, 0, 0);
}

// DWARF 5 wants a header before the lists, with their total length. All units share one. Its end
// label goes in a later subsection, so that the lists which functions write afterwards come before
// it.
static void write_list_header(Data *data, const DebugModule *module, ListKind kind) {
    Measured measured = kind == LIST_OF_RANGES ? MEASURED_RANGE_LISTS : MEASURED_LOCATION_LISTS;
    push_list_section(data_object(data), module, kind);
    data_begin_measured(data, measured, 0);
    data_bytes(data, module->version, 2);
    data_byte(data, module->address_size);
    data_bytes(data, 0, 1 + 4); // no segments, and no table of offsets
    Section section = list_section(module, kind);
    object_subsection(data_object(data), &section, 1);
    data_end_measured(data, measured, 0);
    object_pop_section(data_object(data));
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
    if (module->version < 5)
        return;
    Data data = data_start(object.format, object.out->arena);
    write_list_header(&data, module, LIST_OF_RANGES);
    write_list_header(&data, module, LIST_OF_LOCATIONS);
    data_flush(&data, object);
}
