// Debug metadata in text. Nearly all of it is needed, so a module that has any gets every node
// parsed once the top level is known. One grammar serves all kinds of node.
#include "read/text/body.h"

typedef enum WordUse { WORD_OF_KIND, WORD_OF_FIELD, WORD_OF_VALUE } WordUse;

typedef struct Word {
    char spelling[48]; // with room to be read eight bytes at a time
    WordUse use;
    uint32_t number;
} Word;

static const Word words[] = {
#define KIND(name, spelling) {#spelling, WORD_OF_KIND, DEBUG_##name},
#define FIELD(name, spelling) {#spelling, WORD_OF_FIELD, FIELD_##name},
#define WORD(name, number) {#name, WORD_OF_VALUE, number},
    DEBUG_KINDS(KIND) DEBUG_FIELDS(FIELD)
#include "ir/debug_words.def"
};

// ---- Fields ----

// Reads a word and returns its number, or 0 if it is unknown or has another use. An unknown DW_TAG_
// or DW_ATE_ is an error, since ignoring it would describe a type wrongly.
static uint32_t take_word(Parser *parser, WordUse use) {
    Lexer *lexer = &parser->lexer;
    Text word = peek_any_word(lexer);
    if (!word.length)
        fail_expected(lexer, "a word");
    uint32_t meaning = name_table_find_hashed(&parser->module->debug_words, name_from_text(word));
    if (!meaning && (text_starts_with(word, "DW_TAG_") || text_starts_with(word, "DW_ATE_")))
        lexer_fail(lexer, "%.*s is not supported", TEXT_ARGUMENTS(word));
    advance(lexer, word.bytes + word.length);
    return meaning && words[meaning - 1].use == use ? words[meaning - 1].number : 0;
}

static bool starts_word(const Lexer *lexer) {
    return peek(lexer) >= 'A' && peek(lexer) <= 'Z';
}

static DebugField parse_integer(Lexer *lexer) {
    enum { MOST_DIGITS = 39 };
    bool is_negative = peek(lexer) == '-';
    const char *start = lexer->at + is_negative;
    uint64_t low = 0, high = 0;
    const char *end = scan_digits(start, &low);
    if (end == start || end - start > MOST_DIGITS)
        fail_expected(lexer, "a number of at most 128 bits");
    if (end - start > EXACT_DIGITS) {
        for (low = 0; start != end; start++) {
            uint64_t bottom = (low & UINT32_MAX) * 10 + (uint64_t)(*start - '0');
            high = high * 10 + (((low >> 32) * 10 + (bottom >> 32)) >> 32);
            low = low * 10 + (uint64_t)(*start - '0');
        }
    }
    advance(lexer, end);
    return is_negative ? wide_field(-low, ~high + !low, lexer->arena)
                       : wide_field(low, high, lexer->arena);
}

// A number or a word, or flags that are joined by bars.
static DebugField parse_numbers(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    DebugField field = {.kind = HOLDS_NUMBER};
    if (starts_word(lexer))
        field.number = take_word(parser, WORD_OF_VALUE);
    else
        field = parse_integer(lexer);
    while (field.kind == HOLDS_NUMBER && accept(lexer, '|'))
        field.number |=
            starts_word(lexer) ? take_word(parser, WORD_OF_VALUE) : expect_number(lexer);
    return field;
}

static DebugField parse_string(Lexer *lexer) {
    Text string = expect_string(lexer);
    return (DebugField){.kind = HOLDS_STRING, .length = string.length, .bytes = string.bytes};
}

static DebugNode parse_contents(Parser *parser);

// Reads a reference to a node, or a node written in place. The latter is added to the module's
// table. Within a body that table is frozen, so the node is dropped and 0 is returned.
static DebugId parse_node_id(Parser *parser) {
    if (starts_numbered_node(&parser->lexer))
        return take_node_number(parser);
    DebugNode node = parse_contents(parser);
    DebugInfo *info = parser->growing_debug_info;
    if (!info)
        return 0;
    array_push(parser->lexer.arena, &info->nodes, node);
    return info->nodes.count - 1;
}

