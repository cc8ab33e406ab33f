// A module's units and files, and the start of its debug sections.
#include "debug/module.h"

#include <stdlib.h>

#include "debug/table.h"

// ---- Files ----

// A path is relative to the unit's directory, if it can be.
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

// The first unit's file is the first. The others go by their paths, since the order of nodes
// differs between text and bitcode.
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

const DebugModule *prepare_debug_module(const Compilation *compilation, Arena *arena) {
    const DebugInfo *info = compilation->module->debug;
    if (!info)
        return NULL;
    int64_t version = compilation->options->dwarf_version
                          ? compilation->options->dwarf_version
                          : module_flag(compilation->module, "Dwarf Version");
    DebugModule *module = arena_new(arena, DebugModule, 1);
    *module = (DebugModule){info, version >= 5 ? 5 : 4,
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
    return module;
}

// ---- Sections ----

void push_list_section(Data *data, const DebugModule *module, ListKind kind) {
    static const char *const directives[][2] = {
        [LIST_OF_RANGES] = {"\t.pushsection .debug_ranges", "\t.pushsection .debug_rnglists"},
        [LIST_OF_LOCATIONS] = {"\t.pushsection .debug_loc", "\t.pushsection .debug_loclists"}};
    data_lines(data, directives[kind][module->version >= 5]);
}

void end_list(Data *data, const DebugModule *module) {
    if (module->version >= 5)
        data_byte(data, 0);
    for (int i = 0; module->version < 5 && i < 2; i++)
        buffer_char(data_word(data, module->address_size), '0');
}

// The lists of all units share one header. Its end lies in a later subsection than they do.
static void print_list_header(Data *data, const DebugModule *module, ListKind kind) {
    push_list_section(data, module, kind);
    buffer_string(data_word(data, 4), "2f-1f\n1:");
    data_bytes(data, module->version, 2);
    data_byte(data, module->address_size);
    data_bytes(data, 0, 1 + 4); // no segments, and no table of offsets
    data_lines(data, "\t.subsection 1\n2:\n\t.popsection");
}

static void print_file(Buffer *out, uint32_t number, const Text *directory, Text name) {
    buffer_string(out, "\t.file ");
    buffer_unsigned(out, number);
    if (directory) {
        buffer_string(out, " \"");
        print_escaped(out, *directory);
        buffer_char(out, '"');
    }
    buffer_string(out, " \"");
    print_escaped(out, name);
    buffer_string(out, "\"\n");
}

// The file 0 is what asks the assembler for DWARF 5, and the file 1 repeats it for older tools.
// Clang's assembler drops a file that comes after the file 0 and is spelt like it, so the file 1 is
// spelt in two parts. With no directory to split off, it comes first instead.
static void print_main_file(Buffer *out, const DebugModule *module) {
    DebugId unit = module->units.items[0];
    Text directory =
        debug_string(module->info, debug_node(module->info, unit, FIELD_FILE), FIELD_DIRECTORY);
    Text path = module->paths.items[0], name = path;
    for (Text rest = path; rest.length;)
        name = text_take_until(&rest, '/');
    uint32_t start = (uint32_t)(name.bytes - path.bytes);
    if (!start)
        print_file(out, 1, NULL, path);
    print_file(out, 0, &directory, path);
    if (start)
        print_file(out, 1, &(Text){path.bytes, MAX(start - 1, 1)}, name);
}

static void print_files(Buffer *out, const DebugModule *module) {
    if (module->version >= 5)
        print_main_file(out, module);
    for (uint32_t i = module->version >= 5; i < module->paths.count; i++)
        print_file(out, i + 1, NULL, module->paths.items[i]);
}

void print_debug_start(Buffer *out, const Compilation *compilation) {
    const DebugModule *module = compilation->debug;
    if (compilation->target->platform->unwind_format != UNWIND_DWARF)
        buffer_string(out, "\t.cfi_sections .debug_frame\n");
    if (assembler_makes_lines(module))
        print_files(out, module);
    if (module->version < 5)
        return;
    Data data = data_start(out->arena);
    print_list_header(&data, module, LIST_OF_RANGES);
    print_list_header(&data, module, LIST_OF_LOCATIONS);
    data_flush(&data, out);
}
