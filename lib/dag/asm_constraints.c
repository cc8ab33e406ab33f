// Choosing a place for each operand of inline assembly. A constraint offers codes, such as "imr",
// and may offer several sets of them, as in "r|m". The first set that suits every operand is taken,
// and from it the best code for each. The target says what most codes mean.
#include "dag/asm_constraints.h"

#include <ctype.h>

enum {
    MOST_PARTS = 250,        // a tie names an operand in one byte
    WIDEST_IN_MEMORY = 64,   // in bytes: a larger aggregate cannot go through registers
    MOST_PARTS_BY_CHOICE = 2 // a value that needs more registers goes in memory if it may
};

typedef struct Planner {
    Dag *dag;
    AsmPlan plan;
} Planner;

static _Noreturn void refuse(const Planner *planner, Text constraint, const char *reason) {
    fail_at(planner->dag->arena->failure, planner->dag->location,
            "the inline assembly constraint '%.*s' %s", TEXT_ARGUMENTS(constraint), reason);
}

static bool classify(const Dag *dag, Text code, ValueType type, AsmConstraint *constraint) {
    *constraint = (AsmConstraint){.type = type};
    return dag->target->inline_asm->classify(code, type, dag->machine->features, constraint);
}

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
    if (!type || !type->is_sized || type->size > WIDEST_IN_MEMORY)
        return VT_VOID;
    return type_is_aggregate(type) && type->size ? vt_integer((unsigned)type->size * 8)
                                                 : vt_from_ir(type);
}

static void read_clobber(Planner *planner, Text spelling) {
    Dag *dag = planner->dag;
    Text codes = spelling;
    take(&codes, 1);
    if (!text_starts_with(codes, "{"))
        refuse(planner, spelling, "must name a register in braces");
    Text name = take_code(dag->arena, &codes);
    AsmConstraint constraint;
    UnitSet *clobbers = &planner->plan.statement->clobbers;
    if (classify(dag, name, VT_VOID, &constraint)) {
        if (constraint.kind == ASM_REGISTER)
            *clobbers = units_union(*clobbers, machine_units(dag->machine, constraint.reg));
    } else if (!text_is(name, "{memory}") && !text_is(name, "{cc}")) {
        refuse(planner, spelling, "names a register that is not supported");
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
        value.is_early = value.direction == ASM_OUTPUT && take_prefix(&value.codes, "&");
        if (value.is_indirect || value.direction == ASM_INPUT) {
            const Type *pointee = call->argument_attributes[argument_count].type;
            value.argument = arguments[argument_count++];
            value.type = value.is_indirect ? type_in_memory(pointee)
                                           : dag_type(planner->dag, value.argument);
        } else if (value.direction == ASM_OUTPUT) {
            value.type = vt_from_ir(results->kind == TYPE_STRUCT ? results->members[result_count++]
                                                                 : results);
            if (value.type == VT_VOID)
                refuse(planner, spelling, "is not supported for an aggregate");
        }
        array_push(planner->dag->arena, &planner->plan.values, value);
    }
}

// ---- Choosing among codes ----

// How good a place is.
typedef enum Merit {
    MERIT_NONE,
    MERIT_SYMBOL, // an instruction may not be able to hold an address
    MERIT_POOR,
    MERIT_FAIR,
    MERIT_BEST
} Merit;

static bool is_generic(Text code, const char *letters) {
    return code.length == 1 && code.bytes[0] && strchr(letters, code.bytes[0]);
}

static bool number_fits(const AsmConstraint *constraint, int64_t number) {
    return number >= constraint->least && number <= constraint->greatest &&
           (!constraint->accepts || constraint->accepts(number));
}

static Merit as_constant(const Dag *dag, const AsmValue *value, Text code, AsmOperand *operand) {
    if (value->direction != ASM_INPUT || value->is_indirect)
        return MERIT_NONE;
    const Node *node = dag_at(dag, value->argument);
    if (node->opcode == OP_CONST && !vt_is_vector(node->type) && !is_generic(code, "s")) {
        bool is_signed = node->type != VT_I1 && number_fits(&operand->constraint, node->value);
        operand->constant =
            operand_immediate(is_signed ? node->value : (int64_t)node_unsigned(node));
        if (!number_fits(&operand->constraint, operand->constant.value))
            return MERIT_NONE;
        return vt_is_float(node->type) ? MERIT_SYMBOL : MERIT_BEST;
    }
    uint64_t offset = 0;
    if (node->opcode == OP_ADD && dag_is(dag, node->operands[1], OP_CONST)) {
        offset = (uint64_t)dag_at(dag, node->operands[1])->value;
        node = dag_at(dag, node->operands[0]);
    }
    if ((node->opcode != OP_SYMBOL && node->opcode != OP_GOT_SYMBOL &&
         node->opcode != OP_TLS_SYMBOL) ||
        is_generic(code, "n"))
        return MERIT_NONE;
    offset += (uint64_t)node->offset;
    operand->constant = operand_symbol(node->symbol, (int32_t)offset);
    if (!fits_signed((int64_t)offset, 32))
        return MERIT_NONE;
    return is_generic(code, "X") ? MERIT_BEST : MERIT_SYMBOL;
}

