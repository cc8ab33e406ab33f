// Choosing a place for each operand of inline assembly. A constraint offers codes, such as "imr",
// and may offer several sets of them, as in "r|m". The first set that suits every operand is taken,
// and from it the best code for each. The target says what most codes mean.
#include "lower/asm/constraints.h"
#include "lower/asm/registers.h"
#include "lower/helpers/segments.h"
#include "target/asm_syntax.h"

enum {
    MOST_PARTS = 250,         // a tie names an operand in one byte
    WIDEST_IN_MEMORY = 64,    // in bytes: a larger aggregate cannot go through registers
    MOST_PARTS_BY_CHOICE = 2, // a value that needs more registers goes in memory if it may
    LONGEST_CONSTANT = 8,     // in operations on a symbol
};

typedef struct Planner {
    Dag *dag;
    AsmPlan plan;
    bool is_printed_as_constant[MOST_PARTS]; // of each operand
} Planner;

// ---- Syntax ----

// Removes the first `length` bytes, or all if there are fewer, and returns them.
static Text take(Text *text, uint32_t length) {
    Text taken = {text->bytes, MIN(length, text->length)};
    *text = (Text){text->bytes + taken.length, text->length - taken.length};
    return taken;
}

static bool take_prefix(Text *text, const char *prefix) {
    return text_starts_with(*text, prefix) && take(text, 1).length;
}

// Removes what comes before the separator, and that too.
static Text take_field(Text *text, char separator) {
    uint32_t length = 0;
    while (length < text->length && text->bytes[length] != separator)
        length++;
    Text field = take(text, length);
    take(text, 1);
    return field;
}

static bool starts_with_digit(Text text) {
    return text.length && isdigit((unsigned char)text.bytes[0]);
}

// A letter, several after "^" or "@3", a number, or a register's name, which is put in lower case.
static Text take_code(Arena *arena, Text *codes) {
    if (take_prefix(codes, "^"))
        return take(codes, 2);
    if (take_prefix(codes, "@"))
        return starts_with_digit(*codes) ? take(codes, (uint32_t)(*take(codes, 1).bytes - '0'))
                                         : TEXT("@");
    uint32_t length = 1;
    while (starts_with_digit(*codes) && length < codes->length &&
           isdigit((unsigned char)codes->bytes[length]))
        length++;
    if (codes->bytes[0] != '{')
        return take(codes, length);
    while (length < codes->length && codes->bytes[length - 1] != '}')
        length++;
    char *name = arena_copy(arena, char, take(codes, length).bytes, length);
    for (uint32_t i = 0; i < length; i++)
        name[i] = (char)tolower((unsigned char)name[i]);
    return (Text){name, length};
}

static ValueType type_in_memory(const Type *type) {
    if (!type || !type->is_sized || type->size > WIDEST_IN_MEMORY || type->has_scalable_size)
        return VT_VOID;
    return type_is_aggregate(type) && type->size ? vt_integer((unsigned)type->size * 8)
                                                 : vt_from_ir(type);
}

// Front ends for x86 add its flags to every statement, and such IR may be given another target.
static void read_clobber(Planner *planner, Text spelling) {
    Dag *dag = planner->dag;
    AsmPlan *plan = &planner->plan;
    Text codes = spelling;
    take(&codes, 1);
    if (!text_starts_with(codes, "{"))
        refuse_constraint(planner->dag, spelling, "must name a register in braces");
    Text name = take_code(dag->arena, &codes);
    AsmConstraint constraint;
    if (text_is(name, "{redzone}")) {
        plan->uses_stack = true;
    } else if (!asm_classify(dag->machine, name, VT_VOID, &constraint)) {
        if (text_index_in(name, "{memory} {cc} {dirflag} {fpsr} {flags}", ' ') < 0)
            refuse_constraint(planner->dag, spelling, "names a register that is not supported");
    } else if (constraint.kind == ASM_REGISTER) {
        for (unsigned i = 0; i == 0 || i < constraint.choice_count; i++)
            plan->statement->clobbers =
                units_union(plan->statement->clobbers,
                            machine_units(dag->machine, (Register)(constraint.reg + i)));
    } else if (constraint.kind == ASM_SPECIAL && constraint.choice_count) {
        plan->special_clobbers |= 1U << constraint.number;
    } else if (constraint.kind == ASM_STACKED) {
        plan->stacked_clobbers |= 1U << constraint.number;
    }
}

