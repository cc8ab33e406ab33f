// From patterns to lists of tests. A rule has a list for each way to order the operands of its
// commutative operations. One list covers another if it asks nothing that the other does not, which
// finds both the orders that are not worth trying and the rules that can never win.
#include <inttypes.h>
#include <stdlib.h>

#include "scan.h"
#include "target/signature.h"

const char *type_condition(Generator *generator, const char *subject, TypeSet types) {
    Buffer out = {.arena = generator->arena};
    for (unsigned i = 0; i < generator->types.count; i++)
        if (types >> i & 1)
            buffer_format(&out, "%s%s == TYPE_%s_", out.length ? " || " : "", subject,
                          generator->types.items[i].name);
    return format(generator, "(%s)", buffer_terminated(&out));
}

const char *feature_condition(Generator *generator, const char *subject, const Rule *rule) {
    return format(generator, "(%s & 0x%" PRIx64 "U) == 0x%" PRIx64 "U", subject,
                  rule->needs | rule->forbids, rule->needs);
}

// ---- The tests of one order ----

typedef struct Walk {
    Generator *generator;
    const Rule *rule;
    uint64_t swaps; // a bit for each commutative operation that is yet to be met
    bool is_impossible;
    const char **bound;         // the C expression for each of the rule's bindings
    Tests shape, values, calls; // in rising order of cost
} Walk;

static void add_test(Walk *walk, Tests *tests, const char *code) {
    array_push(walk->generator->arena, tests, (Test){.code = code});
}

static void bind(Walk *walk, const char *name, const char *code) {
    const char **bound = &walk->bound[find_name(&walk->rule->bindings, name)];
    if (!*bound) {
        *bound = code;
        return;
    }
    bool is_in_order = strcmp(*bound, code) < 0;
    add_test(walk, &walk->values,
             format(walk->generator, "%s == %s", is_in_order ? *bound : code,
                    is_in_order ? code : *bound));
}

static void walk_constant(Walk *walk, const Pattern *pattern, const char *node) {
    Generator *generator = walk->generator;
    const char *value = format(generator, "nodes[%s].value", node);
    if (pattern->value_name)
        bind(walk, pattern->value_name, value);
    if (pattern->predicate)
        add_test(walk, &walk->calls, format(generator, "%s(%s)", pattern->predicate, value));
    if (!pattern->has_literal)
        return;
    // Values are kept sign-extended, but 0xffffffff is a fair way to write an i32.
    const char *literal = number_in_c(generator, pattern->literal);
    add_test(walk, &walk->values,
             pattern->literal > INT8_MAX
                 ? format(generator, "node_unsigned(&nodes[%s]) == %s", node, literal)
                 : format(generator, "%s == %s", value, literal));
}

// The tests that only a node inside the pattern needs. Its type may follow from one already tested.
static void walk_inner(Walk *walk, const Pattern *pattern, const char *node, bool type_is_known) {
    Generator *generator = walk->generator;
    if (pattern->opcode != ANY_OPCODE) {
        const char *name = capitals(generator, opcode_names[pattern->opcode]);
        array_push(generator->arena, &walk->shape,
                   (Test){.code = format(generator, "nodes[%s].opcode == OP_%s", node, name),
                          .opcode_of = node});
        if (!pattern->may_be_shared && !opcode_is(pattern->opcode, OPCODE_FLOATING))
            add_test(walk, &walk->calls, format(generator, "select_can_fold(selector, %s)", node));
        else if (opcode_is(pattern->opcode, OPCODE_READS))
            add_test(walk, &walk->calls,
                     format(generator, "select_can_repeat(selector, %s)", node));
    }
    if (pattern->types != ANY_TYPE && !type_is_known) {
        const char *type = format(generator, "nodes[%s].type", node);
        array_push(generator->arena, &walk->values,
                   (Test){.code = type_condition(generator, type, pattern->types),
                          .type_of = node,
                          .types = pattern->types});
    }
}

// Whether this order swaps the operands of the pattern. A commutative one uses up a bit of `swaps`.
static bool take_swap(Walk *walk, const Pattern *pattern) {
    if (!opcode_is(pattern->opcode, OPCODE_COMMUTATIVE))
        return false;
    bool swaps = walk->swaps & 1;
    walk->swaps >>= 1;
    // The DAG keeps a constant on the right.
    walk->is_impossible |= pattern->operands.items[swaps]->opcode == OP_CONST &&
                           pattern->operands.items[!swaps]->opcode != OP_CONST;
    return swaps;
}