// Whether the class has `count` consecutive registers from `first` on.
static bool has_run(const MachineFunction *machine, ClassId class_id, unsigned first,
                    unsigned count) {
    for (unsigned reg = first; reg < first + count; reg++)
        if (reg >= machine->tables->register_count ||
            !machine_class_has(machine, class_id, (Register)reg))
            return false;
    return true;
}

static Merit in_registers(const Dag *dag, const AsmValue *value, AsmOperand *operand) {
    const AsmConstraint *constraint = &operand->constraint;
    if (value->type == VT_VOID || !dag_type_is_legal(dag, constraint->register_type))
        return MERIT_NONE;
    operand->part_count =
        (uint32_t)divide_rounding_up(vt_bits(value->type), vt_bits(constraint->register_type));
    if (constraint->kind == ASM_REGISTER && operand->part_count > 1 &&
        !has_run(dag->machine, constraint->class_id, constraint->reg, operand->part_count))
        return MERIT_NONE;
    if (operand->part_count > MOST_PARTS_BY_CHOICE)
        return MERIT_POOR;
    return value->is_indirect && operand->tied_to == NOT_TIED ? MERIT_POOR : MERIT_BEST;
}

// Sets the operand's constraint, its constant and its number of parts.
static Merit try_code(const Dag *dag, const AsmValue *value, Text code, AsmOperand *operand) {
    AsmConstraint *constraint = &operand->constraint;
    operand->part_count = 1;
    if (is_generic(code, "insXEF")) {
        *constraint = (AsmConstraint){
            .kind = ASM_IMMEDIATE, .type = value->type, .least = INT64_MIN, .greatest = INT64_MAX};
        Merit merit = as_constant(dag, value, code, operand);
        if (merit || !is_generic(code, "X"))
            return merit;
        return try_code(dag, value, value->is_indirect ? TEXT("m") : TEXT("r"), operand);
    }
    if (!classify(dag, code, value->type, constraint)) {
        if (is_generic(code, "oV<>"))
            return try_code(dag, value, TEXT("m"), operand);
        return is_generic(code, "p") ? try_code(dag, value, TEXT("r"), operand) : MERIT_NONE;
    }
    switch (constraint->kind) {
    case ASM_CLASS:
    case ASM_REGISTER: return in_registers(dag, value, operand);
    case ASM_MEMORY: constraint->register_type = dag->pointer_type; return MERIT_FAIR;
    case ASM_IMMEDIATE: return as_constant(dag, value, code, operand);
    case ASM_FLAGS:
        constraint->register_type = VT_I32;
        return value->direction == ASM_OUTPUT && vt_is_integer(value->type) ? MERIT_BEST
                                                                            : MERIT_NONE;
    default: return MERIT_NONE;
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

static void start_alternative(Planner *planner, unsigned alternative) {
    const AsmValue *values = planner->plan.values.items;
    AsmStatement *statement = planner->plan.statement;
    statement->operands.count = 0;
    for (uint32_t i = 0; i < planner->plan.values.count; i++) {
        uint32_t tie = find_tie(planner->dag->arena, alternative_of(&values[i], alternative));
        if (tie != NOT_TIED) {
            if (values[i].direction != ASM_INPUT || tie >= i || values[tie].direction != ASM_OUTPUT)
                refuse(planner, values[i].spelling, "must be an input that names an output");
            if (statement->operands.items[tie].tied_to != NOT_TIED)
                refuse(planner, values[i].spelling, "names an output that is already tied");
            statement->operands.items[tie].tied_to = i;
        }
        array_push(planner->dag->arena, &statement->operands,
                   (AsmOperand){.direction = values[i].direction,
                                .is_early = values[i].is_early,
                                .tied_to = tie});
    }
}

static bool place_operand(Planner *planner, uint32_t index, unsigned alternative) {
    const AsmValue *value = &planner->plan.values.items[index];
    AsmOperand *operands = planner->plan.statement->operands.items;
    AsmOperand *operand = &operands[index];
    if (value->direction == ASM_LABEL) {
        operand->constraint.kind = ASM_IMMEDIATE;
        operand->part_count = 1;
        return true;
    }
    if (value->direction == ASM_INPUT && operand->tied_to != NOT_TIED) {
        operand->constraint = operands[operand->tied_to].constraint;
        operand->part_count = operands[operand->tied_to].part_count;
        return operand->constraint.kind == ASM_MEMORY ||
               (asm_is_in_registers(operand) && value->type != VT_VOID);
    }
    Merit best = MERIT_NONE;
    for (Text codes = alternative_of(value, alternative); codes.length;) {
        AsmOperand candidate = *operand;
        Merit merit =
            try_code(planner->dag, value, take_code(planner->dag->arena, &codes), &candidate);
        if (merit > best) {
            best = merit;
            *operand = candidate;
        }
    }
    return best != MERIT_NONE;
}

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
            refuse(planner, planner->plan.values.items[placed].spelling,
                   "is not supported for this operand");
    }
}

