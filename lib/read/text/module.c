// The top level of a module.
#include "read/text/parser.h"

// A numbered definition takes more bytes than this. So if the numbers have no gaps, they are all
// below the input's length divided by this, and fit in a name table's dense array.
enum { BYTES_FOR_EACH_NUMBER = 8 };

Entity *namespace_use(Namespace *space, NameUse use) {
    uint32_t *meaning = name_table_entry(&space->names, use.name);
    if (!*meaning) {
        array_push(space->names.arena, &space->entities, (Entity){.first_use = use.location});
        *meaning = space->entities.count;
    }
    return &space->entities.items[*meaning - 1];
}

Entity *namespace_define(Namespace *space, char sigil, NameUse use) {
    Arena *arena = space->names.arena;
    Entity *entity = namespace_use(space, use);
    if (entity->first_use == NO_LOCATION)
        fail_at(arena->failure, use.location, "%s is already defined or declared above",
                name_spelling(sigil, use.name, arena));
    entity->first_use = NO_LOCATION;
    return entity;
}

static void check_all_defined(const Namespace *space, char sigil, const char *kind) {
    Arena *arena = space->names.arena;
    for (uint32_t i = 0; i < space->entities.count; i++)
        if (space->entities.items[i].first_use != NO_LOCATION)
            fail_at(arena->failure, space->entities.items[i].first_use,
                    "the %s %s is not defined in this file", kind,
                    name_spelling(sigil, space->names.entries.items[i].name, arena));
}

static Text parse_assigned_string(Lexer *lexer) {
    expect(lexer, '=');
    return expect_string(lexer);
}

static void parse_target(Lexer *lexer, Module *module) {
    if (accept_word(lexer, "triple"))
        module->triple = parse_assigned_string(lexer);
    else if (accept_word(lexer, "datalayout"))
        parse_assigned_string(lexer); // read_data_layout has read it already
    else
        fail_expected(lexer, "'triple' or 'datalayout'");
}

static void parse_module_assembly(Lexer *lexer, Module *module, Buffer *assembly) {
    expect_word(lexer, "asm");
    Location location = lexer_location(lexer);
    for (Text rest = expect_string(lexer); rest.length;) {
        buffer_text(assembly, text_take_until(&rest, '\n'));
        buffer_char(assembly, '\n');
        array_push(lexer->arena, &module->assembly_locations, location);
    }
}

// An entry of a link-time summary: `^0 = module: (...)` or `^1 = flags: 8`.
static void skip_summary(Lexer *lexer) {
    Name kind;
    take_name(lexer);
    expect(lexer, '=');
    accept_label(lexer, &kind);
    if (peek(lexer) == '(')
        skip_brackets(lexer);
    else
        expect_number(lexer);
}

// The order of a value's uses matters only inside LLVM.
static void skip_use_order(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    if (accept_word(lexer, "uselistorder")) {
        parse_typed_constant(parser);
    } else {
        expect_word(lexer, "uselistorder_bb");
        expect_name(lexer, '@', "the name of a function");
        expect(lexer, ',');
        expect_name(lexer, '%', "the name of a block");
    }
    expect(lexer, ',');
    if (peek(lexer) != '{')
        fail_expected_mark(lexer, '{');
    skip_brackets(lexer);
}

static _Noreturn void fail_top_level(const Lexer *lexer) {
    static const char c_starts[][12] = {"#include", "#define", "#if",      "#pragma", "int ",
                                        "void ",    "static ", "typedef ", "struct ", "extern ",
                                        "char ",    "using ",  "unsigned "};
    Text rest = {lexer->at, (uint32_t)(lexer->end - lexer->at)};
    for (size_t i = 0; i < COUNT_OF(c_starts); i++)
        if (text_starts_with(rest, c_starts[i]))
            lexer_fail(lexer,
                       "this looks like C source, not LLVM IR; run clang -S -emit-llvm first");
    if (text_starts_with(rest, "//"))
        lexer_fail(lexer, "a comment in LLVM IR starts with ';'; if this is C source, run "
                          "clang -S -emit-llvm first");
    if (peek(lexer) == '.')
        lexer_fail(lexer,
                   "this looks like assembly, not LLVM IR; give clang -emit-llvm as well as -S");
    fail_expected(lexer, "'define', 'declare', or the definition of a @global or a %type");
}

