// The syntax of each instruction but the calls. Operand types are left to the verifier.
#include "read/text/body.h"

// Takes a comma, unless metadata follows it.
static inline bool accept_operand_comma(Lexer *lexer) {
    const char *comma = lexer->at;
    if (!accept(lexer, ','))
        return false;
    if (peek(lexer) != '!')
        return true;
    lexer->at = comma;
    return false;
}

static const Type *parse_next_operand(Body *body) {
    expect(&body->parser.lexer, ',');
    return parse_typed_operand(body);
}

static const Type *truth_type(Body *body) {
    return type_integer(body->parser.types, 1, NO_LOCATION);
}

static ALWAYS_INLINE Instruction *start_instruction(Body *body, IrOpcode opcode,
                                                    Location location) {
    Instruction *instruction = builder_start_instruction(&body->builder, opcode, location);
    instruction->flags = parse_flags(&body->parser.lexer, opcode);
    return instruction;
}

// Values

static void parse_binary(Body *body, Instruction *instruction) {
    Lexer *lexer = &body->parser.lexer;
    instruction->type = parse_typed_operand(body);
    expect(lexer, ',');
    parse_operand(body, instruction->type);
}

static void parse_comparison(Body *body, Instruction *instruction) {
    instruction->variant = parse_predicate(&body->parser.lexer, instruction->opcode);
    parse_binary(body, instruction);
    const Type *operand = instruction->type;
    instruction->type = truth_type(body);
    if (operand->kind == TYPE_VECTOR)
        instruction->type = type_shaped_like(body->parser.types, operand, instruction->type);
}

static void parse_cast(Body *body, Instruction *instruction) {
    parse_typed_operand(body);
    expect_word(&body->parser.lexer, "to");
    instruction->type = parse_type(&body->parser);
}

static void parse_phi(Body *body, Instruction *instruction) {
    Lexer *lexer = &body->parser.lexer;
    builder_check_phi(&body->builder, instruction);
    instruction->type = parse_type(&body->parser);
    if (peek(lexer) != '[')
        return;
    do {
        expect(lexer, '[');
        parse_operand(body, instruction->type);
        expect(lexer, ',');
        parse_incoming_block(body);
        expect(lexer, ']');
    } while (accept_operand_comma(lexer));
}

static const Type *parse_path(Body *body, Instruction *instruction, const Type *aggregate) {
    Lexer *lexer = &body->parser.lexer;
    IndexArray indices = {0};
    expect(lexer, ',');
    do {
        uint64_t index = expect_number(lexer);
        if (index > UINT32_MAX)
            lexer_fail_at(lexer, instruction->location,
                          "the index of a member must fit in 32 bits");
        array_push(lexer->arena, &indices, (uint32_t)index);
    } while (accept_operand_comma(lexer));
    return builder_set_path(&body->builder, instruction, aggregate, indices.items, indices.count);
}

static void parse_shuffle(Body *body, Instruction *instruction) {
    const Type *source = parse_typed_operand(body);
    parse_next_operand(body);
    expect(&body->parser.lexer, ',');
    builder_set_mask(&body->builder, instruction, source, parse_typed_constant(&body->parser));
}

// Memory

static void set_alignment(Instruction *instruction, uint64_t alignment) {
    instruction->alignment_log2 = (uint8_t)floor_log2(alignment);
}

// A fast path. Nearly every load, store and alloca ends in `, align` and one digit, spaced as LLVM
// prints it. For anything else this returns false and leaves the cursor alone.
static ALWAYS_INLINE bool accept_usual_alignment(Lexer *lexer, Instruction *instruction) {
    const char *digit = lexer->at + strlen(", align ");
    if (memcmp(lexer->at, ", align ", strlen(", align ")) != 0 || !is_digit(*digit) ||
        is_digit(digit[1]) || !is_power_of_two((uint64_t)(*digit - '0')))
        return false;
    set_alignment(instruction, (uint64_t)(*digit - '0'));
    advance(lexer, digit + 1);
    return true;
}

