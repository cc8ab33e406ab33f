// Variables, aliases, comdats and the headers of functions.
#include "read/text/parser.h"

static GlobalEntry *entry_of(Entity *entity, Name name, Arena *arena) {
    if (!entity->entry) {
        entity->entry = arena_zeroed(arena, GlobalEntry, 1);
        entity->entry->global.name = name_text(name, arena);
        entity->entry->global.is_numbered = !name.bytes;
    }
    return entity->entry;
}

const Global *use_global(Parser *parser, NameUse use) {
    Arena *arena = parser->lexer.arena;
    if (parser->top_level)
        return &entry_of(namespace_use(&parser->top_level->globals, use), use.name, arena)->global;
    const Entity *entity = namespace_find(&parser->module->globals, use.name);
    if (UNLIKELY(!entity))
        fail_at(arena->failure, use.location, "%s is neither defined nor declared in this file%s",
                name_spelling('@', use.name, arena),
                name_table_suggest(&parser->module->globals.names, '@', use.name, "", arena));
    return &entity->entry->global;
}

// What stands between the name, or "define", and the type.
typedef struct Qualifiers {
    int32_t linkage; // or NO_KEYWORD
    Visibility visibility;
    TlsModel tls;
    DllStorage dll_storage;
    bool is_dso_local, has_unnamed_address;
} Qualifiers;

static TlsModel parse_tls_model(Lexer *lexer) {
    if (!accept(lexer, '('))
        return TLS_GENERAL_DYNAMIC;
    TlsModel model = TLS_LOCAL_EXEC;
    if (accept_word(lexer, "localdynamic"))
        model = TLS_LOCAL_DYNAMIC;
    else if (accept_word(lexer, "initialexec"))
        model = TLS_INITIAL_EXEC;
    else if (!accept_word(lexer, "localexec"))
        fail_expected(lexer, "localdynamic, initialexec or localexec");
    expect(lexer, ')');
    return model;
}

static Qualifiers parse_qualifiers(Lexer *lexer) {
    Qualifiers qualifiers = {.linkage = accept_keyword(lexer, KEYWORDS_LINKAGE)};
    for (;;) {
        switch (accept_keyword(lexer, KEYWORDS_QUALIFIER)) {
        case NO_KEYWORD: return qualifiers;
        case WORD_DSO_LOCAL: qualifiers.is_dso_local = true; break;
        case WORD_DLL_IMPORT: qualifiers.dll_storage = DLL_IMPORT; break;
        case WORD_DLL_EXPORT: qualifiers.dll_storage = DLL_EXPORT; break;
        case WORD_HIDDEN: qualifiers.visibility = VISIBILITY_HIDDEN; break;
        case WORD_PROTECTED: qualifiers.visibility = VISIBILITY_PROTECTED; break;
        case WORD_THREAD_LOCAL: qualifiers.tls = parse_tls_model(lexer); break;
        case WORD_UNNAMED_ADDRESS: qualifiers.has_unnamed_address = true; break;
        default: break;
        }
    }
}

static GlobalEntry *define_global(Parser *parser, NameUse name, const Qualifiers *qualifiers) {
    Module *module = &parser->top_level->module;
    Arena *arena = parser->lexer.arena;
    if (name.name.bytes && !name.name.length)
        name.name = name_from_number(parser->top_level->next_global_number);
    if (!name.name.bytes)
        parser->top_level->next_global_number = name.name.key + 1;
    GlobalEntry *entry =
        entry_of(namespace_define(&parser->top_level->globals, '@', name), name.name, arena);
    Global *global = &entry->global;
    Linkage linkage = qualifiers->linkage == NO_KEYWORD ? LINKAGE_EXTERNAL : qualifiers->linkage;
    global->number = module->globals.count;
    global->location = name.location;
    global->linkage = linkage;
    global->visibility = qualifiers->visibility;
    global->tls = qualifiers->tls;
    global->dll_storage = qualifiers->dll_storage;
    global->has_unnamed_address = qualifiers->has_unnamed_address;
    global->is_dso_local = qualifiers->is_dso_local || global_is_implicitly_local(global);
    array_push(arena, &module->globals, global);
    return entry;
}