// The verifier has checked that the arguments and results are as many as the constraints ask.
static void read_constraints(Planner *planner, Text list, const CallSite *call,
                             const NodeId *arguments) {
    const Type *results = call->function_type->element;
    uint32_t argument_count = 0;
    uint32_t result_count = 0;
    while (list.length) {
        Text spelling = take_field(&list, ',');
        if (text_starts_with(spelling, "~")) {
            read_clobber(planner, spelling);
            continue;
        }
        AsmValue value = {.spelling = spelling, .codes = spelling};
        value.direction = take_prefix(&value.codes, "=")   ? ASM_OUTPUT
                          : take_prefix(&value.codes, "!") ? ASM_LABEL
                                                           : ASM_INPUT;
        value.is_indirect = value.direction != ASM_LABEL && take_prefix(&value.codes, "*");
        // The mark may follow a "%", or be in only one set of codes. It then holds for all sets.
        value.is_early =
            value.direction == ASM_OUTPUT && memchr(value.codes.bytes, '&', value.codes.length);
        if (value.is_indirect || value.direction == ASM_INPUT) {
            const Type *pointee = call->argument_attributes[argument_count].type;
            value.argument = arguments[argument_count];
            if (value.is_indirect)
                value.argument = dag_in_address_space(
                    planner->dag, call->function_type->members[argument_count]->address_space,
                    value.argument);
            argument_count++;
            value.type = value.is_indirect ? type_in_memory(pointee)
                                           : dag_type(planner->dag, value.argument);
        } else if (value.direction == ASM_OUTPUT) {
            value.type = dag_type_for(planner->dag, results->kind == TYPE_STRUCT
                                                        ? results->members[result_count++]
                                                        : results);
            if (value.type == VT_VOID)
                refuse_constraint(planner->dag, spelling, "is not supported for an aggregate");
        }
        array_push(planner->dag->arena, &planner->plan.values, value);
    }
}

// ---- Choosing among codes ----

// How well a constraint code suits an operand.
typedef enum Merit {
    MERIT_NONE,
    MERIT_DOUBTFUL, // an address or a large number, which an instruction may not be able to hold
    MERIT_POOR,
    MERIT_FAIR,
    MERIT_GOOD,
    MERIT_BEST
} Merit;

static bool is_generic(Text code, const char *letters) {
    return code.length == 1 && code.bytes[0] && strchr(letters, code.bytes[0]);
}

static bool number_fits(const AsmConstraint *constraint, int64_t number) {
    return number >= constraint->least && number <= constraint->greatest &&
           (!constraint->accepts || constraint->accepts(number));
}

// Gives the symbol that the node is a constant offset from, or NULL.
static const Symbol *find_symbol(const Dag *dag, NodeId id, uint64_t *offset) {
    for (int step = 0; step < LONGEST_CONSTANT; step++) {
        const Node *node = dag_at(dag, id);
        Opcode opcode = node->opcode;
        if (opcode == OP_SYMBOL || opcode == OP_GOT_SYMBOL || opcode == OP_TLS_SYMBOL) {
            *offset += (uint64_t)node->offset;
            return node->symbol;
        }
        if (node_adds(node) && dag_is(dag, node->operands[1], OP_CONST))
            *offset += (uint64_t)dag_at(dag, node->operands[1])->value;
        else if (opcode != OP_TRUNC && opcode != OP_ZEXT && opcode != OP_SEXT)
            break;
        id = node->operands[0];
    }
    return NULL;
}

// Tries the value as a number in the constraint's range, or as a symbol with an offset.
static Merit as_constant(const Dag *dag, const AsmValue *value, AsmOperand *operand) {
    const AsmConstraint *constraint = &operand->constraint;
    if (value->direction != ASM_INPUT || value->is_indirect)
        return MERIT_NONE;
    const Node *node = dag_at(dag, value->argument);
    if (node->opcode == OP_CONST && !vt_is_vector(node->type)) {
        bool is_signed = node->type != VT_I1 && number_fits(constraint, node->value);
        operand->literal =
            operand_immediate(is_signed ? node->value : (int64_t)node_unsigned(node));
        if (!number_fits(constraint, operand->literal.value))
            return MERIT_NONE;
        return vt_is_float(node->type) ? MERIT_DOUBTFUL : MERIT_BEST;
    }
    uint64_t offset = 0;
    const Symbol *symbol = find_symbol(dag, value->argument, &offset);
    if (!symbol || !constraint->takes_symbol || !fits_signed((int64_t)offset, 32))
        return MERIT_NONE;
    operand->literal = operand_symbol(symbol, (int32_t)offset);
    return MERIT_DOUBTFUL;
}