// ---- Particular registers ----

// Returns the units of every operand that is in a particular register.
static UnitSet check_fixed_registers(const Planner *planner) {
    const AsmStatement *statement = planner->plan.statement;
    UnitSet taken[] = {[ASM_INPUT] = {{0}}, [ASM_OUTPUT] = {{0}}, [ASM_LABEL] = {{0}}};
    for (uint32_t i = 0; i < statement->operands.count; i++) {
        const AsmOperand *operand = &statement->operands.items[i];
        UnitSet units = asm_fixed_units(planner->dag->machine, operand);
        if (units_overlap(taken[operand->direction], units))
            refuse(planner, planner->plan.values.items[i].spelling,
                   "names a register that another operand is in");
        taken[operand->direction] = units_union(taken[operand->direction], units);
    }
    return units_union(taken[ASM_INPUT], taken[ASM_OUTPUT]);
}

// An instruction that takes a pair of registers often needs an even one and the next. So an operand
// with several parts gets such a run if one is free.
static void choose_run(const MachineFunction *machine, AsmOperand *operand, UnitSet *taken) {
    AsmOperand fixed = *operand;
    fixed.constraint.kind = ASM_REGISTER;
    ClassId class_id = operand->constraint.class_id;
    unsigned first = 1;
    while (first < machine->tables->register_count && !has_run(machine, class_id, first, 1))
        first++;
    for (; first < machine->tables->register_count; first += 2) {
        fixed.constraint.reg = (Register)first;
        if (has_run(machine, class_id, first, operand->part_count) &&
            !units_overlap(*taken, asm_fixed_units(machine, &fixed))) {
            *taken = units_union(*taken, asm_fixed_units(machine, &fixed));
            *operand = fixed;
            return;
        }
    }
}

static void choose_runs(const Planner *planner) {
    const MachineFunction *machine = planner->dag->machine;
    AsmStatement *statement = planner->plan.statement;
    UnitSet taken = units_union(check_fixed_registers(planner), statement->clobbers);
    taken = units_union(taken, machine_units(machine, machine->target->frame->frame_pointer));
    array_for_each (operand, &statement->operands) {
        if (operand->direction == ASM_INPUT && operand->tied_to != NOT_TIED)
            operand->constraint = statement->operands.items[operand->tied_to].constraint;
        else if (operand->constraint.kind == ASM_CLASS && operand->part_count > 1)
            choose_run(machine, operand, &taken);
    }
}

// ---- The whole ----

static void number_parts(const Planner *planner) {
    AsmStatement *statement = planner->plan.statement;
    array_for_each (operand, &statement->operands) {
        operand->constraint.is_intel_syntax = statement->source->is_intel_syntax;
        if (operand->direction == ASM_LABEL)
            operand->constant = operand_edge(++statement->label_count);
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

AsmPlan plan_inline_asm(Dag *dag, const InlineAsm *assembly, const CallSite *call,
                        const NodeId *arguments) {
    Planner planner = {dag, {.statement = arena_zeroed(dag->arena, AsmStatement, 1)}};
    planner.plan.statement->source = assembly;
    read_constraints(&planner, assembly->constraints, call, arguments);
    check_size(dag, planner.plan.values.count);
    choose_alternative(&planner);
    choose_runs(&planner);
    number_parts(&planner);
    check_size(dag, planner.plan.statement->part_count);
    return planner.plan;
}
