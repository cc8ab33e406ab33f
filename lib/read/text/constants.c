// Constants, and the flags and predicates that constant expressions share with instructions.
#include <inttypes.h>

#include "ir/typing.h"
#include "read/text/parser.h"

// Which families of flags may follow the opcode's keyword.
uint32_t flag_families(IrOpcode opcode) {
    switch (opcode) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_SHL:
    case IR_TRUNC: return FLAGS_WRAP;
    case IR_UDIV:
    case IR_SDIV:
    case IR_LSHR:
    case IR_ASHR: return FLAGS_EXACT;
    case IR_OR: return FLAGS_DISJOINT;
    case IR_ZEXT: return FLAGS_NON_NEGATIVE;
    case IR_UITOFP: return FLAGS_NON_NEGATIVE | FLAGS_FAST_MATH;
    case IR_ICMP: return FLAGS_SAME_SIGN;
    case IR_GETELEMENTPTR: return FLAGS_BOUNDS | FLAGS_WRAP;
    case IR_SITOFP:
    case IR_FPTRUNC:
    case IR_FPEXT:
    case IR_FCMP:
    case IR_SELECT:
    case IR_PHI:
    case IR_CALL: return FLAGS_FAST_MATH;
    default: return opcode >= IR_FADD && opcode <= IR_FNEG ? FLAGS_FAST_MATH : 0;
    }
}

uint16_t parse_flags_fully(Lexer *lexer, uint32_t families) {
    uint16_t flags = 0;
    for (;;) {
        Location location = lexer_location(lexer);
        int32_t flag = accept_keyword(lexer, KEYWORDS_FLAG);
        if (flag == NO_KEYWORD)
            return flags;
        if (!((uint32_t)flag & families))
            lexer_fail_at(lexer, location, "this flag does not apply to this instruction");
        flags |= (uint16_t)flag;
    }
}

uint8_t parse_predicate(Lexer *lexer, IrOpcode opcode) {
    if (opcode == IR_ICMP)
        return (uint8_t)expect_keyword(
            lexer, KEYWORDS_INT_PREDICATE,
            "a comparison: eq, ne, slt, sle, sgt, sge, ult, ule, ugt or uge");
    if (opcode == IR_FCMP)
        return (uint8_t)expect_keyword(lexer, KEYWORDS_FLOAT_PREDICATE,
                                       "a floating-point comparison such as oeq, olt or une");
    return 0;
}

// ---- Addresses ----

const Constant *global_address(Parser *parser, const Global *global, const Type *type,
                               Location location) {
    Arena *arena = parser->lexer.arena;
    if (UNLIKELY(type != global->pointer_type)) {
        if (type->kind != TYPE_POINTER)
            fail_at(arena->failure, location,
                    "%s is an address, so its type is ptr and not %s; 'load' reads what is there",
                    global_spelling(global, arena), parser_spell(parser, type));
        if (global->pointer_type)
            fail_at(arena->failure, location, "%s has the type %s, not %s",
                    global_spelling(global, arena), parser_spell(parser, global->pointer_type),
                    parser_spell(parser, type));
        ((Global *)global)->pointer_type = type; // which its definition must then confirm
    }
    Folder folder = parser_folder(parser, location);
    Constant *constant = constant_new(&folder, CONSTANT_GLOBAL, type);
    constant->global = global;
    constant->offset = 0;
    return constant;
}

static const Constant *parse_global_address(Parser *parser, const Type *type) {
    Lexer *lexer = &parser->lexer;
    NameUse use = expect_name(lexer, '@', "the name of a global");
    const Global *global = use_global(parser, use);
    if (UNLIKELY(global->intrinsic != INTRINSIC_NONE))
        lexer_fail_at(lexer, use.location,
                      "%s is an intrinsic, which can be called but has no address",
                      global_spelling(global, lexer->arena));
    return global_address(parser, global, type, use.location);
}