// For the codes of every target, which say nothing of the instruction that is to hold a constant.
static Merit as_any_constant(const Dag *dag, const AsmValue *value, Text code,
                             AsmOperand *operand) {
    operand->constraint = (AsmConstraint){.type = value->type};
    if (!is_generic(code, "nEF"))
        asm_is_symbol(&operand->constraint);
    if (!is_generic(code, "s"))
        asm_in_range(&operand->constraint, INT64_MIN, INT64_MAX);
    Merit merit = as_constant(dag, value, operand);
    if (merit != MERIT_BEST)
        return merit;
    AsmConstraint usual;
    asm_classify(dag->machine, text_from(dag->isa->inline_asm->usual_immediate), value->type,
                 &usual);
    return number_fits(&usual, operand->literal.value) ? MERIT_BEST : MERIT_DOUBTFUL;
}

// How well the value suits the registers of its constraint. Sets the number of them that it needs.
static Merit in_registers(const Dag *dag, const AsmValue *value, AsmOperand *operand) {
    const AsmConstraint *constraint = &operand->constraint;
    if (value->type == VT_VOID || !dag_type_is_legal(dag, constraint->register_type))
        return MERIT_NONE;
    if (vt_is_scalable(value->type | constraint->register_type) &&
        constraint->register_type != value->type)
        return MERIT_NONE;
    operand->part_count =
        (uint32_t)divide_rounding_up(vt_bits(value->type), vt_bits(constraint->register_type));
    if (operand->part_count > 1 && constraint->kind != ASM_CLASS &&
        !(constraint->kind == ASM_REGISTER &&
          asm_class_has_run(dag->machine, constraint->class_id, constraint->reg,
                            operand->part_count)))
        return MERIT_NONE;
    if (constraint->kind == ASM_SPECIAL && !constraint->put &&
        (value->direction != ASM_OUTPUT || operand->tied_to != NOT_TIED))
        return MERIT_NONE;
    if (operand->part_count > MOST_PARTS_BY_CHOICE)
        return MERIT_POOR;
    return value->is_indirect && operand->tied_to == NOT_TIED ? MERIT_POOR : MERIT_GOOD;
}

static Merit try_code(const Dag *dag, const AsmValue *value, Text code, AsmOperand *operand);

// "X" takes an operand as it finds it.
static Merit try_anything(const Dag *dag, const AsmValue *value, AsmOperand *operand) {
    bool is_scalar_integer = vt_is_integer(value->type) && !vt_is_vector(value->type);
    if (value->is_indirect && !(value->direction == ASM_OUTPUT && is_scalar_integer))
        return try_code(dag, value, TEXT("m"), operand);
    if (is_scalar_integer && try_code(dag, value, TEXT("i"), operand))
        return MERIT_BEST;
    Text usual = text_from(dag->isa->inline_asm->usual_float);
    Merit merit = is_scalar_integer ? MERIT_NONE : try_code(dag, value, usual, operand);
    return merit ? merit : try_code(dag, value, TEXT("r"), operand);
}

// Says how well one code suits the value, and fills in the operand's constraint, its literal and
// its number of parts as that code would have them.
static Merit try_code(const Dag *dag, const AsmValue *value, Text code, AsmOperand *operand) {
    AsmConstraint *constraint = &operand->constraint;
    operand->part_count = 1;
    operand->literal = operand_none();
    operand->is_address = is_generic(code, "p");
    if (is_generic(code, "X"))
        return try_anything(dag, value, operand);
    if (is_generic(code, "insEF"))
        return as_any_constant(dag, value, code, operand);
    if (operand->is_address &&
        (value->direction != ASM_INPUT || !vt_is_integer(value->type) || vt_is_vector(value->type)))
        return MERIT_NONE;
    if (!asm_classify(dag->machine, is_generic(code, "poV<>") ? TEXT("m") : code, value->type,
                      constraint))
        return MERIT_NONE;
    switch (constraint->kind) {
    case ASM_MEMORY:
        constraint->register_type = dag->pointer_type;
        if (value->is_indirect && dag_is_in_segment(dag, value->argument))
            constraint->segment = 1 + dag_at(dag, value->argument)->variant;
        return MERIT_FAIR;
    case ASM_IMMEDIATE: return as_constant(dag, value, operand);
    case ASM_IGNORED: return MERIT_NONE;
    default: return in_registers(dag, value, operand);
    }
}