// Collects the tests and the bindings with which a node matches the pattern, and then those of its
// operands. `node` is the C expression that gives the node in the matcher.
static void walk_pattern(Walk *walk, const Pattern *pattern, const char *node) {
    Generator *generator = walk->generator;
    if (pattern->name)
        bind(walk, pattern->name, node);
    if (pattern->opcode == ANY_OPCODE)
        return;
    if (pattern->opcode == OP_CONST)
        walk_constant(walk, pattern, node);
    if (pattern->variant)
        add_test(walk, &walk->values,
                 format(generator, "nodes[%s].variant == %s", node, pattern->variant));
    bool is_list = opcode_is(pattern->opcode, OPCODE_LIST);
    if (is_list && pattern->operands.count)
        add_test(walk, &walk->shape,
                 format(generator, "nodes[%s].list->count == %u", node, pattern->operands.count));
    bool swaps = take_swap(walk, pattern);
    for (unsigned i = 0; i < pattern->operands.count; i++) {
        const Pattern *operand = pattern->operands.items[i ^ swaps];
        const char *inner =
            format(generator, "nodes[%s].%s[%u]", node, is_list ? "list->items" : "operands", i);
        TypeRole role = opcode_operand_role(pattern->opcode, i);
        walk_inner(walk, operand, inner,
                   role == TYPE_ROLE_RESULT || (role == TYPE_ROLE_OPERAND && i > 0));
        walk_pattern(walk, operand, inner);
    }
}

// NULL if no node has its operands in that order.
static const Alternative *make_alternative(Generator *generator, const Rule *rule, uint64_t swaps) {
    Walk walk = {.generator = generator,
                 .rule = rule,
                 .swaps = swaps,
                 .bound = arena_zeroed(generator->arena, const char *, rule->bindings.count)};
    walk_pattern(&walk, rule->pattern, "node");
    if (walk.is_impossible)
        return NULL;
    const char *arguments = "selector, node";
    for (unsigned i = 0; i < rule->bindings.count; i++)
        arguments = format(generator, "%s, %s", arguments, walk.bound[i]);
    if (rule->needs | rule->forbids)
        add_test(&walk, &walk.values, feature_condition(generator, "selector->features", rule));
    if (rule->condition)
        add_test(&walk, &walk.calls,
                 format(generator, "rule_%u_holds(%s)", rule->number, arguments));

    Alternative *alternative = arena_new(generator->arena, Alternative, 1);
    *alternative = (Alternative){rule, walk.shape, arguments};
    array_for_each (test, &walk.values)
        array_push(generator->arena, &alternative->tests, *test);
    array_for_each (test, &walk.calls)
        array_push(generator->arena, &alternative->tests, *test);
    return alternative;
}

// ---- Comparing alternatives ----

static bool implies(const Tests *tests, const Test *wanted) {
    array_for_each (test, tests)
        if (same(test->code, wanted->code) ||
            (same(test->type_of, wanted->type_of) && !(test->types & ~wanted->types)))
            return true;
    return false;
}

// Whether `general` matches all that `special` does, the root's type aside.
static bool covers(const Alternative *general, const Alternative *special) {
    Opcode opcode = general->rule->pattern->opcode;
    if ((opcode != ANY_OPCODE && opcode != special->rule->pattern->opcode) ||
        !same(general->rule->set, special->rule->set))
        return false;
    array_for_each (test, &general->tests)
        if (!implies(&special->tests, test))
            return false;
    return true;
}

static unsigned count_commutative(const Pattern *pattern) {
    unsigned count =
        pattern->opcode != ANY_OPCODE && opcode_is(pattern->opcode, OPCODE_COMMUTATIVE);
    array_for_each (operand, &pattern->operands)
        count += count_commutative(*operand);
    return count;
}

static void add_alternatives(Generator *generator, const Rule *rule) {
    enum { MAX_COMMUTATIVE = 8 };
    Alternatives *all = &generator->alternatives;
    uint32_t first = all->count;
    unsigned commutative_count = count_commutative(rule->pattern);
    generator->statement = rule->statement;
    if (commutative_count > MAX_COMMUTATIVE)
        reject(generator, "a pattern can have only %d commutative operations", MAX_COMMUTATIVE);
    for (uint64_t swaps = 0; swaps < 1U << commutative_count; swaps++) {
        const Alternative *alternative = make_alternative(generator, rule, swaps);
        for (uint32_t i = first; alternative && i < all->count; i++)
            if (covers(all->items[i], alternative))
                alternative = NULL;
        if (alternative)
            array_push(generator->arena, all, alternative);
    }
}

static int compare_rules(const void *left, const void *right) {
    const Rule *a = *(const Rule *const *)left;
    const Rule *b = *(const Rule *const *)right;
    return a->weight != b->weight ? (int)b->weight - (int)a->weight
                                  : (int)a->number - (int)b->number;
}

void list_alternatives(Generator *generator) {
    if (generator->rules.count)
        qsort(generator->rules.items, generator->rules.count, sizeof(Rule *), compare_rules);
    array_for_each (rule, &generator->rules)
        add_alternatives(generator, *rule);
}

// A rule can win if one of its alternatives has a type for which no earlier alternative covers it.
void check_rule_can_win(Generator *generator, const Rule *rule) {
    const Alternatives *all = &generator->alternatives;
    const Rule *winner = rule;
    array_for_each (alternative, all) {
        if ((*alternative)->rule != rule)
            continue;
        TypeSet unclaimed = rule->pattern->types;
        for (const Alternative **earlier = all->items; (*earlier)->rule != rule; earlier++) {
            if ((unclaimed & (*earlier)->rule->pattern->types) && covers(*earlier, *alternative)) {
                winner = (*earlier)->rule;
                unclaimed &= ~winner->pattern->types;
            }
        }
        if (unclaimed)
            return;
    }
    reject(generator, "the rule at %s:%u always beats this one", winner->statement.file,
           winner->statement.line);
}
