// Writing the finished tree: the units, their ranges, the abbreviations and the strings.
#include "debug/tree.h"

enum { DRAIN_BYTES = 64 << 10 };

// DWARF's abbreviations also say whether an entry has children, which is not known until the tree
// is complete. So one key of Tree.abbreviations may give two of them.
typedef struct Abbreviation {
    uint32_t key;
    bool has_children;
} Abbreviation;

// The codes of those two, without children and with them. A code is 0 until it is first used.
typedef uint32_t AbbreviationCodes[2];

typedef struct SectionPrinter {
    Tree tree;
    Data data;
    Object object;
    void (*drain)(void *context);
    void *context;
    ARRAY(Abbreviation) used; // in the order of their codes, which start at 1
    AbbreviationCodes *codes; // for each key
} SectionPrinter;

// Passes the output on now and then, so that the debug sections are never all in memory as text.
static void flush_if_full(SectionPrinter *printer) {
    if (printer->data.written.length < DRAIN_BYTES)
        return;
    data_flush(&printer->data, printer->object);
    printer->drain(printer->context);
}

static void switch_section(SectionPrinter *printer, const char *name) {
    Section section = dwarf_section(name);
    object_section(data_object(&printer->data), &section);
}

// ---- Entries ----

static void write_entry(SectionPrinter *printer, EntryId id) {
    const Entry *entry = entry_at(&printer->tree, id);
    Abbreviation abbreviation = {entry->abbreviation, entry->first_child != 0};
    uint32_t *code = &printer->codes[abbreviation.key][abbreviation.has_children];
    if (!*code) {
        array_push(printer->tree.arena, &printer->used, abbreviation);
        *code = printer->used.count;
    }
    flush_if_full(printer);
    if (entry->is_referred_to)
        object_label(data_object(&printer->data), module_label(TAG_ENTRY, id));
    data_unsigned(&printer->data, *code);
    object_append(data_object(&printer->data), entry->values);
    object_append(data_object(&printer->data), entry->code_values);
}

// Writes the entry and its descendants in preorder, without recursion. A zero byte ends each list
// of children.
static void write_subtree(SectionPrinter *printer, EntryId root) {
    const Entry *entries = printer->tree.entries.items;
    for (EntryId id = root; id;) {
        write_entry(printer, id);
        if (entries[id].first_child) {
            id = entries[id].first_child;
            continue;
        }
        for (; id != root && !entries[id].next; id = entries[id].parent)
            data_byte(&printer->data, 0);
        id = entries[id].next;
    }
}

static void write_unit(SectionPrinter *printer, uint32_t unit) {
    enum { DW_UT_compile = 1 };
    const DebugModule *module = printer->tree.module;
    Data *data = &printer->data;
    switch_section(printer, ".debug_info");
    object_label(data_object(data), module_label(TAG_UNIT, unit));
    data_begin_measured(data, MEASURED_UNIT, unit);
    data_bytes(data, module->version, 2);
    if (module->version >= 5) {
        data_byte(data, DW_UT_compile);
        data_byte(data, module->address_size);
    }
    data_offset(data, TAG_ABBREVIATIONS, 0);
    if (module->version < 5)
        data_byte(data, module->address_size);
    write_subtree(printer, entry_of_unit(unit));
    data_end_measured(data, MEASURED_UNIT, unit);
}

// ---- Ranges ----

// Writes the list that the unit's DW_AT_ranges refers to, with a range for each of its functions.
static void write_unit_ranges(SectionPrinter *printer, uint32_t unit) {
    enum { DW_RLE_start_end = 6, DW_RLE_start_length = 7 };
    const DebugModule *module = printer->tree.module;
    Data *data = &printer->data;
    push_list_section(data_object(data), module, LIST_OF_RANGES);
    object_label(data_object(data), module_label(TAG_UNIT_RANGES, unit));
    array_for_each (function, &printer->tree.units[unit].functions) {
        Label start = function_label(function->number, TAG_ADDRESS, 0);
        Label end = function_label(function->number, TAG_CODE_END, 0);
        if (module->version >= 5)
            data_byte(data, measures_ranges(module) ? DW_RLE_start_length : DW_RLE_start_end);
        data_value(data, module->address_size, address_value(start));
        if (measures_ranges(module))
            data_value(data, UNSIGNED_LEB128, distance_value(start, end));
        else
            data_value(data, module->address_size, address_value(end));
    }
    end_list(data, module);
    object_pop_section(data_object(data));
}