// Reads the type, and then an optional count, alignment and address space. The count defaults to 1.
static void parse_alloca(Body *body, Instruction *instruction) {
    Parser *parser = &body->parser;
    Lexer *lexer = &parser->lexer;
    if (peek_word(lexer, "inalloca"))
        lexer_fail(lexer, "'inalloca' belongs to 32-bit Windows, which is not supported");
    accept_word(lexer, "swifterror");
    instruction->element_type = parse_type(parser);
    instruction->type = parser->types->simple[TYPE_POINTER];
    set_alignment(instruction,
                  type_preferred_alignment(parser->types->layout, instruction->element_type));
    bool has_count = false;
    bool is_first = !accept_usual_alignment(lexer, instruction);
    for (; accept_operand_comma(lexer); is_first = false) {
        if (accept_word(lexer, "align"))
            set_alignment(instruction, parse_storage_alignment(lexer));
        else if (peek_word(lexer, "addrspace"))
            instruction->type = parse_address_space(parser);
        else if (is_first)
            has_count = parse_typed_operand(body);
        else
            fail_expected(lexer, "'align', 'addrspace' or metadata");
    }
    if (!has_count) {
        Folder folder = parser_folder(parser, instruction->location);
        const Type *type = type_integer(parser->types, 32, NO_LOCATION);
        builder_add_constant(&body->builder, constant_scalar(&folder, type, 1));
    }
}

// The type that `load` and `getelementptr` name before their address.
static ALWAYS_INLINE const Type *parse_leading_type(Body *body) {
    Lexer *lexer = &body->parser.lexer;
    const Type *type = parse_type(&body->parser);
    if (UNLIKELY(!accept(lexer, ',')))
        fail_expected(lexer, "',': the type in memory comes first and then the address, as in "
                             "'i32, ptr %p'");
    return type;
}

static void parse_address(Body *body, Instruction *instruction) {
    instruction->flags = 0;
    instruction->element_type = parse_leading_type(body);
    const Type *type = parse_typed_operand(body);
    while (accept_operand_comma(&body->parser.lexer)) {
        const Type *index = parse_typed_operand(body);
        if (UNLIKELY(index->kind == TYPE_VECTOR && type->kind == TYPE_POINTER))
            type = type_shaped_like(body->parser.types, index, type);
    }
    instruction->type = type;
}

static AtomicOrdering parse_ordering(Lexer *lexer) {
    return expect_keyword(lexer, KEYWORDS_ORDERING, "an ordering such as monotonic or seq_cst");
}

static void parse_scope_and_ordering(Lexer *lexer, Instruction *instruction) {
    if (accept_word(lexer, "syncscope")) {
        expect(lexer, '(');
        if (text_is(expect_string(lexer), "singlethread"))
            instruction->flags |= INSTRUCTION_SINGLE_THREAD;
        expect(lexer, ')');
    }
    instruction->ordering = (uint8_t)parse_ordering(lexer);
}

static inline void parse_volatile(Lexer *lexer, Instruction *instruction) {
    if (accept_word(lexer, "volatile"))
        instruction->flags |= INSTRUCTION_VOLATILE;
}

// Unless it says otherwise, an atomic access is aligned to its size.
static void parse_access_alignment(Lexer *lexer, Instruction *instruction, const Type *type) {
    if (accept_operand_comma(lexer)) {
        expect_word(lexer, "align");
        set_alignment(instruction, parse_claimed_alignment(lexer));
    } else {
        set_alignment(instruction, instruction->ordering ? MAX(type->size, 1) : type->alignment);
    }
}