const BlockAddress *parse_block_address(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    expect_word(lexer, "blockaddress");
    expect(lexer, '(');
    const Global *function = use_global(parser, expect_name(lexer, '@', "the name of a function"));
    expect(lexer, ',');
    NameUse block = expect_name(lexer, '%', "the name of a block");
    expect(lexer, ')');
    if (parser->top_level)
        array_push(lexer->arena, &((GlobalEntry *)function)->taken_blocks, block);
    BlockAddress address = {function, name_text(block.name, lexer->arena)};
    return arena_copy(lexer->arena, BlockAddress, &address, 1);
}

// ---- Aggregates ----

static _Noreturn void fail_kind(const Parser *parser, Location location, const char *what,
                                const Type *type) {
    lexer_fail_at(&parser->lexer, location, "%s cannot have the type %s", what,
                  parser_spell(parser, type));
}

static const Constant *parse_bytes(Parser *parser, const Type *type) {
    Lexer *lexer = &parser->lexer;
    Folder folder = parser_folder(parser, lexer_location(lexer));
    advance(lexer, lexer->at + 1);
    Text string = expect_string(lexer);
    if (type->kind != TYPE_ARRAY || !type_is_integer(type->element, 8))
        fail_kind(parser, folder.location, "a string", type);
    if (string.length != type->count)
        lexer_fail_at(
            lexer, folder.location, "this string has %u bytes, but its type is %s%s", string.length,
            parser_spell(parser, type),
            memchr(string.bytes, '\\', string.length)
                ? "; an escape is two hexadecimal digits, so a newline is \\0A and not \\n"
                : "");
    Constant *constant = constant_new(&folder, CONSTANT_BYTES, type);
    constant->bytes = string.bytes;
    return constant;
}

static const Constant *parse_element(Parser *parser, const Type *wanted) {
    Location location = lexer_location(&parser->lexer);
    const Type *type = parse_type(parser);
    if (UNLIKELY(type != wanted))
        lexer_fail_at(&parser->lexer, location, "this element must have the type %s, not %s",
                      parser_spell(parser, wanted), parser_spell(parser, type));
    return parse_constant(parser, type);
}

// Takes the opening brackets that suit the type, and returns the first closing one.
static char open_aggregate(Parser *parser, const Type *type) {
    Lexer *lexer = &parser->lexer;
    if (type->is_opaque)
        lexer_fail(lexer, "the fields of %s must be defined before this",
                   parser_spell(parser, type));
    if (type->kind < TYPE_VECTOR || type->kind > TYPE_STRUCT)
        fail_kind(parser, lexer_location(lexer), "a list of elements", type);
    const char *brackets = type->kind == TYPE_STRUCT ? "{}" : "[]";
    if (type->kind == TYPE_VECTOR)
        brackets = "<>";
    if (type->is_packed)
        expect(lexer, '<');
    expect(lexer, brackets[0]);
    return brackets[1];
}

// Reads the elements of a struct, array or vector. The room reserved for them is capped by what the
// rest of the input could hold, so that a huge type with few elements written costs nothing.
static const Constant *parse_aggregate(Parser *parser, const Type *type) {
    Lexer *lexer = &parser->lexer;
    Folder folder = parser_folder(parser, lexer_location(lexer));
    char closing = open_aggregate(parser, type);
    uint32_t base = parser->constant_stack.count;
    uint64_t count = 0;
    uint64_t most_written = (uint64_t)(lexer->end - lexer->at) / strlen("i1 0,");
    array_reserve(lexer->arena, &parser->constant_stack, MIN(type->count, most_written));
    if (peek(lexer) != closing) {
        do {
            if (count == type->count)
                lexer_fail(lexer, "%s has no room for this element", parser_spell(parser, type));
            array_push(lexer->arena, &parser->constant_stack,
                       parse_element(parser, type_member(type, count++)));
        } while (accept(lexer, ','));
    }
    expect(lexer, closing);
    if (type->is_packed)
        expect(lexer, '>');
    if (count != type->count)
        lexer_fail_at(lexer, folder.location,
                      "%s needs %" PRIu64 " elements, but this has %" PRIu64,
                      parser_spell(parser, type), type->count, count);
    parser->constant_stack.count = base;
    return count ? constant_composite(&folder, CONSTANT_AGGREGATE, type,
                                      parser->constant_stack.items + base)
                 : constant_zero(&folder, type);
}

