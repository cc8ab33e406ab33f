// Reading a rule up to its arrow: its pattern, the types that the pattern implies, its conditions.
#include "scan.h"
#include "target/signature.h"

// ---- Syntax ----

Opcode opcode_named(Generator *generator, const char *name) {
    uint32_t opcode = find_name_in(opcode_names, OPCODE_COUNT, sizeof *opcode_names, name);
    if (opcode == NOT_FOUND)
        reject(generator, "unknown operation '%s'", name);
    return opcode;
}

static TypeSet read_types(Generator *generator) {
    TypeSet types = 0;
    do
        types |= type_named(generator, scan_name(generator));
    while (accept_suffix(generator, '|'));
    return types;
}

// Returns the name, or NULL for the underscore.
static const char *bind(Generator *generator, Rule *rule, Binding binding) {
    if (same(binding.name, "_"))
        return NULL;
    if (same(binding.name, "node") || same(binding.name, "selector") || same(binding.name, "none"))
        reject(generator, "the name '%s' is reserved", binding.name);
    uint32_t earlier = find_name(&rule->bindings, binding.name);
    if (earlier == NOT_FOUND)
        array_push(generator->arena, &rule->bindings, binding);
    else if (rule->bindings.items[earlier].is_number != binding.is_number)
        reject(generator, "'%s' names both a node and a number", binding.name);
    else
        rule->weight++;
    return binding.name;
}

static void read_constant(Generator *generator, Rule *rule, Pattern *pattern) {
    if (at_number(generator)) {
        pattern->has_literal = true;
        pattern->literal = scan_number(generator);
    } else if (peek(generator) != ')') {
        pattern->value_name = bind(generator, rule, (Binding){scan_name(generator), pattern, true});
        if (accept_suffix(generator, ':'))
            pattern->predicate = scan_name(generator);
    }
    rule->weight += pattern->has_literal || pattern->predicate;
}

static Pattern *read_pattern(Generator *generator, Rule *rule);

static void read_operands(Generator *generator, Rule *rule, Pattern *pattern) {
    while (peek(generator) && peek(generator) != ')' && peek(generator) != '=') {
        Pattern *operand = read_pattern(generator, rule);
        if (operand->opcode != ANY_OPCODE && opcode_is(operand->opcode, OPCODE_EFFECT))
            reject(generator, "'%s' is an effect, so it cannot be inside a pattern",
                   opcode_names[operand->opcode]);
        array_push(generator->arena, &pattern->operands, operand);
    }
}

// What follows an opening parenthesis.
static void read_operation(Generator *generator, Rule *rule, Pattern *pattern) {
    pattern->opcode = opcode_named(generator, scan_name(generator));
    if (accept_suffix(generator, '.'))
        pattern->types = read_types(generator);
    pattern->may_be_shared = accept_suffix(generator, '*');
    if (accept_suffix(generator, '[')) {
        pattern->variant = scan_name(generator);
        expect(generator, "]");
    }
    pattern->may_be_shared |= accept_suffix(generator, '*');
    rule->weight += pattern->variant ? 2 : 1;
    if (pattern->opcode == OP_CONST)
        read_constant(generator, rule, pattern);
    else
        read_operands(generator, rule, pattern);
    expect(generator, ")");
    const OpcodeInfo *info = &opcode_info[pattern->opcode];
    if (!(info->properties & OPCODE_LIST) && pattern->operands.count != info->operand_count)
        reject(generator, "'%s' takes %u operands, not %u", opcode_names[pattern->opcode],
               info->operand_count, pattern->operands.count);
}

static Pattern *read_pattern(Generator *generator, Rule *rule) {
    Pattern *pattern = arena_new(generator->arena, Pattern, 1);
    *pattern = (Pattern){.opcode = ANY_OPCODE, .types = ANY_TYPE};
    if (at_number(generator)) {
        pattern->opcode = OP_CONST;
        rule->weight++;
        read_constant(generator, rule, pattern);
        return pattern;
    }
    if (peek(generator) != '(') {
        pattern->name = bind(generator, rule, (Binding){scan_name(generator), pattern, false});
        if (accept_suffix(generator, '.'))
            pattern->types = read_types(generator);
        if (!accept_suffix(generator, '@'))
            return pattern;
    }
    expect(generator, "(");
    read_operation(generator, rule, pattern);
    return pattern;
}