static ALWAYS_INLINE Instruction *parse_load_or_store(Body *body, IrOpcode opcode,
                                                      Location location) {
    Lexer *lexer = &body->parser.lexer;
    Instruction *instruction = start_instruction(body, opcode, location);
    bool is_atomic = accept_word(lexer, "atomic");
    parse_volatile(lexer, instruction);
    const Type *type = NULL;
    if (opcode == IR_LOAD) {
        type = instruction->type = parse_leading_type(body);
        parse_typed_operand(body);
    } else {
        type = parse_typed_operand(body);
        parse_next_operand(body);
    }
    if (is_atomic)
        parse_scope_and_ordering(lexer, instruction);
    if (!accept_usual_alignment(lexer, instruction))
        parse_access_alignment(lexer, instruction, type);
    return instruction;
}

static void parse_compare_exchange(Body *body, Instruction *instruction) {
    Lexer *lexer = &body->parser.lexer;
    if (accept_word(lexer, "weak"))
        instruction->flags |= INSTRUCTION_WEAK;
    parse_volatile(lexer, instruction);
    parse_typed_operand(body);
    const Type *fields[] = {parse_next_operand(body), truth_type(body)};
    parse_next_operand(body);
    parse_scope_and_ordering(lexer, instruction);
    builder_add_failure_ordering(&body->builder, instruction, parse_ordering(lexer));
    parse_access_alignment(lexer, instruction, fields[0]);
    instruction->type =
        type_intern(body->parser.types, &(Type){.kind = TYPE_STRUCT, .count = 2, .members = fields},
                    instruction->location);
}

static void parse_read_modify_write(Body *body, Instruction *instruction) {
    Lexer *lexer = &body->parser.lexer;
    parse_volatile(lexer, instruction);
    instruction->variant =
        (uint8_t)expect_keyword(lexer, KEYWORDS_ATOMIC, "an operation such as add or xchg");
    parse_typed_operand(body);
    instruction->type = parse_next_operand(body);
    parse_scope_and_ordering(lexer, instruction);
    parse_access_alignment(lexer, instruction, instruction->type);
}

// Control

static void parse_landing_pad(Body *body, Instruction *instruction) {
    Lexer *lexer = &body->parser.lexer;
    instruction->type = parse_type(&body->parser);
    if (accept_word(lexer, "cleanup"))
        instruction->flags |= INSTRUCTION_CLEANUP;
    for (;;) {
        Location location = lexer_location(lexer);
        bool is_filter = accept_word(lexer, "filter");
        if (!is_filter && !accept_word(lexer, "catch"))
            return;
        if ((parse_typed_operand(body)->kind == TYPE_ARRAY) != is_filter)
            lexer_fail_at(lexer, location,
                          "'catch' takes a pointer, and 'filter' an array of them");
    }
}

static void parse_return(Body *body) {
    const Type *type = parse_type(&body->parser);
    if (type->kind != TYPE_VOID)
        parse_operand(body, type);
}

static void parse_branch(Body *body) {
    Lexer *lexer = &body->parser.lexer;
    if (!peek_word(lexer, "label")) {
        parse_typed_operand(body);
        expect(lexer, ',');
        parse_successor(body);
        expect(lexer, ',');
    }
    parse_successor(body);
}

static void parse_switch(Body *body) {
    Lexer *lexer = &body->parser.lexer;
    parse_typed_operand(body);
    expect(lexer, ',');
    parse_successor(body);
    expect(lexer, '[');
    while (!accept(lexer, ']')) {
        parse_typed_operand(body);
        expect(lexer, ',');
        parse_successor(body);
    }
}

static void parse_successor_list(Body *body) {
    Lexer *lexer = &body->parser.lexer;
    expect(lexer, '[');
    if (peek(lexer) != ']') {
        do
            parse_successor(body);
        while (accept(lexer, ','));
    }
    expect(lexer, ']');
}

static void parse_branching_call(Body *body, Instruction *instruction) {
    Lexer *lexer = &body->parser.lexer;
    parse_call(body, instruction, TAIL_NEVER);
    expect_word(lexer, "to");
    parse_successor(body);
    if (instruction->opcode == IR_CALLBR) {
        parse_successor_list(body);
    } else {
        expect_word(lexer, "unwind");
        parse_successor(body);
    }
}