// The set of codes with this number. A constraint with fewer repeats its last.
static Text alternative_of(const AsmValue *value, unsigned alternative) {
    Text rest = value->codes;
    Text codes = take_field(&rest, '|');
    for (; alternative && rest.length; alternative--)
        codes = take_field(&rest, '|');
    return codes;
}

// The operand that a number among the codes names, or NOT_TIED.
static uint32_t find_tie(Arena *arena, Text codes) {
    while (codes.length) {
        Text code = take_code(arena, &codes);
        if (!starts_with_digit(code))
            continue;
        uint32_t number = 0;
        for (uint32_t i = 0; i < code.length; i++)
            number = MIN(number * 10 + (uint32_t)(code.bytes[i] - '0'), MOST_PARTS + 1);
        return number;
    }
    return NOT_TIED;
}

// Makes the operands afresh for one set of codes, with the ties that the set asks for.
static void start_alternative(Planner *planner, unsigned alternative) {
    const AsmValue *values = planner->plan.values.items;
    AsmStatement *statement = planner->plan.statement;
    statement->operands.count = 0;
    for (uint32_t i = 0; i < planner->plan.values.count; i++) {
        uint32_t tie = find_tie(planner->dag->arena, alternative_of(&values[i], alternative));
        if (tie != NOT_TIED) {
            if (values[i].direction != ASM_INPUT || tie >= i || values[tie].direction != ASM_OUTPUT)
                refuse_constraint(planner->dag, values[i].spelling,
                                  "must be an input that names an output");
            if (statement->operands.items[tie].tied_to != NOT_TIED)
                refuse_constraint(planner->dag, values[i].spelling,
                                  "names an output that is already tied");
            statement->operands.items[tie].tied_to = i;
        }
        array_push(planner->dag->arena, &statement->operands,
                   (AsmOperand){.direction = values[i].direction,
                                .is_early = values[i].is_early,
                                .tied_to = tie});
    }
}

// Some modifiers make sense only for a constant, however large it is.
static void find_constant_modifiers(Planner *planner, Text template) {
    for (Cursor text = {template.bytes, template.bytes + template.length}; text.at != text.end;) {
        if (!cursor_accept(&text, "${")) {
            text.at++;
            continue;
        }
        uint32_t index = cursor_decimal(&text);
        if (index < MOST_PARTS && cursor_accept(&text, ":") && text.at != text.end &&
            is_generic((Text){text.at, 1}, "cnlpP"))
            planner->is_printed_as_constant[index] = true;
    }
}

// Gives the operand the best of its codes, and notes one for memory in case registers run short.
// False if none suits it.
static bool place_operand(Planner *planner, uint32_t index, unsigned alternative) {
    AsmValue *value = &planner->plan.values.items[index];
    const AsmStatement *statement = planner->plan.statement;
    AsmOperand *operands = statement->operands.items, *operand = &operands[index];
    if (value->direction == ASM_LABEL) {
        operand->constraint.kind = ASM_IMMEDIATE;
        operand->part_count = 1;
        return true;
    }
    if (value->direction == ASM_INPUT && operand->tied_to != NOT_TIED) {
        const AsmOperand *output = &operands[operand->tied_to];
        operand->constraint = output->constraint;
        operand->part_count = output->part_count;
        return output->constraint.kind == ASM_MEMORY ||
               (value->type != VT_VOID &&
                (output->constraint.kind != ASM_STACKED || vt_is_float(value->type)));
    }
    Merit best = MERIT_NONE;
    const AsmOperand unplaced = *operand;
    value->in_memory = (AsmConstraint){0};
    for (Text codes = alternative_of(value, alternative); codes.length;) {
        AsmOperand candidate = unplaced;
        Merit merit =
            try_code(planner->dag, value, take_code(planner->dag->arena, &codes), &candidate);
        if (merit == MERIT_DOUBTFUL && planner->is_printed_as_constant[index])
            merit = MERIT_BEST;
        if (merit == MERIT_FAIR && !candidate.is_address && value->in_memory.kind != ASM_MEMORY)
            value->in_memory = candidate.constraint;
        if (merit > best) {
            best = merit;
            *operand = candidate;
        }
    }
    return best != MERIT_NONE;
}

