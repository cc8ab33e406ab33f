// Metadata. A definition is only skipped and its place noted; the few nodes that bear on code are
// read from there when something refers to them. debug.c reads debug information.
#include "read/module_metadata.h"
#include "read/text/parser.h"

// The kind of an attachment, or the name of a list or of a specialised node. It may hold escapes.
static Text take_metadata_name(Lexer *lexer) {
    const char *start = lexer->at + 1;
    const char *end = skip_name(start);
    while (UNLIKELY(*end == '\\'))
        end = skip_name(end + 1);
    advance(lexer, end);
    return (Text){start, (uint32_t)(end - start)};
}

// `!{...}` or `!DIThing(...)`.
static void skip_node_contents(Lexer *lexer) {
    if (peek(lexer) != '!')
        fail_expected(lexer, "a metadata node");
    char opening = take_metadata_name(lexer).length ? '(' : '{';
    if (peek(lexer) != opening)
        fail_expected_mark(lexer, opening);
    skip_brackets(lexer);
}

static DebugId find_number(const Parser *parser, NameUse use) {
    DebugId number = name_table_find(&parser->module->nodes, use.name);
    if (UNLIKELY(!number))
        lexer_fail_at(&parser->lexer, use.location,
                      "the metadata node !%u is not defined; if the metadata was filtered out of "
                      "this text, remove the references to it too",
                      use.name.key);
    return number;
}

DebugId take_node_number(Parser *parser) {
    return find_number(parser, expect_name(&parser->lexer, '!', "a node"));
}

// A node by number or in place. Returns where its contents are.
static inline Location parse_node(Parser *parser, DebugId *number) {
    Lexer *lexer = &parser->lexer;
    Location location = lexer_location(lexer);
    if (LIKELY(starts_numbered_node(lexer))) {
        NameUse use = {take_name(lexer), location};
        *number = find_number(parser, use);
        return parser->module->node_contents.items[*number - 1];
    }
    *number = 0;
    skip_node_contents(lexer);
    return location;
}

// Makes a second cursor, on the first element of a node. Returns false if it is not a plain tuple.
static bool open_tuple(const Parser *parser, Location contents, Lexer *tuple) {
    *tuple = parser->lexer;
    tuple->at = tuple->start + contents;
    return accept(tuple, '!') && accept(tuple, '{');
}

static bool accept_metadata_string(Lexer *lexer, Text *string) {
    if (peek(lexer) != '!' || *skip_blanks(lexer, lexer->at + 1) != '"')
        return false;
    expect(lexer, '!');
    *string = expect_string(lexer);
    return true;
}

// An element such as `i32 7` or `i1 true`.
static bool accept_metadata_integer(Lexer *lexer, int64_t *integer) {
    uint64_t value = 0;
    if (peek(lexer) != 'i' || !is_digit(lexer->at[1]))
        return false;
    advance(lexer, skip_name(lexer->at));
    bool is_negative = peek(lexer) == '-';
    if (accept_word(lexer, "true"))
        value = 1;
    else if (is_digit(lexer->at[is_negative]))
        advance(lexer, scan_digits(lexer->at + is_negative, &value));
    else if (!accept_word(lexer, "false"))
        return false;
    *integer = (int64_t)(is_negative ? -value : value);
    return true;
}

// ---- The top level ----

static void note_node_use(Parser *parser, Global *global, Text name) {
    Lexer *lexer = &parser->lexer;
    array_push(lexer->arena, &parser->top_level->node_uses,
               (NodeUse){global, name, lexer_location(lexer)});
    if (starts_numbered_node(lexer))
        take_name(lexer);
    else
        skip_node_contents(lexer);
}

void parse_global_attachment(Parser *parser, Global *global) {
    note_node_use(parser, global, take_metadata_name(&parser->lexer));
}

static void parse_named_list(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Text name = take_metadata_name(lexer);
    expect(lexer, '=');
    expect(lexer, '!');
    expect(lexer, '{');
    for (bool has_more = peek(lexer) != '}'; has_more; has_more = accept(lexer, ','))
        note_node_use(parser, NULL, name);
    expect(lexer, '}');
}