static void set_pointer_type(const Parser *parser, Global *global, const Type *type) {
    if (global->pointer_type && global->pointer_type != type)
        lexer_fail_at(&parser->lexer, global->location, "%s has the type %s, but was used as %s",
                      global_spelling(global, parser->lexer.arena), parser_spell(parser, type),
                      parser_spell(parser, global->pointer_type));
    global->pointer_type = type;
}

// ---- Comdats ----

static Comdat *comdat_of(Entity *entity, Name name, Arena *arena) {
    if (!entity->comdat) {
        entity->comdat = arena_zeroed(arena, Comdat, 1);
        entity->comdat->name = name_text(name, arena);
    }
    return entity->comdat;
}

void parse_comdat_definition(Parser *parser, NameUse name) {
    Lexer *lexer = &parser->lexer;
    Comdat *comdat = comdat_of(namespace_define(&parser->top_level->comdats, '$', name), name.name,
                               lexer->arena);
    expect_word(lexer, "comdat");
    comdat->deduplicates =
        !accept_word(lexer, "nodeduplicate") && !accept_word(lexer, "noduplicates");
    if (!comdat->deduplicates || accept_word(lexer, "any"))
        return;
    if (accept_word(lexer, "exactmatch"))
        comdat->choice = COMDAT_EXACT_MATCH;
    else if (accept_word(lexer, "largest"))
        comdat->choice = COMDAT_LARGEST;
    else if (accept_word(lexer, "samesize"))
        comdat->choice = COMDAT_SAME_SIZE;
    else
        fail_expected(lexer, "'any', 'exactmatch', 'largest', 'nodeduplicate' or 'samesize'");
}

// A comdat without a name is named after its global.
static const Comdat *parse_comdat_use(Parser *parser, NameUse name) {
    Lexer *lexer = &parser->lexer;
    if (accept(lexer, '(')) {
        name = expect_name(lexer, '$', "the name of a comdat");
        expect(lexer, ')');
    }
    return comdat_of(namespace_use(&parser->top_level->comdats, name), name.name, lexer->arena);
}

// What may follow both a variable and a function. Returns false if nothing of the kind does.
static bool parse_placement(Parser *parser, Global *global, NameUse name) {
    Lexer *lexer = &parser->lexer;
    if (accept_word(lexer, "align"))
        global->alignment = parse_storage_alignment(lexer);
    else if (accept_word(lexer, "comdat"))
        global->comdat = parse_comdat_use(parser, name);
    else if (accept_word(lexer, "section"))
        global->section = expect_string(lexer);
    else if (peek_word(lexer, "partition"))
        lexer_fail(lexer, "partitions are not supported");
    else
        return false;
    return true;
}

// ---- Variables and aliases ----

static void parse_variable_details(Parser *parser, GlobalEntry *entry, NameUse name) {
    Lexer *lexer = &parser->lexer;
    Global *global = &entry->global;
    while (accept(lexer, ',')) {
        if (parse_placement(parser, global, name))
            continue;
        if (peek(lexer) == '!')
            parse_global_attachment(parser, global);
        else if (accept_word(lexer, "code_model"))
            global->is_large = text_is(expect_string(lexer), "large");
        else if (peek_word(lexer, "sanitize_memtag"))
            lexer_fail(lexer, "tagging the memory of globals is not supported");
        else if (!accept_word(lexer, "no_sanitize_address") &&
                 !accept_word(lexer, "no_sanitize_hwaddress") &&
                 !accept_word(lexer, "sanitize_address_dyninit"))
            fail_expected(lexer, "'align', 'section', 'comdat' or metadata");
    }
    entry->attributes_start = lexer_location(lexer);
    entry->attributes = parse_function_attributes(parser);
}

// The type of the aliasee is left out before some expressions, since it is the result's.
static const Constant *parse_aliasee(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    const char *start = lexer->at;
    bool is_expression = accept_keyword(lexer, KEYWORDS_OPCODE) != NO_KEYWORD;
    lexer->at = start;
    return is_expression ? parse_constant_expression(parser) : parse_typed_constant(parser);
}