// Tries each set of codes in turn, until one has a place for every operand.
static void choose_alternative(Planner *planner) {
    const uint32_t count = planner->plan.values.count;
    unsigned last = 0;
    array_for_each (value, &planner->plan.values) {
        unsigned bars = 0;
        for (uint32_t i = 0; i < value->codes.length; i++)
            bars += value->codes.bytes[i] == '|';
        last = MAX(last, MIN(bars, MOST_PARTS));
    }
    for (unsigned alternative = 0;; alternative++) {
        start_alternative(planner, alternative);
        uint32_t placed = 0;
        while (placed < count && place_operand(planner, placed, alternative))
            placed++;
        if (placed == count)
            return;
        if (alternative == last)
            refuse_constraint(planner->dag, planner->plan.values.items[placed].spelling,
                              "is not supported for this operand");
    }
}

// ---- Tied floats ----

static bool is_scalar_float(ValueType type) {
    return vt_is_float(type) && !vt_is_vector(type);
}

// Whether the input is a float that shares a floating-point register with a float of another size.
// Its bits would then mean nothing in the output's format.
static bool needs_output_format(const AsmPlan *plan, uint32_t index) {
    const AsmOperand *operand = &plan->statement->operands.items[index];
    if (operand->direction != ASM_INPUT || operand->tied_to == NOT_TIED ||
        operand->constraint.kind == ASM_STACKED)
        return false;
    ValueType holder = operand->constraint.register_type;
    ValueType input = plan->values.items[index].type;
    ValueType output = plan->values.items[operand->tied_to].type;
    return (vt_is_float(holder) || vt_is_vector(holder)) && is_scalar_float(input) &&
           is_scalar_float(output) && vt_bits(input) != vt_bits(output);
}

// As in LLVM, a float that is tied to a wider one is extended.
static void extend_tied_floats(Planner *planner) {
    AsmPlan *plan = &planner->plan;
    for (uint32_t i = 0; i < plan->values.count; i++) {
        if (!needs_output_format(plan, i))
            continue;
        AsmValue *value = &plan->values.items[i];
        ValueType type = plan->values.items[plan->statement->operands.items[i].tied_to].type;
        if (vt_bits(value->type) > vt_bits(type))
            refuse_constraint(planner->dag, value->spelling, "ties a float to a narrower one");
        value->argument =
            dag_unary(planner->dag, OP_FPEXT, type, asm_input_value(planner->dag, value));
        value->type = type;
        value->is_indirect = false;
    }
}

// ---- The whole ----

static void number_parts(const Planner *planner) {
    AsmStatement *statement = planner->plan.statement;
    array_for_each (operand, &statement->operands) {
        operand->constraint.is_intel_syntax = statement->source->is_intel_syntax;
        if (operand->direction == ASM_LABEL)
            operand->literal = operand_edge(++statement->label_count);
        if (operand->constraint.kind == ASM_MEMORY)
            operand->direction = ASM_INPUT;
        operand->first_part = 1 + statement->part_count;
        statement->part_count += operand->part_count;
    }
}

static void check_size(const Dag *dag, uint32_t count) {
    if (count > MOST_PARTS)
        dag_unsupported(dag, "inline assembly with more than 250 operands");
}

// Whether the text pushes, pops or names the stack pointer. Programs seldom declare that, since
// with other compilers they are often lucky.
static bool moves_stack(const Target *target, Text template) {
    const char *mnemonics = target->isa->inline_asm->stack_mnemonics;
    const char *pointer = target->isa->tables->registers[target->abi->frame->stack_pointer].name;
    Cursor text = {template.bytes, template.bytes + template.length};
    while (mnemonics && text.at != text.end) {
        AsmClause clause = asm_take_clause(&text, target->platform->assembly->comment);
        if (asm_word_is(clause.word, mnemonics) ||
            memmem(clause.arguments.bytes, clause.arguments.length, pointer, strlen(pointer)))
            return true;
    }
    return false;
}

AsmPlan plan_inline_asm(Dag *dag, const InlineAsm *assembly, const CallSite *call,
                        const NodeId *arguments) {
    Planner planner = {dag, .plan = {.statement = arena_zeroed(dag->arena, AsmStatement, 1)}};
    planner.plan.statement->source = assembly;
    planner.plan.uses_stack = planner.plan.moves_stack = moves_stack(dag->target, assembly->text);
    read_constraints(&planner, assembly->constraints, call, arguments);
    check_size(dag, planner.plan.values.count);
    find_constant_modifiers(&planner, assembly->text);
    choose_alternative(&planner);
    extend_tied_floats(&planner);
    choose_asm_registers(dag, &planner.plan);
    number_parts(&planner);
    check_size(dag, planner.plan.statement->part_count);
    return planner.plan;
}
