// Types. The typed pointers of LLVM 14 are read as plain pointers.
#include "read/text/parser.h"

const Type *parse_address_space(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Location location = lexer_location(lexer);
    if (!accept_word(lexer, "addrspace"))
        return parser->types->simple[TYPE_POINTER];
    expect(lexer, '(');
    uint64_t address_space = 0;
    if (peek(lexer) == '"') // "A", "G" or "P": all are 0 on these targets
        expect_string(lexer);
    else
        address_space = expect_number(lexer);
    expect(lexer, ')');
    return type_pointer(parser->types, address_space, location);
}

static void push_type(Parser *parser) {
    array_push(parser->lexer.arena, &parser->type_stack, parse_type(parser));
}

// The members stay valid until the next push.
static void pop_members(Parser *parser, Type *description, uint32_t base) {
    description->count = parser->type_stack.count - base;
    description->members = description->count ? parser->type_stack.items + base : NULL;
    parser->type_stack.count = base;
}

const Type *pop_function_type(Parser *parser, Type description, uint32_t base, Location location) {
    description.kind = TYPE_FUNCTION;
    pop_members(parser, &description, base);
    return type_intern(parser->types, &description, location);
}

static bool starts_struct(const Lexer *lexer) {
    return peek(lexer) == '{' || (peek(lexer) == '<' && *skip_blanks(lexer, lexer->at + 1) == '{');
}

static Type parse_struct_body(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Type description = {.kind = TYPE_STRUCT, .is_packed = accept(lexer, '<')};
    uint32_t base = parser->type_stack.count;
    expect(lexer, '{');
    if (peek(lexer) != '}') {
        do
            push_type(parser);
        while (accept(lexer, ','));
    }
    expect(lexer, '}');
    if (description.is_packed)
        expect(lexer, '>');
    pop_members(parser, &description, base);
    return description;
}

// The `x` of a vector or array type is not read as a word, since no space need follow: <4 xi32>.
static void expect_times(Lexer *lexer) {
    if (!accept(lexer, 'x'))
        fail_expected(lexer, "'x' and the type of the elements");
}

static Type parse_sequence_body(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Type description = {.kind = peek(lexer) == '<' ? TYPE_VECTOR : TYPE_ARRAY};
    advance(lexer, lexer->at + 1);
    if (description.kind == TYPE_VECTOR && accept_word(lexer, "vscale")) {
        description.is_scalable = true;
        expect_times(lexer);
    }
    description.count =
        peek(lexer) == 'u' && lexer->at[1] == '0' && lexer->at[2] == 'x'
            ? parse_number(parser, type_integer(parser->types, 64, NO_LOCATION))->bits
            : expect_number(lexer);
    expect_times(lexer);
    description.element = parse_type(parser);
    expect(lexer, description.kind == TYPE_VECTOR ? '>' : ']');
    return description;
}

static const Type *parse_composite_type(Parser *parser) {
    Location location = lexer_location(&parser->lexer);
    parser_descend(parser);
    Type description =
        starts_struct(&parser->lexer) ? parse_struct_body(parser) : parse_sequence_body(parser);
    parser->depth--;
    return type_intern(parser->types, &description, location);
}

static const Type *parse_function_type(Parser *parser, const Type *result) {
    Lexer *lexer = &parser->lexer;
    Location location = lexer_location(lexer);
    Type description = {.element = result};
    uint32_t base = parser->type_stack.count;
    parser_descend(parser);
    expect(lexer, '(');
    if (peek(lexer) != ')') {
        do {
            description.is_variadic = accept_ellipsis(lexer);
            if (!description.is_variadic)
                push_type(parser);
        } while (!description.is_variadic && accept(lexer, ','));
    }
    expect(lexer, ')');
    parser->depth--;
    return pop_function_type(parser, description, base, location);
}

static const Type *parse_named_type(Parser *parser) {
    Arena *arena = parser->lexer.arena;
    NameUse use = expect_name(&parser->lexer, '%', "a type");
    if (parser->top_level) {
        Entity *entity = namespace_use(&parser->top_level->named_types, use);
        if (!entity->type)
            entity->type = type_declare_struct(parser->types, name_text(use.name, arena));
        return entity->type;
    }
    const Entity *entity = namespace_find(&parser->module->named_types, use.name);
    if (!entity)
        fail_at(arena->failure, use.location,
                "expected a type, but no type is named %s; if that is a value, put its type "
                "before it",
                name_spelling('%', use.name, arena));
    return entity->type;
}