void parse_metadata_definition(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    if (!starts_numbered_node(lexer)) {
        parse_named_list(parser);
        return;
    }
    NameUse use = expect_name(lexer, '!', "a node");
    TextModule *reader = parser->top_level;
    uint32_t *number = name_table_entry(&reader->nodes, use.name);
    if (*number)
        lexer_fail_at(lexer, use.location, "!%u is already defined", use.name.key);
    expect(lexer, '=');
    accept_word(lexer, "distinct");
    array_push(lexer->arena, &reader->node_contents, lexer_location(lexer));
    *number = reader->node_contents.count;
    skip_node_contents(lexer);
}

static void read_module_flag(const Parser *parser, Location contents, Module *module) {
    Lexer tuple;
    ModuleFlag flag = {0};
    int64_t behaviour = 0;
    if (!open_tuple(parser, contents, &tuple) || !accept_metadata_integer(&tuple, &behaviour) ||
        !accept(&tuple, ',') || !accept_metadata_string(&tuple, &flag.key) || !accept(&tuple, ','))
        fail_expected(&tuple, "a module flag of the form !{i32 1, !\"name\", value}");
    if (!accept_metadata_integer(&tuple, &flag.integer))
        accept_metadata_string(&tuple, &flag.string);
    array_push(tuple.arena, &module->flags, flag);
}

static Constant *metadata_string(const Parser *parser, Text string) {
    Folder folder = parser_folder(parser, lexer_location(&parser->lexer));
    Constant *constant =
        constant_new(&folder, CONSTANT_METADATA, parser->types->simple[TYPE_METADATA]);
    constant->string = string;
    return constant;
}

static const Constant *parse_tuple_element(Parser *parser) {
    Text string;
    DebugId number = 0;
    if (accept_metadata_string(&parser->lexer, &string))
        return metadata_string(parser, string);
    if (peek(&parser->lexer) == '!')
        parse_node(parser, &number);
    else if (!accept_word(&parser->lexer, "null"))
        return parse_typed_constant(parser);
    return NULL;
}

static MetadataTuple parse_tuple(Parser *parser, Location contents) {
    Lexer *lexer = &parser->lexer;
    ARRAY(const Constant *) elements = {0};
    if (!open_tuple(parser, contents, lexer))
        lexer_fail_at(lexer, contents, "a plain node, of the form !{...}, is needed here");
    for (bool has_more = peek(lexer) != '}'; has_more; has_more = accept(lexer, ','))
        array_push(lexer->arena, &elements, parse_tuple_element(parser));
    expect(lexer, '}');
    return (MetadataTuple){elements.items, elements.count, contents};
}

static void follow_node_use(Parser *parser, const NodeUse *use, Module *module) {
    Arena *arena = parser->lexer.arena;
    DebugId number = 0;
    parser->lexer.at = parser->lexer.start + use->location;
    Location contents = parse_node(parser, &number);
    refuse_metadata(use->global ? REQUEST_ATTACHMENT : REQUEST_LIST, use->name, use->location,
                    arena->failure);
    if (use->global) {
        if (attachment_matters(use->name))
            attach_metadata(&use->global->metadata, use->name, parse_tuple(parser, contents),
                            arena);
    } else if (text_is(use->name, "llvm.module.flags")) {
        read_module_flag(parser, contents, module);
    } else if (named_list_matters(use->name)) {
        add_to_named_list(module, use->name, parse_tuple(parser, contents), arena);
    }
}

void finish_metadata(TextModule *reader) {
    Parser parser = {.lexer = reader->lexer, .module = reader, .types = &reader->types};
    array_for_each (use, &reader->node_uses)
        follow_node_use(&parser, use, &reader->module);
    if (module_has_debug_version(&reader->module))
        parse_debug_info(reader);
}

// ---- Bodies ----

// Weights are only a hint, so any that do not fit the branch are ignored.
static const uint32_t *read_weights(const Parser *parser, Location contents, uint32_t count) {
    Lexer tuple;
    Text word;
    if (!open_tuple(parser, contents, &tuple) || !accept_metadata_string(&tuple, &word) ||
        !text_is(word, "branch_weights"))
        return NULL;
    uint32_t *weights = arena_new(tuple.arena, uint32_t, count);
    uint32_t found = 0;
    while (accept(&tuple, ',')) {
        int64_t weight = 0;
        if (!found && accept_metadata_string(&tuple, &word)) // where the weights came from
            continue;
        if (found == count || !accept_metadata_integer(&tuple, &weight))
            return NULL;
        weights[found++] = (uint32_t)weight;
    }
    return found == count ? weights : NULL;
}

