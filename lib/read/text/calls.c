// What call, invoke and callbr have in common: the callee, the arguments and the bundles.
#include "read/text/body.h"
#include "read/upgrade.h"

static const Constant *parse_inline_assembly(Parser *parser, const Type *type) {
    Lexer *lexer = &parser->lexer;
    Folder folder = parser_folder(parser, lexer_location(lexer));
    InlineAsm *assembly = arena_new(lexer->arena, InlineAsm, 1);
    expect_word(lexer, "asm");
    assembly->has_side_effects = accept_word(lexer, "sideeffect");
    assembly->aligns_stack = accept_word(lexer, "alignstack");
    assembly->is_intel_syntax = accept_word(lexer, "inteldialect");
    assembly->may_unwind = accept_word(lexer, "unwind");
    assembly->text = expect_string(lexer);
    expect(lexer, ',');
    assembly->constraints = expect_string(lexer);
    Constant *constant = constant_new(&folder, CONSTANT_INLINE_ASM, type);
    constant->inline_asm = assembly;
    return constant;
}

// An intrinsic needs no declaration. It then gets one that belongs to this call alone, is in no
// module, and is completed from the call once that has been read.
static Global *declare_intrinsic(Parser *parser, NameUse use, const Type *type) {
    Arena *arena = parser->lexer.arena;
    Global global = {.name = name_text(use.name, arena),
                     .number = UINT32_MAX,
                     .location = use.location,
                     .kind = GLOBAL_FUNCTION,
                     .pointer_type = type};
    global.intrinsic = intrinsic_find(global.name);
    if (global.intrinsic == INTRINSIC_NONE)
        fail_at(arena->failure, use.location, "%s is neither defined nor declared in this file%s",
                global_spelling(&global, arena),
                name_table_suggest(&parser->module->globals.names, '@', use.name,
                                   "; a function from a library needs a 'declare' line", arena));
    return arena_copy(arena, Global, &global, 1);
}

static void complete_intrinsic(Global *global, const CallSite *call) {
    global->value_type = call->function_type;
    global->attributes = call->attributes;
    global->parameter_attributes = call->argument_attributes;
}

// Returns the callee if it is a global, or NULL.
static const Global *parse_callee(Body *body, const Type *type) {
    Parser *parser = &body->parser;
    Lexer *lexer = &parser->lexer;
    if (peek(lexer) == '@') {
        NameUse use = expect_name(lexer, '@', "a function");
        const Entity *entity = namespace_find(&parser->module->globals, use.name);
        const Global *global =
            entity ? &entity->entry->global : declare_intrinsic(parser, use, type);
        prefetch_bytes(global, sizeof *global);
        builder_add_constant(&body->builder, global_address(parser, global, type, use.location));
        return global;
    }
    if (peek_word(lexer, "asm"))
        builder_add_constant(&body->builder, parse_inline_assembly(parser, type));
    else
        parse_operand(body, type);
    return NULL;
}

static void parse_value_or_metadata(Body *body, const Type *type) {
    if (UNLIKELY(type->kind == TYPE_METADATA))
        builder_add_constant(&body->builder, parse_metadata_argument(&body->parser));
    else
        parse_operand(body, type);
}

// Leaves the types of the arguments on the type stack.
static void parse_arguments(Body *body, CallSite *call, Intrinsic intrinsic) {
    Parser *parser = &body->parser;
    Lexer *lexer = &parser->lexer;
    Arena *arena = lexer->arena;
    parser->attribute_stack.count = 0;
    expect(lexer, '(');
    for (bool has_more = peek(lexer) != ')'; has_more; has_more = accept(lexer, ',')) {
        if (call->tail == TAIL_REQUIRED && accept_ellipsis(lexer))
            break;
        parser->pointee = NULL;
        const Type *type = parse_type(parser);
        ParameterAttributes *attributes = array_add(arena, &parser->attribute_stack);
        array_push(arena, &parser->type_stack, type);
        parse_parameter_attributes(parser, attributes);
        // In IR with typed pointers, a statepoint's callee type is the pointer's pointee.
        if (intrinsic == INTRINSIC_EXPERIMENTAL_GC_STATEPOINT && !attributes->type)
            attributes->type = parser->pointee;
        parse_value_or_metadata(body, type);
    }
    if (!accept(lexer, ')'))
        fail_expected(lexer, "',' or ')'");
    call->argument_count = parser->attribute_stack.count;
    call->argument_attributes =
        arena_copy(arena, ParameterAttributes, parser->attribute_stack.items, call->argument_count);
}

static void parse_bundles(Body *body, const Instruction *instruction, CallSite *call) {
    Lexer *lexer = &body->parser.lexer;
    const Function *function = body->builder.function;
    ARRAY(OperandBundle) bundles = {0};
    do {
        OperandBundle bundle = {.tag = expect_string(lexer),
                                .first_operand =
                                    function->operands.count - instruction->first_operand};
        expect(lexer, '(');
        for (bool has_more = peek(lexer) != ')'; has_more; has_more = accept(lexer, ',')) {
            parse_value_or_metadata(body, parse_type(&body->parser));
            bundle.operand_count++;
        }
        expect(lexer, ')');
        array_push(lexer->arena, &bundles, bundle);
    } while (accept(lexer, ','));
    expect(lexer, ']');
    call->bundles = bundles.items;
    call->bundle_count = bundles.count;
}

// Reads the convention, result, callee, arguments, attributes and bundles, in that order. A call
// that may be in an older form is noted for upgrade_calls.
void parse_call(Body *body, Instruction *instruction, TailKind tail) {
    Parser *parser = &body->parser;
    Lexer *lexer = &parser->lexer;
    CallSite *call = arena_new(lexer->arena, CallSite, 1);
    *call = (CallSite){.tail = tail, .convention = parse_convention(lexer)};
    parse_parameter_attributes(parser, &call->result_attributes);
    const Type *callee_type = parse_address_space(parser);
    const Type *type = parse_type(parser);
    const Global *callee = parse_callee(body, callee_type);
    Intrinsic intrinsic = callee ? callee->intrinsic : INTRINSIC_NONE;
    DebugRecordKind kind;
    if (UNLIKELY(parser->function->debug) && instruction->opcode == IR_CALL &&
        intrinsic_record_kind(intrinsic, &kind)) {
        parse_record_arguments(body, kind, true);
        parse_function_attributes(parser);
        return;
    }
    parse_arguments(body, call, intrinsic);
    // Only the result's type need be written, unless the function is variadic.
    call->function_type =
        type->kind == TYPE_FUNCTION
            ? type
            : pop_function_type(parser, (Type){.element = type}, 0, instruction->location);
    parser->type_stack.count = 0;
    call->attributes = &parse_function_attributes(parser)->attributes;
    if (accept(lexer, '['))
        parse_bundles(body, instruction, call);
    instruction->call = call;
    instruction->type = call->function_type->element;

    if (intrinsic != INTRINSIC_NONE && !callee->value_type)
        complete_intrinsic((Global *)callee, call);
    if (instruction->opcode == IR_CALLBR ||
        (intrinsic != INTRINSIC_NONE && call_is_outdated(intrinsic, call)))
        array_push(lexer->arena, &body->outdated_calls,
                   body->builder.function->instructions.count - 1);
}
