// A function's body: its blocks, and the names of its values.
#include "read/text/body.h"
#include "read/upgrade.h"

// Estimates of the input's density, by which the arrays are sized in advance. The first is on the
// low side, since an array that turns out too small has to be copied.
enum { BYTES_FOR_EACH_INSTRUCTION = 28, BYTES_FOR_EACH_NUMBER = 4, SPARE_NUMBERS = 16 };

// Values and blocks share one table of names. A name's meaning there is odd for a value, even for a
// block, and 0 if the name is not defined yet.
static inline uint32_t meaning_of_value(ValueId value) {
    return 2 * value + 1;
}

static inline uint32_t meaning_of_block(BlockId block) {
    return 2 * block + 2;
}

static bool means_value(uint32_t meaning) {
    return meaning & 1;
}

static bool means_block(uint32_t meaning) {
    return meaning && !means_value(meaning);
}

static uint32_t meant_index(uint32_t meaning) {
    return (meaning - 1) / 2;
}

static const char *spell_local(const Body *body, Name name) {
    return name_spelling('%', name, body->parser.lexer.arena);
}

static const char *suggest_local(const Body *body, Name name) {
    return name_table_suggest(&body->locals, '%', name, "", body->parser.lexer.arena);
}

// ---- Uses ----

static _Noreturn void fail_value(const Body *body, NameUse use, const Type *type) {
    const Parser *parser = &body->parser;
    const char *name = spell_local(body, use.name);
    uint32_t meaning = name_table_find(&body->locals, use.name);
    if (means_block(meaning))
        lexer_fail_at(&parser->lexer, use.location, "%s is a block, not a value", name);
    if (!meaning)
        lexer_fail_at(&parser->lexer, use.location, "%s is not defined in this function%s", name,
                      namespace_find(&parser->module->globals, use.name) && use.name.bytes
                          ? "; the name of a global starts with '@'"
                          : suggest_local(body, use.name));
    const Type *actual = value_type(body->builder.function, meant_index(meaning));
    bool are_integers = actual->kind == TYPE_INTEGER && type->kind == TYPE_INTEGER;
    const char *advice =
        actual->bits < type->bits ? "; widen it with 'zext' or 'sext'" : "; narrow it with 'trunc'";
    lexer_fail_at(&parser->lexer, use.location, "%s has the type %s, but is used as %s%s", name,
                  parser_spell(parser, actual), parser_spell(parser, type),
                  are_integers ? advice : "");
}

static inline ValueId use_value(Body *body, NameUse use, uint32_t meaning, const Type *type) {
    Instruction *definition = &body->builder.function->instructions.items[meaning / 2];
    if (UNLIKELY(definition->type != type))
        fail_value(body, use, type);
    instruction_count_use(definition);
    return meaning / 2;
}

// Notes a name that resolve_forward_references is to look up, and returns a placeholder for it.
static inline uint32_t refer_ahead(Body *body, NameUse use, ReferenceKind kind, uint32_t position,
                                   const Type *type) {
    *array_add(body->builder.arena, &body->forward_references) =
        (ForwardReference){use.name, use.location, kind, position, type};
    return UNRESOLVED;
}

static NEVER_INLINE void parse_constant_operand(Body *body, const Type *type) {
    builder_add_constant(&body->builder, parse_constant(&body->parser, type));
}

static NEVER_INLINE void parse_named_operand(Body *body, const Type *type) {
    Lexer *lexer = &body->parser.lexer;
    FunctionBuilder *builder = &body->builder;
    NameUse use = expect_name(lexer, '%', "a value");
    uint32_t meaning = name_table_find(&body->locals, use.name);
    builder_add_operand(builder, LIKELY(means_value(meaning))
                                     ? use_value(body, use, meaning, type)
                                     : refer_ahead(body, use, REFERENCE_VALUE,
                                                   builder->function->operands.count, type));
}

// The fast path for the commonest operand by far: a numbered value that is already defined and has
// the right type. For anything else it returns false and leaves the cursor alone.
static ALWAYS_INLINE bool accept_numbered_value(Body *body, const Type *type) {
    Lexer *lexer = &body->parser.lexer;
    const char *at = lexer->at;
    if (!is_digit(at[1]))
        return false;
    uint64_t number = 0;
    const char *end = scan_digits(at + 1, &number);
    if (UNLIKELY(number >= body->locals.dense_capacity || end - at > EXACT_DIGITS))
        return false;
    uint32_t meaning = body->locals.dense[number];
    Instruction *definition = &body->builder.function->instructions.items[meaning / 2];
    if (UNLIKELY(!means_value(meaning) || definition->type != type))
        return false;
    instruction_count_use(definition);
    builder_add_operand(&body->builder, meaning / 2);
    advance(lexer, end);
    return true;
}