// Funclets

// The pad that follows the word, as the instruction's first operand.
static void parse_pad_after(Body *body, const char *word) {
    body->builder.function->has_funclets = true;
    expect_word(&body->parser.lexer, word);
    parse_operand(body, body->parser.types->simple[TYPE_TOKEN]);
}

// Returns whether it names a block, and not the caller.
static bool parse_unwind_destination(Body *body) {
    Lexer *lexer = &body->parser.lexer;
    expect_word(lexer, "unwind");
    bool is_block = !accept_word(lexer, "to");
    if (is_block)
        parse_successor(body);
    else
        expect_word(lexer, "caller");
    return is_block;
}

static void parse_funclet_pad(Body *body, Instruction *instruction) {
    Lexer *lexer = &body->parser.lexer;
    instruction->type = body->parser.types->simple[TYPE_TOKEN];
    parse_pad_after(body, "within");
    expect(lexer, '[');
    for (bool has_more = peek(lexer) != ']'; has_more; has_more = accept(lexer, ','))
        parse_typed_operand(body);
    expect(lexer, ']');
}

static void parse_funclet_terminator(Body *body, Instruction *instruction) {
    parse_pad_after(body, instruction->opcode == IR_CATCHSWITCH ? "within" : "from");
    if (instruction->opcode == IR_CATCHSWITCH) {
        instruction->type = body->parser.types->simple[TYPE_TOKEN];
        parse_successor_list(body);
        instruction->variant = parse_unwind_destination(body);
    } else if (instruction->opcode == IR_CATCHRET) {
        expect_word(&body->parser.lexer, "to");
        parse_successor(body);
    } else {
        parse_unwind_destination(body);
    }
}

// Reads `count` typed operands with commas between, and returns the type of operand number
// `chosen`.
static const Type *parse_operand_list(Body *body, unsigned count, unsigned chosen) {
    const Type *result = parse_typed_operand(body);
    for (unsigned i = 1; i < count; i++) {
        const Type *type = parse_next_operand(body);
        result = i == chosen ? type : result;
    }
    return result;
}

// Reads whatever follows the opcode and its flags, and sets the instruction's result type.
static void parse_operands(Body *body, Instruction *instruction) {
    Parser *parser = &body->parser;
    switch (instruction->opcode) {
    case IR_GETELEMENTPTR: parse_address(body, instruction); break;
    case IR_CALL: parse_call(body, instruction, TAIL_NEVER); break;
    case IR_BR: parse_branch(body); break;
    case IR_ICMP:
    case IR_FCMP: parse_comparison(body, instruction); break;
    case IR_PHI: parse_phi(body, instruction); break;
    case IR_ALLOCA: parse_alloca(body, instruction); break;
    case IR_RET: parse_return(body); break;
    case IR_FNEG:
    case IR_FREEZE: instruction->type = parse_typed_operand(body); break;
    case IR_SELECT: instruction->type = parse_operand_list(body, 3, 1); break;
    case IR_EXTRACTELEMENT: instruction->type = type_scalar(parse_operand_list(body, 2, 0)); break;
    case IR_INSERTELEMENT:
    case IR_BITINSERT: instruction->type = parse_operand_list(body, 3, 0); break;
    case IR_SHUFFLEVECTOR: parse_shuffle(body, instruction); break;
    case IR_EXTRACTVALUE:
        instruction->type = parse_path(body, instruction, parse_typed_operand(body));
        break;
    case IR_INSERTVALUE:
        instruction->type = parse_operand_list(body, 2, 0);
        parse_path(body, instruction, instruction->type);
        break;
    case IR_BITEXTRACT:
        instruction->type = parse_type(parser);
        expect(&parser->lexer, ',');
        parse_operand_list(body, 2, 0);
        break;
    case IR_FENCE: parse_scope_and_ordering(&parser->lexer, instruction); break;
    case IR_CMPXCHG: parse_compare_exchange(body, instruction); break;
    case IR_ATOMICRMW: parse_read_modify_write(body, instruction); break;
    case IR_VA_ARG:
        parse_typed_operand(body);
        expect(&parser->lexer, ',');
        instruction->type = parse_type(parser);
        break;
    case IR_LANDINGPAD: parse_landing_pad(body, instruction); break;
    case IR_CATCHPAD:
    case IR_CLEANUPPAD: parse_funclet_pad(body, instruction); break;
    case IR_CATCHSWITCH:
    case IR_CATCHRET:
    case IR_CLEANUPRET: parse_funclet_terminator(body, instruction); break;
    case IR_SWITCH: parse_switch(body); break;
    case IR_INDIRECTBR:
        parse_typed_operand(body);
        expect(&parser->lexer, ',');
        parse_successor_list(body);
        break;
    case IR_INVOKE:
    case IR_CALLBR: parse_branching_call(body, instruction); break;
    case IR_RESUME: parse_typed_operand(body); break;
    case IR_UNREACHABLE: break;
    default:
        if (ir_opcode_is_cast(instruction->opcode))
            parse_cast(body, instruction);
        else
            parse_binary(body, instruction);
    }
}

