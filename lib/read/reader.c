// Choosing between text and bitcode, by the input's first bytes.
#include "read/bitcode/bitstream.h"
#include "read/formats.h"

enum { TEXT_BYTES_FOR_EACH_OF_BITCODE = 6 };

struct BodyReader {
    const ModuleReader *module;
    TypeTable types;
    Arena *lasting;
    AccessTagTable *access_tags; // NULL unless they are wanted
};

bool input_has_lines(Text input) {
    return !is_bitcode(input);
}

Text read_triple(Text input, Location *location, Arena *arena) {
    *location = NO_LOCATION;
    return (is_bitcode(input) ? decode_target : parse_target_line)(input, TARGET_TRIPLE, location,
                                                                   arena);
}

Text read_data_layout(Text input, Location *location, Arena *arena) {
    *location = NO_LOCATION;
    return (is_bitcode(input) ? decode_target : parse_target_line)(input, TARGET_DATA_LAYOUT,
                                                                   location, arena);
}

ModuleReader *read_module(Text input, const DataLayout *layout, Arena *arena) {
    ModuleReader reader = (is_bitcode(input) ? decode_module : parse_module)(input, layout, arena);
    module_verify(reader.module, arena);
    if (reader.module->debug && !debug_units_are_sound(reader.module->debug))
        reader.module->debug = NULL;
    return arena_copy(arena, ModuleReader, &reader, 1);
}

Module *module_reader_module(ModuleReader *reader) {
    return reader->module;
}

uint64_t body_size_as_text(const ModuleReader *reader, const Global *global) {
    uint64_t size = global->body_end - global->body_start;
    return reader->text ? size : size * TEXT_BYTES_FOR_EACH_OF_BITCODE;
}

const Global *function_at(const ModuleReader *reader, Location location) {
    array_for_each (global, &reader->module->globals)
        if ((*global)->body_start <= location && location < (*global)->body_end)
            return *global;
    return NULL;
}

Text read_source_place(const ModuleReader *reader, const Global *function, Location location,
                       Arena *arena) {
    const DebugInfo *info = reader->module->debug;
    if (!info || !reader->bitcode)
        return TEXT("");
    SourcePosition position = decode_position_at(reader->bitcode, function, location, arena);
    Text file = debug_string(info, debug_node(info, position.scope, FIELD_FILE), FIELD_FILENAME);
    Buffer place = {.arena = arena};
    if (position.line)
        buffer_format(&place, "%.*s:%u", TEXT_ARGUMENTS(file), position.line);
    if (position.line && position.column)
        buffer_format(&place, ":%u", position.column);
    return buffer_contents(&place);
}

BodyReader *body_reader_create(const ModuleReader *module, Arena *lasting) {
    BodyReader *reader = arena_new(lasting, BodyReader, 1);
    reader->module = module;
    reader->lasting = lasting;
    reader->access_tags = NULL;
    type_table_overlay(&reader->types, module->types, lasting);
    return reader;
}

TypeTable *body_reader_types(BodyReader *reader) {
    return &reader->types;
}

void body_reader_keep_access_tags(BodyReader *reader) {
    if (!reader->access_tags)
        reader->access_tags = access_tag_table_create(reader->lasting);
}

Function *read_function(BodyReader *reader, const Global *global, Arena *arena) {
    const ModuleReader *module = reader->module;
    return module->text
               ? parse_function(module->text, global, &reader->types, reader->access_tags, arena)
               : decode_function(module->bitcode, global, &reader->types, reader->access_tags,
                                 arena);
}
