// Printing the finished tree: the units, their ranges, the abbreviations and the strings.
#include "debug/code.h"
#include "debug/tree.h"

enum { DRAIN_BYTES = 64 << 10 };

typedef struct SectionPrinter {
    Tree tree;
    Data data;
    Buffer *out;
    void (*drain)(void *context);
    void *context;
    IndexArray
        used; // the abbreviations in the order of their codes: twice each, plus 1 for a parent
    uint32_t *codes; // the inverse of that, or 0
} SectionPrinter;

static void flush_if_full(SectionPrinter *printer) {
    if (printer->data.text.length < DRAIN_BYTES)
        return;
    data_flush(&printer->data, printer->out);
    printer->drain(printer->context);
}

// ---- Entries ----

static void append_values(Data *data, Text values) {
    buffer_text(&data->text, values);
    data->is_in_list = false;
}

static void print_entry(SectionPrinter *printer, EntryId id) {
    const Entry *entry = entry_at(&printer->tree, id);
    uint32_t abbreviation = 2 * entry->abbreviation + (entry->first_child != 0);
    if (!printer->codes[abbreviation]) {
        array_push(printer->tree.arena, &printer->used, abbreviation);
        printer->codes[abbreviation] = printer->used.count;
    }
    flush_if_full(printer);
    if (entry->is_referred_to)
        data_define_label(&printer->data, TAG_ENTRY, id);
    data_unsigned(&printer->data, printer->codes[abbreviation]);
    append_values(&printer->data, entry->values);
    append_values(&printer->data, entry->more_values);
}

static void print_entries(SectionPrinter *printer, EntryId root) {
    const Entry *entries = printer->tree.entries.items;
    for (EntryId id = root; id;) {
        print_entry(printer, id);
        if (entries[id].first_child) {
            id = entries[id].first_child;
            continue;
        }
        for (; id != root && !entries[id].next; id = entries[id].parent)
            data_byte(&printer->data, 0);
        id = entries[id].next;
    }
}

static void print_unit(SectionPrinter *printer, uint32_t unit) {
    enum { DW_UT_compile = 1 };
    const DebugModule *module = printer->tree.module;
    Data *data = &printer->data;
    data_lines(data, "\t.section .debug_info");
    data_define_label(data, TAG_UNIT, unit);
    buffer_string(data_word(data, 4), "2f-1f\n1:");
    data_bytes(data, module->version, 2);
    if (module->version >= 5) {
        data_byte(data, DW_UT_compile);
        data_byte(data, module->address_size);
    }
    spell_label(data_word(data, 4), TAG_ABBREVIATIONS, 0);
    if (module->version < 5)
        data_byte(data, module->address_size);
    print_entries(printer, entry_of_unit(unit));
    data_lines(data, "2:");
}

// ---- Ranges ----

static void spell_function_label(Buffer *out, char tag, uint32_t function) {
    spell_label(out, tag, function);
    buffer_string(out, "_0");
}

static void print_unit_ranges(SectionPrinter *printer, uint32_t unit) {
    enum { DW_RLE_start_end = 6 };
    const DebugModule *module = printer->tree.module;
    Data *data = &printer->data;
    push_list_section(data, module, LIST_OF_RANGES);
    data_define_label(data, TAG_UNIT_RANGES, unit);
    array_for_each (function, &printer->tree.functions[unit]) {
        if (module->version >= 5)
            data_byte(data, DW_RLE_start_end);
        spell_function_label(data_word(data, module->address_size), TAG_ADDRESS, *function);
        spell_function_label(data_word(data, module->address_size), TAG_CODE_END, *function);
    }
    end_list(data, module);
    data_lines(data, "\t.popsection");
}

// The same again, for the tools that look only here.
static void print_address_table(SectionPrinter *printer, uint32_t unit) {
    unsigned size = printer->tree.module->address_size;
    Data *data = &printer->data;
    data_lines(data, "\t.section .debug_aranges");
    buffer_string(data_word(data, 4), "2f-1f\n1:");
    data_bytes(data, 2, 2);
    spell_label(data_word(data, 4), TAG_UNIT, unit);
    data_byte(data, size);
    data_bytes(data, 0, 1 + 4); // no segments, and padding
    array_for_each (function, &printer->tree.functions[unit]) {
        spell_function_label(data_word(data, size), TAG_ADDRESS, *function);
        spell_function_label(data_word(data, size), TAG_CODE_END, *function);
        buffer_char(&data->text, '-');
        spell_function_label(&data->text, TAG_ADDRESS, *function);
    }
    data_bytes(data, 0, 2 * size);
    data_lines(data, "2:");
}

// ---- What all units share ----

static void print_abbreviations(SectionPrinter *printer) {
    Data *data = &printer->data;
    data_lines(data, "\t.section .debug_abbrev");
    data_define_label(data, TAG_ABBREVIATIONS, 0);
    array_for_each (abbreviation, &printer->used) {
        Text key = printer->tree.abbreviations.keys.items[*abbreviation / 2];
        const uint16_t *numbers = (const uint16_t *)(const void *)key.bytes;
        uint32_t count = key.length / sizeof *numbers - 1;
        data->is_in_list = false;
        data_unsigned(data, printer->codes[*abbreviation]);
        data_unsigned(data, numbers[count]);
        data_byte(data, *abbreviation % 2);
        for (uint32_t i = 0; i < count; i++)
            data_unsigned(data, numbers[i]);
        data_bytes(data, 0, 2);
    }
    data_byte(data, 0);
}

static void print_strings(SectionPrinter *printer) {
    Data *data = &printer->data;
    data_lines(data, "\t.section .debug_str,\"MS\",");
    buffer_char(&data->text, printer->tree.compilation->target->platform->assembly->type_prefix);
    buffer_string(&data->text, "progbits,1");
    for (uint32_t i = 0; i < printer->tree.strings.keys.count; i++) {
        data_define_label(data, TAG_STRING, i);
        data_string(data, printer->tree.strings.keys.items[i]);
        flush_if_full(printer);
    }
}

void print_debug_end(const ModulePrinter *module_printer, void (*drain)(void *context),
                     void *context) {
    const DebugModule *module = module_printer->compilation->debug;
    Arena *arena = module_printer->out->arena;
    uint32_t node_count = module->info->nodes.count;
    SectionPrinter printer = {
        .tree = {module_printer->compilation, module, module->info, arena,
                 .entries_of = arena_zeroed(arena, EntryId, node_count),
                 .is_abstract = arena_zeroed(arena, bool, node_count),
                 .functions = arena_zeroed(arena, IndexArray, module->units.count),
                 .strings = {.arena = arena}, .abbreviations = {.arena = arena},
                 .symbols = {.arena = arena}, .attributes = attributes_start(arena),
                 .expression = data_start(arena)},
        data_start(arena),
        module_printer->out,
        drain,
        .context = context};
    Tree *tree = &printer.tree;
    grow_tree(tree, module_printer->requests);
    printer.codes = arena_zeroed(arena, uint32_t, 2 * tree->abbreviations.keys.count);
    for (uint32_t unit = 0; unit < module->units.count; unit++) {
        if (unit && !entry_at(tree, entry_of_unit(unit))->first_child)
            continue;
        print_unit(&printer, unit);
        write_line_header(&printer.data, module, unit);
        if (tree->functions[unit].count == 0)
            continue;
        print_unit_ranges(&printer, unit);
        print_address_table(&printer, unit);
    }
    print_abbreviations(&printer);
    print_strings(&printer);
    data_flush(&printer.data, printer.out);
}