static DebugField parse_field(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    if (peek(lexer) == '!' && lexer->at[1] == '"')
        lexer->at++;
    if (peek(lexer) == '"')
        return parse_string(lexer);
    if (peek(lexer) == '!')
        return (DebugField){.kind = HOLDS_NODE, .node = parse_node_id(parser)};
    if (is_digit(peek(lexer)) || peek(lexer) == '-' || starts_word(lexer))
        return parse_numbers(parser);
    if (accept_word(lexer, "true"))
        return (DebugField){.kind = HOLDS_NUMBER, .number = 1};
    if (accept_word(lexer, "null") || accept_word(lexer, "false"))
        return (DebugField){.kind = HOLDS_NOTHING};
    return (DebugField){.kind = HOLDS_CONSTANT, .constant = parse_typed_constant(parser)};
}

// ---- Nodes ----

// Leaves the fields on the stack.
static void parse_fields(Parser *parser, bool are_named, char closing) {
    Lexer *lexer = &parser->lexer;
    for (bool has_more = peek(lexer) != closing; has_more; has_more = accept(lexer, ',')) {
        FieldName name = FIELD_OTHER;
        if (are_named) {
            name = take_word(parser, WORD_OF_FIELD);
            expect(lexer, ':');
        }
        DebugField field = parse_field(parser);
        field.name = (uint8_t)name;
        if (name || !are_named)
            array_push(lexer->arena, &parser->field_stack, field);
    }
    expect(lexer, closing);
}

// Reads `!{...}` or `!DIKind(...)`. The fields of a kind that is unknown are skipped. The fields of
// an expression are stored as bare words.
static DebugNode parse_contents(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    DebugNode node = {DEBUG_TUPLE, lexer_location(lexer), 0, {0}};
    uint32_t base = parser->field_stack.count;
    parser_descend(parser);
    expect(lexer, '!');
    if (accept(lexer, '{')) {
        parse_fields(parser, false, '}');
    } else {
        node.kind = (uint8_t)take_word(parser, WORD_OF_KIND);
        if (node.kind == DEBUG_OTHER && peek(lexer) == '(') {
            skip_brackets(lexer);
        } else {
            expect(lexer, '(');
            parse_fields(parser, node.kind != DEBUG_EXPRESSION, ')');
        }
    }
    parser->depth--;
    node.count = parser->field_stack.count - base;
    parser->field_stack.count = base;
    const DebugField *fields = parser->field_stack.items + base;
    if (node.kind != DEBUG_EXPRESSION) {
        node.fields = arena_copy(lexer->arena, DebugField, fields, node.count);
        return node;
    }
    uint64_t *operations = arena_new(lexer->arena, uint64_t, node.count);
    for (uint32_t i = 0; i < node.count; i++)
        operations[i] = fields[i].kind == HOLDS_NUMBER ? fields[i].number : 0;
    node.words = operations;
    return node;
}

// Parses every numbered node, from the places that were noted while skimming. Then follows the
// references to them from globals and from llvm.dbg.cu.
void parse_debug_info(TextModule *reader) {
    Arena *arena = reader->lexer.arena;
    DebugInfo *info = arena_zeroed(arena, DebugInfo, 1);
    Parser parser = {.lexer = reader->lexer,
                     .module = reader,
                     .types = &reader->types,
                     .growing_debug_info = info};
    Lexer *lexer = &parser.lexer;
    reader->debug_words = name_table(0, arena);
    for (uint32_t i = 0; i < COUNT_OF(words); i++)
        *name_table_entry(&reader->debug_words, name_from_text(text_from(words[i].spelling))) =
            i + 1;

    uint32_t count = reader->node_contents.count;
    array_reserve(arena, &info->nodes, count + count / 8 + 1);
    info->nodes.items[0] = (DebugNode){.location = NO_LOCATION};
    info->nodes.count = count + 1;
    for (DebugId id = 1; id <= count; id++) {
        lexer->at = lexer->start + reader->node_contents.items[id - 1];
        DebugNode node = parse_contents(&parser);
        info->nodes.items[id] = node;
    }
    array_for_each (use, &reader->node_uses) {
        if (!text_is(use->name, use->global ? "dbg" : "llvm.dbg.cu"))
            continue;
        lexer->at = lexer->start + use->location;
        DebugId id = parse_node_id(&parser);
        if (use->global)
            array_push(arena, &info->attachments, (DebugAttachment){use->global, id});
        else
            array_push(arena, &info->units, id);
        if (use->global && use->global->kind == GLOBAL_FUNCTION)
            ((GlobalEntry *)use->global)->subprogram = id;
    }
    reader->module.debug = info;
}