static ALWAYS_INLINE void parse_operand_of_type(Body *body, const Type *type) {
    if (peek(&body->parser.lexer) != '%')
        parse_constant_operand(body, type);
    else if (!accept_numbered_value(body, type))
        parse_named_operand(body, type);
}

void parse_operand(Body *body, const Type *type) {
    parse_operand_of_type(body, type);
}

const Type *parse_typed_operand(Body *body) {
    const Type *type = parse_type(&body->parser);
    parse_operand_of_type(body, type);
    return type;
}

// Every block is treated as a forward reference, even one that is already defined. Testing for that
// would be a branch that the processor cannot predict.
static ALWAYS_INLINE BlockId parse_block_use(Body *body, ReferenceKind kind, uint32_t position) {
    NameUse use = expect_name(&body->parser.lexer, '%', "the name of a block, with its '%'");
    return refer_ahead(body, use, kind, position, NULL);
}

void parse_successor(Body *body) {
    FunctionBuilder *builder = &body->builder;
    expect_word(&body->parser.lexer, "label");
    builder_add_successor(
        builder, parse_block_use(body, REFERENCE_SUCCESSOR, builder->function->successors.count));
}

void parse_incoming_block(Body *body) {
    IndexArray *incoming = &body->builder.incoming_blocks;
    array_push(body->builder.arena, incoming,
               parse_block_use(body, REFERENCE_INCOMING, incoming->count));
}

void parse_debug_use(Body *body, const Type *type, uint32_t position) {
    refer_ahead(body, expect_name(&body->parser.lexer, '%', "a value"), REFERENCE_DEBUG, position,
                type);
}

static _Noreturn void fail_block(const Body *body, NameUse use) {
    const Lexer *lexer = &body->parser.lexer;
    const char *name = spell_local(body, use.name);
    if (name_table_find(&body->locals, use.name))
        lexer_fail_at(lexer, use.location, "%s is a value, not a block", name);
    lexer_fail_at(lexer, use.location, "no block of this function has the label %s%s", name,
                  suggest_local(body, use.name));
}

static inline BlockId find_block(const Body *body, NameUse use) {
    uint32_t meaning = name_table_find(&body->locals, use.name);
    if (UNLIKELY(!means_block(meaning)))
        fail_block(body, use);
    return meant_index(meaning);
}

static void resolve_forward_references(Body *body) {
    Function *function = body->builder.function;
    array_for_each (reference, &body->forward_references) {
        NameUse use = {reference->name, reference->location};
        if (reference->kind == REFERENCE_SUCCESSOR) {
            function->successors.items[reference->position].block = find_block(body, use);
        } else if (reference->kind == REFERENCE_INCOMING) {
            body->builder.incoming_blocks.items[reference->position] = find_block(body, use);
        } else {
            uint32_t meaning = name_table_find(&body->locals, use.name);
            if (!means_value(meaning))
                fail_value(body, use, reference->type);
            if (reference->kind == REFERENCE_DEBUG)
                function->debug->operands.items[reference->position] = meant_index(meaning);
            else
                function->operands.items[reference->position] =
                    use_value(body, use, meaning, reference->type);
        }
    }
}

static void mark_taken_blocks(Body *body, const GlobalEntry *entry) {
    array_for_each (use, &entry->taken_blocks) {
        BlockId block = find_block(body, *use);
        if (block == 0)
            lexer_fail_at(&body->parser.lexer, use->location,
                          "the address of a function's entry block cannot be taken");
        body->builder.function->blocks.items[block].is_address_taken = true;
    }
}

// ---- Definitions ----

static _Noreturn void fail_definition(const Body *body, NameUse use) {
    const Lexer *lexer = &body->parser.lexer;
    const char *name = spell_local(body, use.name);
    uint32_t meaning = name_table_find(&body->locals, use.name);
    if (use.name.bytes)
        lexer_fail_at(lexer, use.location,
                      "%s is already defined; each name is given its value only once, so choose a "
                      "new name",
                      name);
    const char *reason = "numbers must rise through a function, and whatever has no name takes one";
    if (means_block(meaning))
        reason = meant_index(meaning)
                     ? "a block already has that number"
                     : "the entry block already has that number, even without a label";
    lexer_fail_at(lexer, use.location, "this cannot be %s: %s; the next free number is %%%u", name,
                  reason, body->next_number);
}

static NEVER_INLINE void define_any_local(Body *body, NameUse use, uint32_t meaning) {
    uint32_t *entry = name_table_entry(&body->locals, use.name);
    if (UNLIKELY(use.name.bytes ? *entry != 0 : use.name.key < body->next_number))
        fail_definition(body, use);
    if (!use.name.bytes)
        body->next_number = use.name.key + 1;
    *entry = meaning;
}