static void parse_named_definition(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    char sigil = peek(lexer);
    NameUse name = expect_name(lexer, sigil, "a name");
    expect(lexer, '=');
    if (sigil == '@')
        parse_global_definition(parser, name);
    else if (sigil == '%')
        parse_type_definition(parser, name);
    else
        parse_comdat_definition(parser, name);
}

// Reads every definition of the module, choosing by its first character or word.
static void parse_top_level(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Module *module = &parser->top_level->module;
    Buffer assembly = {.arena = lexer->arena};
    while (lexer->at < lexer->end) {
        char first = peek(lexer);
        if (first == '!')
            parse_metadata_definition(parser);
        else if (first == '@' || first == '%' || first == '$')
            parse_named_definition(parser);
        else if (peek_word(lexer, "define") || peek_word(lexer, "declare"))
            parse_function_header(parser);
        else if (accept_word(lexer, "attributes"))
            parse_attribute_group(parser);
        else if (accept_word(lexer, "target"))
            parse_target(lexer, module);
        else if (accept_word(lexer, "source_filename"))
            module->source_filename = parse_assigned_string(lexer);
        else if (accept_word(lexer, "module"))
            parse_module_assembly(lexer, module, &assembly);
        else if (first == '^')
            skip_summary(lexer);
        else if (peek_word(lexer, "uselistorder") || peek_word(lexer, "uselistorder_bb"))
            skip_use_order(parser);
        else
            fail_top_level(lexer);
    }
    module->assembly = buffer_contents(&assembly);
}

static void finish_module(Parser *parser) {
    TextModule *reader = parser->top_level;
    check_all_defined(&reader->named_types, '%', "type");
    check_all_defined(&reader->globals, '@', "global");
    check_all_defined(&reader->comdats, '$', "comdat");
    type_table_settle(&reader->types);
    finish_metadata(reader);
    array_for_each (global, &reader->module.globals) {
        GlobalEntry *entry = (GlobalEntry *)*global;
        bool is_function = entry->global.kind == GLOBAL_FUNCTION;
        if (entry->taken_blocks.count && !(is_function && entry->global.is_definition))
            lexer_fail_at(&parser->lexer, entry->taken_blocks.items[0].location,
                          "'blockaddress' needs a function that this file defines");
        finish_attributes(parser, entry);
    }
}

ModuleReader parse_module(Text input, const DataLayout *layout, Arena *arena) {
    TextModule *reader = arena_new(arena, TextModule, 1);
    memset(reader, 0, offsetof(TextModule, keywords));
    keyword_table_fill(&reader->keywords);
    type_table_start(&reader->types, layout, arena);
    note_common_types(reader);
    reader->module.layout = layout;
    reader->lexer = lexer_start(input, &reader->keywords, arena);
    reader->named_types.names = reader->comdats.names = reader->globals.names =
        name_table(0, arena);
    reader->group_names = reader->nodes = name_table(input.length / BYTES_FOR_EACH_NUMBER, arena);
    Parser parser = {
        .lexer = reader->lexer, .module = reader, .top_level = reader, .types = &reader->types};
    parse_top_level(&parser);
    finish_module(&parser);
    return (ModuleReader){&reader->module, &reader->types, .text = reader};
}

// Finds `target triple` or `target datalayout` without parsing the module. It is nearly always
// among the first lines, but may be anywhere.
Text parse_target_line(Text input, TargetFact fact, Location *location, Arena *arena) {
    const char *word = fact == TARGET_TRIPLE ? "triple" : "datalayout";
    Lexer lexer = lexer_start(input, NULL, arena);
    if (!strstr(input.bytes, word))
        return TEXT("");
    while (lexer.at < lexer.end) {
        if (accept_word(&lexer, "target") && accept_word(&lexer, word)) {
            expect(&lexer, '=');
            *location = lexer_location(&lexer);
            return expect_string(&lexer);
        }
        if (peek(&lexer) == '"')
            advance(&lexer, skip_string(&lexer, lexer.at));
        else if (lexer.at < lexer.end)
            advance(&lexer, byte_is(peek(&lexer), BYTE_NAME) ? skip_name(lexer.at) : lexer.at + 1);
    }
    return TEXT("");
}