// ---- Bodies ----

static DebugNode parse_any_node(Parser *parser) {
    return starts_numbered_node(&parser->lexer)
               ? parser->module->module.debug->nodes.items[take_node_number(parser)]
               : parse_contents(parser);
}

uint32_t parse_position(Parser *parser) {
    DebugNode node = parse_any_node(parser);
    return add_position(parser->function, node_position(&node), parser->lexer.arena);
}

static DebugExpression parse_expression(Parser *parser) {
    DebugNode node = parse_any_node(parser);
    return node_expression(&node);
}

static void parse_record_operand(Body *body) {
    Parser *parser = &body->parser;
    Lexer *lexer = &parser->lexer;
    IndexArray *operands = &parser->function->debug->operands;
    ValueId value = NO_VALUE;
    if (peek(lexer) == '!') {
        parse_any_node(parser);
    } else {
        const Type *type = parse_type(parser);
        if (peek(lexer) == '%')
            parse_debug_use(body, type, operands->count);
        else
            value =
                add_debug_constant(parser->function, parse_constant(parser, type), lexer->arena);
    }
    array_push(lexer->arena, operands, value);
}

static void parse_record_operands(Body *body, DebugRecord *record) {
    Lexer *lexer = &body->parser.lexer;
    const IndexArray *operands = &body->parser.function->debug->operands;
    record->first_operand = operands->count;
    if (accept_word(lexer, "!DIArgList")) {
        expect(lexer, '(');
        for (bool has_more = peek(lexer) != ')'; has_more; has_more = accept(lexer, ','))
            parse_record_operand(body);
        expect(lexer, ')');
    } else {
        parse_record_operand(body);
    }
    record->operand_count = operands->count - record->first_operand;
}

// Takes the separator before an argument of a record. In a call of llvm.dbg.*, also takes its type.
static void begin_argument(Lexer *lexer, char separator, bool is_call) {
    expect(lexer, separator);
    if (is_call && accept_word(lexer, "i64")) { // an offset, in the old form of llvm.dbg.value
        expect_number(lexer);
        expect(lexer, ',');
    }
    if (is_call)
        expect_word(lexer, "metadata");
}

// Reads a record's arguments and appends the record. A call has no argument for its position:
// parse_statement takes that from its !dbg attachment.
void parse_record_arguments(Body *body, DebugRecordKind kind, bool is_call) {
    Parser *parser = &body->parser;
    Lexer *lexer = &parser->lexer;
    Function *function = parser->function;
    DebugRecord record = {.kind = kind, .before = function->instructions.count - is_call};
    begin_argument(lexer, '(', is_call);
    if (kind == DBG_LABEL) {
        record.variable = parse_node_id(parser);
    } else {
        parse_record_operands(body, &record);
        begin_argument(lexer, ',', is_call);
        record.variable = parse_node_id(parser);
        begin_argument(lexer, ',', is_call);
        record.expression = parse_expression(parser);
    }
    if (kind == DBG_ASSIGN) {
        begin_argument(lexer, ',', is_call);
        record.assignment = parse_node_id(parser);
        begin_argument(lexer, ',', is_call);
        record.address = function->debug->operands.count;
        parse_record_operand(body);
        begin_argument(lexer, ',', is_call);
        record.address_expression = parse_expression(parser);
    }
    if (!is_call) {
        expect(lexer, ',');
        record.position = parse_position(parser);
    }
    expect(lexer, ')');
    array_push(lexer->arena, &function->debug->records, record);
}

void parse_debug_record(Body *body) {
    Lexer *lexer = &body->parser.lexer;
    DebugRecordKind kind = DBG_VALUE;
    if (accept_word(lexer, "#dbg_declare"))
        kind = DBG_DECLARE;
    else if (accept_word(lexer, "#dbg_assign"))
        kind = DBG_ASSIGN;
    else if (accept_word(lexer, "#dbg_label"))
        kind = DBG_LABEL;
    else if (!accept_word(lexer, "#dbg_value") && !accept_word(lexer, "#dbg_declare_value"))
        fail_expected(lexer, "an instruction or a debug record");
    if (body->parser.function->debug)
        parse_record_arguments(body, kind, false);
    else if (peek(lexer) == '(')
        skip_brackets(lexer);
    else
        fail_expected_mark(lexer, '(');
}