static void parse_alias(Parser *parser, Global *global) {
    Lexer *lexer = &parser->lexer;
    global->is_definition = true;
    global->value_type = parse_type(parser);
    expect(lexer, ',');
    Location location = lexer_location(lexer);
    global->initializer = parse_aliasee(parser);
    if (global->initializer->type->kind != TYPE_POINTER)
        lexer_fail_at(lexer, location, "an alias or ifunc must refer to a pointer");
    set_pointer_type(parser, global, global->initializer->type);
}

static void parse_variable(Parser *parser, Global *global, const Qualifiers *qualifiers) {
    Lexer *lexer = &parser->lexer;
    set_pointer_type(parser, global, parse_address_space(parser));
    global->is_externally_initialized = accept_word(lexer, "externally_initialized");
    global->is_constant = accept_word(lexer, "constant");
    if (!global->is_constant && !accept_word(lexer, "global"))
        fail_expected(lexer, "'global', 'constant' or 'alias'");
    global->value_type = parse_type(parser);
    global->is_definition =
        qualifiers->linkage != LINKAGE_EXTERNAL && qualifiers->linkage != LINKAGE_EXTERN_WEAK;
    if (global->is_definition)
        global->initializer = parse_constant(parser, global->value_type);
}

void parse_global_definition(Parser *parser, NameUse name) {
    Lexer *lexer = &parser->lexer;
    Qualifiers qualifiers = parse_qualifiers(lexer);
    GlobalEntry *entry = define_global(parser, name, &qualifiers);
    Global *global = &entry->global;
    if (accept_word(lexer, "alias"))
        global->kind = GLOBAL_ALIAS;
    else if (accept_word(lexer, "ifunc"))
        global->kind = GLOBAL_IFUNC;
    if (global->kind == GLOBAL_VARIABLE)
        parse_variable(parser, global, &qualifiers);
    else
        parse_alias(parser, global);
    parse_variable_details(parser, entry, name);
}

// ---- Functions ----

// Reads a function's parameter list, and sets its type. A definition keeps the parameters' names
// for when its body is read.
static void parse_parameters(Parser *parser, GlobalEntry *entry, const Type *result) {
    Lexer *lexer = &parser->lexer;
    Arena *arena = lexer->arena;
    Global *global = &entry->global;
    Type description = {.element = result};
    parser->attribute_stack.count = parser->name_stack.count = 0;
    expect(lexer, '(');
    for (bool has_more = peek(lexer) != ')'; has_more; has_more = accept(lexer, ',')) {
        description.is_variadic = accept_ellipsis(lexer);
        if (description.is_variadic)
            break;
        array_push(arena, &parser->type_stack, parse_type(parser));
        parse_parameter_attributes(parser, array_add(arena, &parser->attribute_stack));
        array_push(arena, &parser->name_stack,
                   peek(lexer) == '%' ? expect_name(lexer, '%', "a name")
                                      : (NameUse){.location = NO_LOCATION});
    }
    if (!accept(lexer, ')'))
        fail_expected(lexer, "',' or ')', or a parameter's attribute or %name");
    global->value_type = pop_function_type(parser, description, 0, global->location);
    uint32_t count = parser->attribute_stack.count;
    global->parameter_attributes =
        arena_copy(arena, ParameterAttributes, parser->attribute_stack.items, count);
    if (global->is_definition)
        entry->parameters = arena_copy(arena, NameUse, parser->name_stack.items, count);
}

