// Writing matcher.c. Each rule's result is a small function. Each operation has a function that
// switches on the node's type and then tries the alternatives in order, sharing their first tests.
#include "scan.h"

static const char prelude[] =
    "#define VARIABLE __extension__ __attribute__((unused)) __auto_type\n"
    "#define PARAMETER __attribute__((unused))\n\n"
    "__attribute__((unused)) static _Noreturn void no_rule_applies(const Selector *selector,\n"
    "                                                  NodeId node, const char *set) {\n"
    "    fail_internally(selector->machine->arena->failure,\n"
    "            machine_location(selector->machine, selector->machine->origin),\n"
    "            \"no rule marked '%s:' applies to this %s\", set,\n"
    "            opcode_names[node_at(selector, node)->opcode]);\n"
    "}\n\n";

// Makes the C compiler blame the table for the next line.
static void write_origin(Generator *generator, Buffer *out, const Rule *rule) {
    buffer_format(out, "#line %u %s\n", rule->statement.line,
                  quoted(generator, text_from(rule->statement.file)));
}

// What a rule's C function returns: an operand for a rule of a named set, and otherwise the rule's
// file and line.
static const char *result_type(const char *set) {
    return *set ? "MachineOperand" : "const char *";
}

static void write_rule(Generator *generator, Buffer *out, const Rule *rule) {
    const char *parameters = "PARAMETER Selector *selector, PARAMETER NodeId node";
    array_for_each (binding, &rule->bindings)
        parameters = format(generator, "%s, PARAMETER %s %s", parameters,
                            binding->is_number ? "int64_t" : "NodeId", binding->name);
    if (rule->condition) {
        write_origin(generator, out, rule);
        buffer_format(out, "static bool rule_%u_holds(%s) { return %s; }\n", rule->number,
                      parameters, rule->condition);
    }
    write_origin(generator, out, rule);
    buffer_format(out, "static %s rule_%u(%s) { %s", result_type(rule->set), rule->number,
                  parameters, rule->action);
    if (!*rule->set) {
        const char *place = format(generator, "targets/%s/%s:%u", generator->target,
                                   basename(rule->statement.file), rule->statement.line);
        buffer_format(out, " return %s;", quoted(generator, text_from(place)));
    }
    buffer_string(out, " }\n");
}

// ---- Choosing a rule ----

// Whether the alternative fails wherever the test passes.
static bool excludes(const Test *test, const Alternative *alternative) {
    array_for_each (other, &alternative->tests)
        if (same(other->opcode_of, test->opcode_of) && !same(other->code, test->code))
            return true;
    return false;
}

// Removes and returns the first alternative, with the others that have the same test at `depth`.
// One may move ahead of a better alternative only if the two can never match the same node.
static Alternatives take_sharers(Generator *generator, Alternatives *list, unsigned depth) {
    const Test *test = &list->items[0]->tests.items[depth];
    Alternatives sharers = {0};
    Alternatives rest = {0};
    bool may_overtake = true;
    array_for_each (each, list) {
        const Tests *tests = &(*each)->tests;
        if (may_overtake && depth < tests->count && same(tests->items[depth].code, test->code)) {
            array_push(generator->arena, &sharers, *each);
        } else {
            array_push(generator->arena, &rest, *each);
            may_overtake = may_overtake && excludes(test, *each);
        }
    }
    *list = rest;
    return sharers;
}

// Writes a decision tree, as nested ifs, for alternatives that have passed their first `depth`
// tests. Returns whether one is sure to apply.
static bool write_choice(Generator *generator, Buffer *out, Alternatives list, unsigned depth) {
    int indentation = 8 + 4 * (int)depth;
    while (list.count) {
        const Alternative *first = list.items[0];
        write_origin(generator, out, first->rule);
        if (depth == first->tests.count) {
            buffer_format(out, "%*sreturn rule_%u(%s);\n", indentation, "", first->rule->number,
                          first->arguments);
            return true;
        }
        buffer_format(out, "%*sif (%s) {\n", indentation, "", first->tests.items[depth].code);
        write_choice(generator, out, take_sharers(generator, &list, depth), depth + 1);
        buffer_format(out, "%*s}\n", indentation, "");
    }
    return false;
}

// The alternatives that apply to every one of the types.
static Alternatives for_types(Generator *generator, const Alternatives *list, TypeSet types) {
    Alternatives chosen = {0};
    array_for_each (each, list)
        if (!(types & ~(*each)->rule->pattern->types))
            array_push(generator->arena, &chosen, *each);
    return chosen;
}

// The types that have exactly the same alternatives as this one, and so can share its case.
static TypeSet types_like(const Alternatives *list, TypeSet type) {
    TypeSet alike = ANY_TYPE;
    array_for_each (each, list) {
        TypeSet types = (*each)->rule->pattern->types;
        alike &= types & type ? types : ~types;
    }
    return alike;
}

static void write_type_switch(Generator *generator, Buffer *out, const Alternatives *list) {
    // The last bit stands for the types that no rule names.
    TypeSet done = types_like(list, (TypeSet)1 << 63);
    buffer_string(out, "    switch (nodes[node].type) {\n");
    while (done != ANY_TYPE) {
        TypeSet types = types_like(list, (TypeSet)1 << trailing_zeros(~done));
        done |= types;
        for (unsigned i = 0; i < generator->types.count; i++)
            if (types >> i & 1)
                buffer_format(out, "    case TYPE_%s_:\n", generator->types.items[i].name);
        if (!write_choice(generator, out, for_types(generator, list, types), 0))
            buffer_string(out, "        break;\n");
    }
    buffer_string(out, "    default:\n");
    if (!write_choice(generator, out, for_types(generator, list, ANY_TYPE), 0))
        buffer_string(out, "        break;\n");
    buffer_string(out, "    }\n");
}