static _Noreturn void fail_opcode(Body *body, Location statement) {
    Lexer *lexer = &body->parser.lexer;
    Name label;
    bool starts_statement = statement == lexer_location(lexer);
    if (starts_statement && (peek(lexer) == '}' || accept_label(lexer, &label)))
        lexer_fail_at(
            lexer, statement,
            "the block %s must end with a terminator, such as 'br' or 'ret', before this; "
            "a block never falls through",
            block_spelling(&array_last(&body->builder.function->blocks), lexer->arena));
    fail_expected(lexer, starts_statement ? "an instruction"
                                          : "an instruction (there is no plain assignment; use the "
                                            "value itself)");
}

// Handles `tail`, `musttail` or `notail`, which was read in place of an opcode.
static Instruction *parse_prefixed_call(Body *body, OpcodeWord word, Location location) {
    Lexer *lexer = &body->parser.lexer;
    expect_word(lexer, "call");
    Instruction *instruction = start_instruction(body, IR_CALL, location);
    TailKind tail = word == WORD_MUSTTAIL ? TAIL_REQUIRED : TAIL_ALLOWED;
    parse_call(body, instruction, word == WORD_NOTAIL ? TAIL_NEVER : tail);
    if (word == WORD_NOTAIL && instruction->call)
        ((CallSite *)instruction->call)->forbids_tail_call = true;
    return instruction;
}

static Instruction *parse_by_keyword(Body *body, Location location) {
    Lexer *lexer = &body->parser.lexer;
    int32_t opcode = accept_keyword(lexer, KEYWORDS_OPCODE);
    if (UNLIKELY(opcode == NO_KEYWORD))
        fail_opcode(body, location);
    if (opcode > IR_UNREACHABLE)
        return parse_prefixed_call(body, opcode, location);
    Instruction *instruction = start_instruction(body, opcode, location);
    parse_operands(body, instruction);
    return instruction;
}

// Loads and stores are half of unoptimised code, so they are recognised before the search of the
// keywords.
Instruction *parse_instruction(Body *body, Location location) {
    Lexer *lexer = &body->parser.lexer;
    Instruction *instruction;
    if (accept_word(lexer, "load"))
        instruction = parse_load_or_store(body, IR_LOAD, location);
    else if (accept_word(lexer, "store"))
        instruction = parse_load_or_store(body, IR_STORE, location);
    else
        instruction = parse_by_keyword(body, location);
    builder_end_instruction(&body->builder, instruction);
    while (accept(lexer, ','))
        parse_attachment(&body->parser, instruction,
                         ir_opcode_is_terminator(instruction->opcode)
                             ? &array_last(&body->builder.function->blocks)
                             : NULL);
    return instruction;
}