static void parse_function_details(Parser *parser, GlobalEntry *entry, NameUse name) {
    Lexer *lexer = &parser->lexer;
    Global *global = &entry->global;
    global->has_unnamed_address = accept_keyword(lexer, KEYWORDS_QUALIFIER) == WORD_UNNAMED_ADDRESS;
    set_pointer_type(parser, global, parse_address_space(parser));
    entry->attributes_start = lexer_location(lexer);
    entry->attributes = parse_function_attributes(parser);
    for (;;) {
        if (accept_word(lexer, "personality"))
            global->personality = parse_typed_constant(parser);
        else if (accept_word(lexer, "gc"))
            global->collector = expect_string(lexer);
        else if (accept_word(lexer, "prefix"))
            global->prefix = parse_typed_constant(parser);
        else if (accept_word(lexer, "prologue"))
            global->prologue = parse_typed_constant(parser);
        else if (global->is_definition && peek(lexer) == '!')
            parse_global_attachment(parser, global);
        else if (!parse_placement(parser, global, name))
            return;
    }
}

static _Noreturn void fail_unclosed_body(const Lexer *lexer, const Global *global) {
    const char *name = global_spelling(global, lexer->arena);
    const char *next = strstr(lexer->start + global->body_start, "\ndefine ");
    if (next)
        lexer_fail_at(lexer, (Location)(next + 1 - lexer->start),
                      "the body of %s has no closing '}' before this function", name);
    lexer_fail_at(lexer, lexer_last_location(lexer),
                  "the file ends in the middle of %s: it was cut short, or a '}' is missing", name);
}

// Skips a function's body, which a worker reads later, and notes where it lies. Each `blockaddress`
// in it is parsed now, since the function that it names must know that before it is compiled.
static void skim_body(Parser *parser, Global *global) {
    Lexer *lexer = &parser->lexer;
    if (peek(lexer) != '{')
        fail_expected(lexer, "'{' and the function's body");
    global->body_start = lexer_location(lexer);
    uint32_t depth = 0;
    while (skip_to_block_address(lexer, &depth))
        parse_block_address(parser);
    if (depth)
        fail_unclosed_body(lexer, global);
    global->body_end = lexer_location(lexer);
}

// Reads a `declare`, or a `define` with its body skimmed. A declaration's attachments come before
// its name, so they are noted first and tied to the global afterwards.
void parse_function_header(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    bool is_definition = accept_word(lexer, "define");
    if (!is_definition)
        expect_word(lexer, "declare");
    uint32_t first_attachment = parser->module->node_uses.count;
    while (peek(lexer) == '!')
        parse_global_attachment(parser, NULL);
    Qualifiers qualifiers = parse_qualifiers(lexer);
    Convention convention = parse_convention(lexer);
    ParameterAttributes result_attributes;
    parse_parameter_attributes(parser, &result_attributes);
    const Type *result = parse_type(parser);
    NameUse name = expect_name(lexer, '@', "the function's name, which starts with '@'");

    GlobalEntry *entry = define_global(parser, name, &qualifiers);
    Global *global = &entry->global;
    for (uint32_t i = first_attachment; i < parser->module->node_uses.count; i++)
        parser->top_level->node_uses.items[i].global = global;
    global->kind = GLOBAL_FUNCTION;
    global->is_definition = is_definition;
    global->convention = convention;
    global->result_attributes = result_attributes;
    global->intrinsic = intrinsic_find(global->name);
    if (global->intrinsic != INTRINSIC_NONE && global->pointer_type)
        lexer_fail_at(lexer, name.location, "%s is an intrinsic, but its address is taken above",
                      global_spelling(global, lexer->arena));
    if (global->tls != TLS_NONE)
        lexer_fail_at(lexer, name.location, "a function cannot be thread_local");
    parse_parameters(parser, entry, result);
    parse_function_details(parser, entry, name);
    if (is_definition)
        skim_body(parser, global);
    else if (peek(lexer) == '{')
        lexer_fail(lexer, "a function with a body starts with 'define', not 'declare'");
}

// A set that was merged may have named groups that were not defined yet, so it is parsed again.
void finish_attributes(Parser *parser, GlobalEntry *entry) {
    const AttributeSet *set = entry->attributes;
    if (set->is_merged) {
        parser->lexer.at = parser->lexer.start + entry->attributes_start;
        set = parse_function_attributes(parser);
    }
    entry->global.attributes = &set->attributes;
    entry->global.alignment = MAX(entry->global.alignment, set->alignment);
}