static const Constant *parse_splat(Parser *parser, const Folder *folder, const Type *type) {
    if (type->kind != TYPE_VECTOR)
        fail_kind(parser, folder->location, "'splat'", type);
    expect(&parser->lexer, '(');
    const Constant *element = parse_element(parser, type->element);
    expect(&parser->lexer, ')');
    return constant_composite(folder, CONSTANT_SPLAT, type, &element);
}

// ---- Expressions ----

// Skips `inrange`, which comes before one index in older IR, and before the operands from LLVM 19
// on.
static void skip_in_range(Lexer *lexer) {
    if (accept_word(lexer, "inrange") && peek(lexer) == '(')
        skip_brackets(lexer);
}

// Follows the indices of an extractvalue or, given a new member, of an insertvalue.
static const Constant *parse_member_path(Parser *parser, const Folder *folder,
                                         const Constant *outer, const Constant *member) {
    Lexer *lexer = &parser->lexer;
    if (!accept(lexer, ',')) {
        if (member && member->type != outer->type)
            fail_kind(parser, folder->location, "the new member of this 'insertvalue'",
                      member->type);
        return member ? member : outer;
    }
    uint64_t index = expect_number(lexer);
    check_member_index(outer->type, index, folder->location, lexer->arena);
    parser_descend(parser);
    const Constant *inner =
        parse_member_path(parser, folder, constant_member(folder, outer, index), member);
    parser->depth--;
    return member ? constant_with_member(folder, outer, index, inner) : inner;
}

static const Constant *parse_member_expression(Parser *parser, const Folder *folder, bool inserts) {
    Lexer *lexer = &parser->lexer;
    expect(lexer, '(');
    const Constant *aggregate = parse_typed_constant(parser), *member = NULL;
    if (inserts) {
        expect(lexer, ',');
        member = parse_typed_constant(parser);
    }
    const Constant *result = parse_member_path(parser, folder, aggregate, member);
    expect(lexer, ')');
    return result;
}

// Reads the flags and operands of a constant expression, and folds it.
static const Constant *parse_operation(Parser *parser, const Folder *folder, IrOpcode opcode) {
    Lexer *lexer = &parser->lexer;
    ConstantOperation operation = {.opcode = opcode};
    uint32_t base = parser->constant_stack.count;
    parse_flags(lexer, opcode);
    operation.predicate = parse_predicate(lexer, opcode);
    skip_in_range(lexer);
    expect(lexer, '(');
    if (opcode == IR_GETELEMENTPTR) {
        operation.type = parse_type(parser);
        expect(lexer, ',');
    }
    do {
        skip_in_range(lexer);
        array_push(lexer->arena, &parser->constant_stack, parse_typed_constant(parser));
    } while (accept(lexer, ','));
    if (ir_opcode_is_cast(opcode)) {
        expect_word(lexer, "to");
        operation.type = parse_type(parser);
    }
    expect(lexer, ')');
    operation.operands = parser->constant_stack.items + base;
    operation.operand_count = parser->constant_stack.count - base;
    parser->constant_stack.count = base;
    return constant_fold(folder, &operation);
}

const Constant *parse_constant_expression(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Folder folder = parser_folder(parser, lexer_location(lexer));
    const char *start = lexer->at;
    int32_t opcode = accept_keyword(lexer, KEYWORDS_OPCODE);
    if (opcode == NO_KEYWORD || opcode > IR_GETELEMENTPTR) {
        lexer->at = start;
        if (peek(lexer) == '%')
            lexer_fail(lexer, "only a constant may stand here, not a value computed at run time");
        fail_expected(lexer, "a value");
    }
    return opcode == IR_EXTRACTVALUE || opcode == IR_INSERTVALUE
               ? parse_member_expression(parser, &folder, opcode == IR_INSERTVALUE)
               : parse_operation(parser, &folder, opcode);
}