// Gives a name its meaning. The fast path is for the next number in sequence.
static ALWAYS_INLINE void define_local(Body *body, NameUse use, uint32_t meaning) {
    uint32_t number = use.name.key;
    if (LIKELY(!use.name.bytes && number == body->next_number &&
               number < body->locals.dense_capacity)) {
        body->locals.dense[number] = meaning;
        body->next_number++;
    } else {
        define_any_local(body, use, meaning);
    }
}

static NameUse implicit_name(const Body *body, Location location) {
    if (body->next_number == UINT32_MAX)
        lexer_fail_at(&body->parser.lexer, location, "numbering from %u on is not supported",
                      UINT32_MAX);
    return (NameUse){name_from_number(body->next_number), location};
}

static void define_parameters(Body *body, const GlobalEntry *entry) {
    for (ValueId value = 0; value < entry->global.value_type->count; value++) {
        NameUse use = entry->parameters[value];
        if (use.location == NO_LOCATION)
            use = implicit_name(body, entry->global.location);
        define_local(body, use, meaning_of_value(value));
    }
}

// The cursor is on the '%'. Moves past the '='.
static ALWAYS_INLINE Name parse_result_name(Lexer *lexer) {
    uint64_t number = 0;
    const char *digits = lexer->at + 1, *end = scan_digits(digits, &number);
    if (LIKELY(end != digits && memcmp(end, " = ", 3) == 0 && !byte_is(end[3], BYTE_BLANK))) {
        Name name = numbered_name(lexer, digits, end, number);
        lexer->at = end + 3;
        return name;
    }
    Name name = take_name(lexer);
    expect(lexer, '=');
    return name;
}

// Reads one instruction, with the debug records before it and the name of its result, and returns
// its opcode. A call of llvm.dbg.* is turned into a debug record, and its instruction is removed
// again.
static IrOpcode parse_statement(Body *body) {
    Lexer *lexer = &body->parser.lexer;
    lexer_prefetch(lexer->at);
    while (UNLIKELY(peek(lexer) == '#'))
        parse_debug_record(body);
    NameUse result = {.location = lexer_location(lexer)};
    ValueId value = body->builder.function->instructions.count;
    bool is_named = peek(lexer) == '%';
    if (is_named)
        result.name = parse_result_name(lexer);
    const Instruction *instruction = parse_instruction(body, result.location);
    bool has_result = instruction->type->kind != TYPE_VOID;
    if (UNLIKELY(is_named != has_result)) {
        if (is_named)
            lexer_fail_at(lexer, result.location, "this '%s' gives no value, so it cannot be named",
                          ir_opcode_name(instruction->opcode));
        result = implicit_name(body, result.location);
    }
    if (has_result)
        define_local(body, result, meaning_of_value(value));
    if (instruction->opcode == IR_CALL && UNLIKELY(!instruction->call)) {
        array_last(&body->builder.function->debug->records).position = instruction->debug_location;
        drop_debug_call(body->builder.function);
    }
    return instruction->opcode;
}

static void parse_block(Body *body) {
    Lexer *lexer = &body->parser.lexer;
    NameUse label = {.location = lexer_location(lexer)};
    if (!accept_label(lexer, &label.name))
        label = implicit_name(body, label.location);
    define_local(body, label, meaning_of_block(body->builder.function->blocks.count));
    Block *block = builder_start_block(&body->builder);
    block->name = (Text){label.name.bytes, label.name.length};
    block->number = label.name.bytes ? 0 : label.name.key;
    while (!ir_opcode_is_terminator(parse_statement(body)))
        continue;
}

// Reads the blocks in one pass, then resolves the names that were used before their definitions.
Function *parse_function(const TextModule *module, const Global *global, TypeTable *types,
                         AccessTagTable *access_tags, Arena *arena) {
    const GlobalEntry *entry = (const GlobalEntry *)global;
    uint32_t length = global->body_end - global->body_start;
    uint32_t expected_instructions = length / BYTES_FOR_EACH_INSTRUCTION;
    Body body = {
        .parser = {.lexer = module->lexer,
                   .module = module,
                   .types = types,
                   .access_tags = access_tags},
        .locals = name_table(length / BYTES_FOR_EACH_NUMBER + SPARE_NUMBERS, arena),
    };
    Lexer *lexer = &body.parser.lexer;
    lexer->arena = arena;
    advance(lexer, lexer->start + global->body_start + 1);
    builder_start(&body.builder, global, expected_instructions, types, arena);
    Function *function = body.parser.function = body.builder.function;
    if (module->module.debug) {
        function->debug = arena_zeroed(arena, FunctionDebug, 1);
        function->debug->subprogram = entry->subprogram;
    }
    array_reserve(arena, &body.forward_references, expected_instructions / 3);
    define_parameters(&body, entry);
    do
        parse_block(&body);
    while (peek(lexer) != '}' && !peek_word(lexer, "uselistorder"));
    resolve_forward_references(&body);
    mark_taken_blocks(&body, entry);
    upgrade_calls(&body.builder, &body.outdated_calls);
    return builder_link(&body.builder);
}