static const Type *parse_unusual_type(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Location location = lexer_location(lexer);
    if (accept_word(lexer, "x86_mmx")) {
        const Type *element = type_integer(parser->types, 64, location);
        return type_intern(parser->types,
                           &(Type){.kind = TYPE_VECTOR, .count = 1, .element = element}, location);
    }
    if (peek_word(lexer, "x86_amx") || peek_word(lexer, "target"))
        lexer_fail(lexer, "types that belong to one processor's extensions are not supported");
    fail_expected(lexer, "a type such as i32, double or ptr");
}

static const Type *parse_primary_type(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    const char *at = lexer->at;
    // The byte types b8, b16 and so on differ from integers only to an optimiser.
    if ((at[0] == 'i' || at[0] == 'b') && is_digit(at[1])) {
        uint64_t bits = 0;
        const char *end = scan_digits(at + 1, &bits);
        const Type *type = type_integer(parser->types, end - at > EXACT_DIGITS ? UINT64_MAX : bits,
                                        lexer_location(lexer));
        advance(lexer, end);
        return type;
    }
    if (accept_word(lexer, "ptr"))
        return parse_address_space(parser);
    if (at[0] == '%')
        return parse_named_type(parser);
    if (at[0] == '[' || at[0] == '<' || at[0] == '{')
        return parse_composite_type(parser);
    int32_t kind = accept_keyword(lexer, KEYWORDS_TYPE);
    return kind == NO_KEYWORD ? parse_unusual_type(parser) : parser->types->simple[kind];
}

const Type *parse_type_fully(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    const Type *type = parse_primary_type(parser);
    for (;;) {
        if (peek(lexer) == '(') {
            type = parse_function_type(parser, type);
        } else if (peek(lexer) == '*' || peek_word(lexer, "addrspace")) {
            parser->pointee = type;
            type = parse_address_space(parser);
            expect(lexer, '*');
        } else {
            return type;
        }
    }
}

// Fills the table of common types. If two spellings hash to one slot the later wins, so the
// commonest are last. The loser is still read correctly, by the slow path.
void note_common_types(TextModule *reader) {
    static const char spellings[][8] = {"i16,", "i16 ", "i1 t", "i1 f", "i8 0", "i8, ", "i8 %",
                                        "i1 %", "i32,", "i64,", "ptr,", "i32 ", "i64 ", "ptr "};
    // Zeros, which end the input, must not match an empty slot.
    reader->common_types[common_type_slot(0)].head = 1;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const char *spelling = spellings[i];
        uint64_t bits = 0;
        const char *end = scan_digits(spelling + 1, &bits);
        CommonType common = {.head = (uint32_t)word_load(spelling)};
        common.type = bits ? type_integer(&reader->types, bits, NO_LOCATION)
                           : reader->types.simple[TYPE_POINTER];
        end = bits ? end : spelling + strlen("ptr");
        common.length = (uint32_t)(end - spelling) + (*end == ' ');
        reader->common_types[common_type_slot(common.head)] = common;
    }
}

void parse_type_definition(Parser *parser, NameUse name) {
    Lexer *lexer = &parser->lexer;
    Namespace *named_types = &parser->top_level->named_types;
    if (!accept_word(lexer, "type"))
        fail_expected(lexer, "'type' (an instruction can only stand inside a function)");
    bool is_opaque = accept_word(lexer, "opaque");
    if (!is_opaque && !starts_struct(lexer)) {
        const Type *type = parse_type(parser);
        Entity *entity = namespace_define(named_types, '%', name);
        if (entity->type)
            lexer_fail_at(lexer, name.location,
                          "only a struct type may be used before its definition");
        entity->type = type;
        return;
    }
    Entity *entity = namespace_define(named_types, '%', name);
    if (!entity->type)
        entity->type = type_declare_struct(parser->types, name_text(name.name, lexer->arena));
    Type *type = (Type *)entity->type;
    Type description =
        is_opaque ? (Type){.kind = TYPE_STRUCT, .is_opaque = true} : parse_struct_body(parser);
    type_define_struct(parser->types, type, &description, name.location);
}