static const Constant *parse_expression_of_type(Parser *parser, const Type *type) {
    Location location = lexer_location(&parser->lexer);
    const Constant *constant = parse_constant_expression(parser);
    if (constant->type != type)
        lexer_fail_at(&parser->lexer, location,
                      "this expression has the type %s, but is used as %s",
                      parser_spell(parser, constant->type), parser_spell(parser, type));
    return constant;
}

static const Constant *parse_signed_pointer(Parser *parser, const Folder *folder,
                                            const Type *type) {
    Lexer *lexer = &parser->lexer;
    const Constant *operands[SIGNED_OPERAND_COUNT + 1];
    uint32_t count = 0;
    expect(lexer, '(');
    do
        operands[count++] = parse_typed_constant(parser);
    while (count < COUNT_OF(operands) && accept(lexer, ','));
    expect(lexer, ')');
    return constant_signed_pointer(folder, type, operands, count);
}

// Reads a constant that starts with a keyword: `null`, `undef`, `splat`, an expression and so on.
static const Constant *parse_worded_constant(Parser *parser, const Type *type) {
    Lexer *lexer = &parser->lexer;
    const char *start = lexer->at;
    Folder folder = parser_folder(parser, lexer_location(lexer));
    int32_t word = accept_keyword(lexer, KEYWORDS_CONSTANT);
    switch (word) {
    case WORD_FALSE:
    case WORD_TRUE:
        if (!type_is_integer(type, 1))
            fail_kind(parser, folder.location, "'true' and 'false' are i1, and", type);
        return constant_scalar(&folder, type, word == WORD_TRUE);
    case WORD_NULL:
        if (type->kind != TYPE_POINTER)
            fail_kind(parser, folder.location, "'null' is a pointer, and", type);
        return constant_zero(&folder, type);
    case WORD_NONE:
        if (type->kind != TYPE_TOKEN)
            fail_kind(parser, folder.location, "'none' is a token, and", type);
        return constant_zero(&folder, type);
    case WORD_UNDEFINED: return constant_new(&folder, CONSTANT_UNDEFINED, type);
    case WORD_ZERO: return constant_zero(&folder, type);
    case WORD_SPLAT: return parse_splat(parser, &folder, type);
    case WORD_SAME_GLOBAL: return parse_global_address(parser, type);
    case WORD_LOCAL_EQUIVALENT:
        return constant_local_equivalent(&folder, parse_global_address(parser, type));
    case WORD_SIGNED_POINTER: return parse_signed_pointer(parser, &folder, type);
    case WORD_BLOCK_ADDRESS: {
        if (type->kind != TYPE_POINTER)
            fail_kind(parser, folder.location, "'blockaddress' is a pointer, and", type);
        Constant *constant = constant_new(&folder, CONSTANT_BLOCK_ADDRESS, type);
        lexer->at = start;
        constant->block_address = parse_block_address(parser);
        return constant;
    }
    default: return parse_expression_of_type(parser, type);
    }
}

static bool starts_number(const char *at) {
    return is_digit(*at) || *at == '-' || *at == '+' ||
           (at[1] == '0' && at[2] == 'x' && (*at == 'u' || *at == 's'));
}

static NEVER_INLINE const Constant *parse_other_constant(Parser *parser, const Type *type) {
    Lexer *lexer = &parser->lexer;
    const char *at = lexer->at;
    if (*at == '@')
        return parse_global_address(parser, type);
    if (*at == 'c' && !byte_is(at[1], BYTE_NAME))
        return parse_bytes(parser, type);
    if (UNLIKELY(type->kind == TYPE_VOID ||
                 (type->kind >= TYPE_FUNCTION && type->kind != TYPE_TOKEN)))
        fail_kind(parser, lexer_location(lexer), "a value", type);
    parser_descend(parser);
    const Constant *constant = *at == '[' || *at == '{' || *at == '<'
                                   ? parse_aggregate(parser, type)
                                   : parse_worded_constant(parser, type);
    parser->depth--;
    return constant;
}

const Constant *parse_constant(Parser *parser, const Type *type) {
    return starts_number(parser->lexer.at) ? parse_number(parser, type)
                                           : parse_other_constant(parser, type);
}

const Constant *parse_typed_constant(Parser *parser) {
    return parse_constant(parser, parse_type(parser));
}