// Writes the function for the set's rules on an operation, and returns its name. ANY_OPCODE stands
// for the operations that have no rule of their own, and NULL is returned for each of those.
static const char *write_operation(Generator *generator, Buffer *out, const char *set,
                                   Opcode opcode) {
    Alternatives list = {0};
    bool is_needed = opcode == ANY_OPCODE;
    array_for_each (each, &generator->alternatives) {
        const Rule *rule = (*each)->rule;
        Opcode root = rule->pattern->opcode;
        if (same(rule->set, set) && (root == opcode || root == ANY_OPCODE)) {
            array_push(generator->arena, &list, *each);
            is_needed |= root == opcode;
        }
    }
    if (!is_needed)
        return NULL;
    const char *name = format(generator, "%s%srules_for_%s", set, *set ? "_" : "",
                              opcode == ANY_OPCODE ? "others" : opcode_names[opcode]);
    buffer_format(out, "\nstatic %s %s(Selector *selector, NodeId node) {\n", result_type(set),
                  name);
    buffer_string(out, "    const Node *nodes = selector->nodes;\n");
    write_type_switch(generator, out, &list);
    if (*set)
        buffer_format(out, "    no_rule_applies(selector, node, \"%s\");\n}\n", set);
    else
        buffer_string(out, "    return NULL;\n}\n");
    return name;
}

static void write_set(Generator *generator, Buffer *out, const char *set) {
    const char *others = write_operation(generator, out, set, ANY_OPCODE);
    Buffer table = {.arena = generator->arena};
    for (unsigned opcode = 0; opcode < OPCODE_COUNT; opcode++) {
        const char *name = write_operation(generator, out, set, opcode);
        buffer_format(&table, "        %s,\n", name ? name : others);
    }
    const char *type = result_type(set);
    buffer_format(out, "\n%s %s_%s%s(Selector *selector, NodeId node) {\n", type, generator->target,
                  *set ? "match_" : "matcher_select", set);
    buffer_format(out, "    static %s (*const by_opcode[OPCODE_COUNT])(Selector *, NodeId) = {\n",
                  type);
    buffer_text(out, buffer_contents(&table));
    buffer_string(out, "    };\n"
                       "    return by_opcode[node_at(selector, node)->opcode](selector, node);\n"
                       "}\n");
}

// ---- What is legal ----

// Whether the rule takes any node of its operation, given the right types and features. Which
// predicates of a condition are legal is not for the rules to say, so those may be spelled out.
static bool declares_support(const Rule *rule) {
    const Pattern *root = rule->pattern;
    if (root->opcode == ANY_OPCODE || rule->condition || root->has_literal || root->predicate)
        return false;
    if (!opcode_is(root->opcode, OPCODE_CONDITION) && (*rule->set || root->variant))
        return false;
    unsigned name_count = root->name != NULL;
    array_for_each (operand, &root->operands) {
        if ((*operand)->opcode != ANY_OPCODE)
            return false;
        name_count += (*operand)->name != NULL;
    }
    return name_count <= rule->bindings.count;
}

static const char *support_condition(Generator *generator, const Rule *rule) {
    const Pattern *root = rule->pattern;
    const char *code = feature_condition(generator, "features", rule);
    if (!opcode_is(root->opcode, OPCODE_CONDITION) && root->types != ANY_TYPE)
        code = format(generator, "%s && %s", type_condition(generator, "type", root->types), code);
    if (opcode_is(root->opcode, OPCODE_CONDITION | OPCODE_CONVERTS) &&
        root->operands.items[0]->types != ANY_TYPE)
        code = format(generator, "%s && %s",
                      type_condition(generator, "operand", root->operands.items[0]->types), code);
    return code;
}

// Writes the function that tells the legaliser whether an operation has a rule for a type.
static void write_supports(Generator *generator, Buffer *out) {
    buffer_format(out,
                  "bool %s_matcher_supports(Opcode opcode, PARAMETER ValueType type,\n"
                  "        PARAMETER ValueType operand, PARAMETER FeatureSet features) {\n"
                  "    switch (opcode) {\n",
                  generator->target);
    for (unsigned opcode = 0; opcode < OPCODE_COUNT; opcode++) {
        Words conditions = {0};
        array_for_each (rule, &generator->rules) {
            if ((*rule)->pattern->opcode != opcode || !declares_support(*rule))
                continue;
            const char *condition = support_condition(generator, *rule);
            if (find_name(&conditions, condition) == NOT_FOUND)
                array_push(generator->arena, &conditions, condition);
        }
        if (!conditions.count)
            continue;
        buffer_format(out, "    case OP_%s:\n", capitals(generator, opcode_names[opcode]));
        array_for_each (condition, &conditions)
            buffer_format(out, "        if (%s)\n            return true;\n", *condition);
        buffer_string(out, "        return false;\n");
    }
    buffer_string(out, "    default:\n        return false;\n    }\n}\n\n");
}

void write_matcher(Generator *generator, Buffer *out) {
    buffer_format(out,
                  "#include \"select/select.h\"\n#include \"%s/tables.h\"\n"
                  "#include \"%s/rules.h\"\n\n%s",
                  generator->target, generator->target, prelude);
    array_for_each (type, &generator->types)
        buffer_format(out, "#define TYPE_%s_ 0x%xU\n", type->name, type->legal.type);
    buffer_char(out, '\n');
    write_supports(generator, out);
    array_for_each (rule, &generator->rules)
        write_rule(generator, out, *rule);
    write_set(generator, out, "");
    array_for_each (set, &generator->rule_sets)
        write_set(generator, out, *set);
}