static void read_source_cookie(const Parser *parser, Location contents, Instruction *instruction) {
    Lexer tuple;
    int64_t cookie = 0;
    if (open_tuple(parser, contents, &tuple) && accept_metadata_integer(&tuple, &cookie))
        set_source_cookie(instruction, cookie);
}

// Whether the word "distinct" may stand between a node's '=' and its contents.
static bool may_be_distinct(const char *contents) {
    while (contents[-1] == ' ' || contents[-1] == '\t')
        contents--;
    return contents[-1] != '=';
}

static bool accept_node_element(const TextModule *module, Lexer *tuple, NodeElement *element) {
    if (starts_numbered_node(tuple)) {
        *element =
            (NodeElement){ELEMENT_NODE, .node = name_table_find(&module->nodes, take_name(tuple))};
        return element->node;
    }
    element->kind = peek(tuple) == '!' ? ELEMENT_STRING : ELEMENT_INTEGER;
    return accept_metadata_string(tuple, &element->string) ||
           accept_metadata_integer(tuple, &element->integer);
}

static bool list_node_elements(const NodeSource *source, uint32_t node, NodeElements *elements) {
    const Parser *parser = source->reader;
    Location contents = parser->module->node_contents.items[node - 1];
    Lexer tuple;
    if (may_be_distinct(parser->lexer.start + contents) || !open_tuple(parser, contents, &tuple))
        return false;
    do {
        if (!accept_node_element(parser->module, &tuple, array_add(source->arena, elements)))
            return false;
    } while (accept(&tuple, ','));
    return peek(&tuple) == '}';
}

static void read_access_tag(const Parser *parser, DebugId number, Instruction *instruction) {
    if (parser->access_tags && number)
        attach_access_tag(parser->access_tags,
                          &(NodeSource){list_node_elements, parser, parser->lexer.arena}, number,
                          instruction);
}

// Reads `!kind !node`. Depending on the kind, that gives the instruction a source position, an
// assignment's id, an access tag, a source cookie, branch weights or a flag. Other kinds are
// ignored, unless they are refused.
void parse_attachment(Parser *parser, Instruction *instruction, Block *block) {
    Lexer *lexer = &parser->lexer;
    if (UNLIKELY(peek(lexer) != '!'))
        fail_expected(lexer, "metadata after this comma, since the instruction is complete");
    const char *start = lexer->at++;
    int32_t kind = accept_keyword(lexer, KEYWORDS_ATTACHMENT);
    if (kind == NO_KEYWORD || kind == WORD_REFUSED_ATTACHMENT) {
        lexer->at = start;
        Text name = take_metadata_name(lexer);
        if (UNLIKELY(kind == WORD_REFUSED_ATTACHMENT))
            refuse_metadata(REQUEST_ATTACHMENT, name, instruction->location, lexer->arena->failure);
    }
    Function *function = parser->function;
    if (kind == WORD_DEBUG_LOCATION && function->debug) {
        instruction->debug_location = parse_position(parser);
        return;
    }
    DebugId number = 0;
    Location contents = parse_node(parser, &number);
    if (function->debug && debug_kind(parser->module->module.debug, number) == DEBUG_ASSIGNMENT)
        array_push(lexer->arena, &function->debug->stores,
                   (AssigningStore){function->instructions.count - 1, number});
    else if (kind == WORD_ACCESS_TAG)
        read_access_tag(parser, number, instruction);
    else if (kind == WORD_SOURCE_COOKIE)
        read_source_cookie(parser, contents, instruction);
    else if (kind == WORD_PROFILE && block && block->successor_count > 1)
        block->weights = read_weights(parser, contents, block->successor_count);
    else if (kind != WORD_PROFILE && kind != WORD_DEBUG_LOCATION && kind != NO_KEYWORD)
        instruction->flags |= (uint16_t)kind;
}

const Constant *parse_metadata_argument(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Constant *constant = metadata_string(parser, TEXT(""));
    if (peek(lexer) != '!') {
        const Type *type = parse_type(parser);
        if (peek(lexer) == '%')
            take_name(lexer);
        else
            parse_constant(parser, type);
    } else if (!accept_metadata_string(lexer, &constant->string)) {
        Lexer tuple;
        Text string;
        DebugId number = 0;
        if (open_tuple(parser, parse_node(parser, &number), &tuple) &&
            accept_metadata_string(&tuple, &string) && peek(&tuple) == '}')
            constant->string = string;
    }
    return constant;
}