// Writes the same ranges to .debug_aranges, for tools that look only there to find an address's
// unit.
static void write_address_table(SectionPrinter *printer, uint32_t unit) {
    unsigned size = printer->tree.module->address_size;
    Data *data = &printer->data;
    switch_section(printer, ".debug_aranges");
    data_begin_measured(data, MEASURED_ADDRESS_TABLE, unit);
    data_bytes(data, 2, 2); // the version
    data_offset(data, TAG_UNIT, unit);
    data_byte(data, size);
    data_bytes(data, 0, 1 + 4); // no segments, and padding
    array_for_each (function, &printer->tree.units[unit].functions) {
        Label start = function_label(function->number, TAG_ADDRESS, 0);
        data_value(data, size, address_value(start));
        data_value(data, size,
                   distance_value(start, function_label(function->number, TAG_CODE_END, 0)));
    }
    data_bytes(data, 0, 2 * size);
    data_end_measured(data, MEASURED_ADDRESS_TABLE, unit);
}

// ---- What all units share ----

// Each abbreviation is its code, its tag, whether it has children, and its attribute
// specifications, which end with a pair of zeros.
static void write_abbreviations(SectionPrinter *printer) {
    Data *data = &printer->data;
    switch_section(printer, ".debug_abbrev");
    object_label(data_object(data), module_label(TAG_ABBREVIATIONS, 0));
    array_for_each (abbreviation, &printer->used) {
        Text key = printer->tree.abbreviations.keys.items[abbreviation->key];
        const uint16_t *numbers = (const uint16_t *)(const void *)key.bytes;
        uint32_t count = key.length / sizeof *numbers - 1; // the last number is the tag
        data_object(data); // each abbreviation is a run of bytes of its own
        data_unsigned(data, printer->codes[abbreviation->key][abbreviation->has_children]);
        data_unsigned(data, numbers[count]);
        data_byte(data, abbreviation->has_children);
        for (uint32_t i = 0; i < count; i++)
            data_unsigned(data, numbers[i]);
        data_bytes(data, 0, 2);
    }
    data_byte(data, 0);
}

static void write_strings(SectionPrinter *printer) {
    Data *data = &printer->data;
    object_section(data_object(data),
                   &(Section){SECTION_UNLOADED_STRINGS, TEXT(".debug_str"), .entry_size = 1});
    for (uint32_t i = 0; i < printer->tree.strings.keys.count; i++) {
        object_label(data_object(data), module_label(TAG_STRING, i));
        object_string(data_object(data), printer->tree.strings.keys.items[i], true);
        flush_if_full(printer);
    }
}

// Builds the tree and writes each unit. A unit that turns out to be empty is left out, unless it is
// the first.
void write_debug_end(const ModulePrinter *module_printer, void (*drain)(void *context),
                     void *context) {
    const DebugModule *module = module_printer->compilation->debug;
    Arena *arena = module_printer->object.out->arena;
    uint32_t node_count = module->info->nodes.count;
    SectionPrinter printer = {.tree = {module_printer->compilation, module, module->info, arena,
                                       .entries_of = arena_zeroed(arena, EntryId, node_count),
                                       .is_abstract = arena_zeroed(arena, bool, node_count),
                                       .units = arena_zeroed(arena, TreeUnit, module->units.count),
                                       .copies = {.arena = arena}, .strings = {.arena = arena},
                                       .abbreviations = {.arena = arena},
                                       .symbols = {.arena = arena},
                                       .attributes = attributes_start(module->format, arena),
                                       .expression = data_start(module->format, arena)},
                              data_start(module->format, arena),
                              module_printer->object,
                              drain,
                              .context = context};
    Tree *tree = &printer.tree;
    build_tree(tree, module_printer->deferred);
    printer.codes = arena_zeroed(arena, AbbreviationCodes, tree->abbreviations.keys.count);
    for (uint32_t unit = 0; unit < module->units.count; unit++) {
        if (unit && !entry_at(tree, entry_of_unit(unit))->first_child)
            continue;
        write_unit(&printer, unit);
        write_line_table(&printer.data, tree, unit);
        if (tree->units[unit].functions.count == 0)
            continue;
        write_unit_ranges(&printer, unit);
        write_address_table(&printer, unit);
    }
    write_abbreviations(&printer);
    write_strings(&printer);
    data_flush(&printer.data, printer.object);
}