// ---- Types ----

// Narrows `*shared`, and the types of each operand that has this role, to what they all have in
// common.
static void unify(Generator *generator, Pattern *pattern, TypeRole role, TypeSet *shared) {
    for (unsigned i = 0; i < pattern->operands.count; i++)
        if (opcode_operand_role(pattern->opcode, i) == role)
            *shared &= pattern->operands.items[i]->types;
    if (!*shared)
        reject(generator, "the types in '%s' do not agree", opcode_names[pattern->opcode]);
    for (unsigned i = 0; i < pattern->operands.count; i++)
        if (opcode_operand_role(pattern->opcode, i) == role)
            pattern->operands.items[i]->types = *shared;
}

static void unify_operation(Generator *generator, Pattern *pattern) {
    const char *name = opcode_names[pattern->opcode];
    TypeRole result = opcode_result_role(pattern->opcode);
    if (result == TYPE_ROLE_NOTHING && pattern->types != ANY_TYPE)
        reject(generator, "'%s' has no result; give the type to an operand", name);
    if (result == TYPE_ROLE_BOOLEAN && !(pattern->types & type_named(generator, "i32")))
        reject(generator, "'%s' gives an i32; give the type to an operand", name);
    TypeSet operand_types = ANY_TYPE;
    unify(generator, pattern, TYPE_ROLE_RESULT, &pattern->types);
    unify(generator, pattern, TYPE_ROLE_OPERAND, &operand_types);
}

// Propagates types down from the root, and then up to it. Two such passes reach every node.
static void infer_types(Generator *generator, Pattern *pattern) {
    if (pattern->opcode == ANY_OPCODE)
        return;
    unify_operation(generator, pattern);
    array_for_each (operand, &pattern->operands)
        infer_types(generator, *operand);
    unify_operation(generator, pattern);
}

// ---- Rules ----

// The name before the colon, or "".
static const char *read_set_name(Generator *generator) {
    const char *start = generator->cursor;
    if (is_name_character(peek(generator))) {
        const char *name = scan_name(generator);
        if (accept_suffix(generator, ':'))
            return name;
    }
    generator->cursor = start;
    return "";
}

void declare_rule_set(Generator *generator) {
    const char *name = read_set_name(generator);
    if (*name && find_name(&generator->rule_sets, name) == NOT_FOUND)
        array_push(generator->arena, &generator->rule_sets, name);
}

static void read_conditions(Generator *generator, Rule *rule) {
    for (; !accept(generator, "=>"); rule->weight++) {
        if (accept(generator, "+")) {
            rule->needs |= feature_named(generator, scan_word(generator));
        } else if (accept(generator, "-")) {
            rule->forbids |= feature_named(generator, scan_word(generator));
        } else if (accept_keyword(generator, "if")) {
            const char *code = format(generator, "(%s)", scan_braces(generator));
            rule->condition =
                rule->condition ? format(generator, "%s && %s", rule->condition, code) : code;
        } else {
            reject_expecting(generator, "'=>'");
        }
    }
}

void read_rule(Generator *generator) {
    Rule *rule = arena_new(generator->arena, Rule, 1);
    *rule = (Rule){.statement = generator->statement,
                   .number = generator->rules.count,
                   .set = read_set_name(generator)};
    rule->pattern = read_pattern(generator, rule);
    Opcode opcode = rule->pattern->opcode;
    if (!*rule->set && opcode == ANY_OPCODE)
        reject(generator, "unknown statement '%.24s'", rule->statement.text);
    if (!*rule->set && opcode_is(opcode, OPCODE_BUILT_IN))
        reject(generator, "'%s' is selected without a rule", opcode_names[opcode]);
    infer_types(generator, rule->pattern);
    infer_types(generator, rule->pattern);
    read_conditions(generator, rule);
    rule->action = read_result(generator, rule);
    array_push(generator->arena, &generator->rules, rule);
}
