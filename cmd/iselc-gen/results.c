// Reading what follows a rule's arrow. It is checked and turned into C in one pass: whatever emits
// code becomes a statement that sets a temporary, which fixes the order of evaluation.
#include <ctype.h>

#include "scan.h"
#include "target/signature.h"

typedef enum Sort {
    SORT_NOTHING,
    SORT_NUMBER,
    SORT_NODE,
    SORT_VIRTUAL,
    SORT_RESERVED, // a reserved register, or `none`
    SORT_EDGE,
    SORT_FOREIGN, // from C or from a set: an operand or a group, as the C compiler will check
    SORT_PAIR,
} Sort;

// A bit for each register class.
typedef uint32_t ClassSet;

typedef struct Result {
    const char *name; // for `let` and for messages
    Sort sort;
    const char *code; // a C expression with no effect
    ClassSet classes; // of a node or virtual register; 0 if they are not known
    // For what an instruction gives: the instruction, and the C array of its operands.
    const InstructionEntry *instruction;
    const char *operands;
} Result;

typedef ARRAY(Result) Results;

typedef struct Translation {
    Generator *generator;
    const Rule *rule;
    Buffer out;
    Results names;     // of the pattern and of each `let`
    Results registers; // the nodes that have been brought into one
    unsigned temporary_count;
} Translation;

static Result read_value(Translation *translation);

// ---- Classes ----

static ClassSet classes_of_types(const Generator *generator, TypeSet types) {
    ClassSet classes = 0;
    for (unsigned i = 0; types != ANY_TYPE && i < generator->types.count; i++)
        if (types >> i & 1)
            classes |= 1U << generator->types.items[i].legal.class_id;
    return classes;
}

// Fails unless each of `these` includes, or is included in, one of `those`.
static void check_related(Generator *generator, const char *name, ClassSet these, ClassSet those) {
    const ClassEntry *classes = generator->classes.items;
    for (; these && those; these &= these - 1) {
        const ClassEntry *one = &classes[trailing_zeros(these)];
        bool is_related = false;
        for (ClassSet left = those; left; left &= left - 1) {
            const ClassEntry *other = &classes[trailing_zeros(left)];
            is_related |= class_includes(one, other) || class_includes(other, one);
        }
        if (!is_related)
            reject(generator, "'%s' cannot be in both of the classes %s and %s", name, one->name,
                   classes[trailing_zeros(those)].name);
    }
}

static void check_classes(Generator *generator, Result value, ClassSet wanted) {
    check_related(generator, value.name, value.classes, wanted);
    check_related(generator, value.name, wanted, value.classes);
}

// ---- Values ----

// Evaluates the C expression here, and returns the variable that holds it.
static const char *evaluate(Translation *translation, const char *code) {
    const char *name = format(translation->generator, "t%u_", translation->temporary_count++);
    buffer_format(&translation->out, "VARIABLE %s = %s; ", name, code);
    return name;
}

static Result in_register(Translation *translation, Result value) {
    Generator *generator = translation->generator;
    if (value.sort != SORT_NODE)
        return value;
    const Rule *rule = translation->rule;
    if (!*rule->set && (same(value.name, "node") || same(value.name, rule->pattern->name)))
        reject(generator, "a rule cannot use the value that it is to compute");
    uint32_t earlier = find_name(&translation->registers, value.name);
    if (earlier != NOT_FOUND)
        return translation->registers.items[earlier];
    value.sort = SORT_VIRTUAL;
    value.code =
        evaluate(translation, format(generator, "select_register(selector, %s)", value.code));
    array_push(generator->arena, &translation->registers, value);
    return value;
}

static void check_is_single(Generator *generator, Result value) {
    if (value.sort == SORT_NOTHING || value.sort == SORT_PAIR)
        reject(generator, "'%s' does not give one value", value.name);
}

// A C expression of type MachineOperand.
static const char *as_operand(Translation *translation, Result value) {
    check_is_single(translation->generator, value);
    if (value.sort == SORT_NUMBER)
        return format(translation->generator, "operand_immediate(%s)", value.code);
    return in_register(translation, value).code;
}

static Result definition_of(Generator *generator, Result emitted, unsigned index) {
    emitted.sort = SORT_VIRTUAL;
    emitted.code = format(generator, "%s[%u]", emitted.operands, index);
    emitted.classes = 1U << emitted.instruction->operands.items[index].info.class_id;
    return emitted;
}

// ---- Instructions ----

static void check_use(Generator *generator, const InstructionEntry *instruction,
                      const Operand *operand, Result value) {
    bool is_register = operand->info.class_id != NO_CLASS;
    bool fits = value.sort == SORT_FOREIGN;
    if (operand->is_edge)
        fits |= value.sort == SORT_EDGE;
    else if (is_register)
        fits |= value.sort == SORT_VIRTUAL || value.sort == SORT_RESERVED;
    else
        fits |= value.sort != SORT_VIRTUAL;
    if (!fits)
        reject(generator, "'%s' does not suit the operand '%s' of %s", value.name, operand->name,
               instruction->name);
    if (is_register && !(operand->info.role & ROLE_FIXED))
        check_classes(generator, value, 1U << operand->info.class_id);
}

// The instruction's operands, as the items of a C array. A rule gives either an argument for each
// use, or one argument for each whole group and one for each other use.
static const char *list_operands(Translation *translation, const InstructionEntry *instruction,
                                 const Results *arguments) {
    Generator *generator = translation->generator;
    const Operands *operands = &instruction->operands;
    bool groups_are_whole = arguments->count != operands->count - instruction->definition_count;
    unsigned wanted = 0;
    for (unsigned i = instruction->definition_count; i < operands->count; wanted++)
        i += operands->items[i].width;
    if (groups_are_whole && arguments->count != wanted)
        reject(generator, "%s takes %u operands, not %u", instruction->name, wanted,
               arguments->count);

    Buffer list = {.arena = generator->arena};
    unsigned index = 0;
    for (; index < instruction->definition_count; index++)
        buffer_string(&list, "{0}, ");
    array_for_each (argument, arguments) {
        const Operand *operand = &operands->items[index];
        if (operand->group && argument->sort == SORT_FOREIGN &&
            (groups_are_whole || operand->width == 1)) {
            for (unsigned i = 0; i < operand->width; i++, index++)
                buffer_format(&list, "%s.operands[%u], ", argument->code, i);
        } else if (groups_are_whole && operand->width > 1) {
            reject(generator, "'%s' does not give the group '%s' of %s", argument->name,
                   operand->group, instruction->name);
        } else {
            buffer_format(&list, "%s, ", as_operand(translation, *argument));
            check_use(generator, instruction, operand, *argument);
            index++;
        }
    }
    return buffer_terminated(&list);
}

static Result read_emission(Translation *translation, const char *name) {
    Generator *generator = translation->generator;
    uint32_t index = instruction_named(generator, name);
    const InstructionEntry *instruction = &generator->instructions.items[index];
    Results arguments = {0};
    while (!accept(generator, ")"))
        array_push(generator->arena, &arguments, in_register(translation, read_value(translation)));
    const char *list = list_operands(translation, instruction, &arguments);
    const char *code =
        format(generator, "machine_emit_with(selector->machine, I_%s, %s, NULL, 0)->operands", name,
               *list ? format(generator, "(const MachineOperand[]){%s}", list) : "NULL");
    Result emitted = {
        .name = name, .instruction = instruction, .operands = evaluate(translation, code)};
    return instruction->definition_count ? definition_of(generator, emitted, 0) : emitted;
}

// ---- The other forms in parentheses ----

static Result read_call(Translation *translation) {
    Generator *generator = translation->generator;
    const char *name = scan_name(generator);
    const char *call = format(generator, "%s(selector", name);
    while (!accept(generator, ")")) {
        Result argument = read_value(translation);
        check_is_single(generator, argument);
        call = format(generator, "%s, %s", call, argument.code);
    }
    return (Result){.name = name,
                    .sort = SORT_FOREIGN,
                    .code = evaluate(translation, format(generator, "%s)", call))};
}

static Result read_set_application(Translation *translation, const char *set) {
    Generator *generator = translation->generator;
    if (find_name(&generator->rule_sets, set) == NOT_FOUND)
        reject(generator, "there are no rules marked '%s:'", set);
    bool is_in_c = peek(generator) == '{';
    Result node = read_value(translation);
    if (node.sort != SORT_NODE && !is_in_c)
        reject(generator, "'%s' applies to a node, which '%s' is not", set, node.name);
    expect(generator, ")");
    const char *call =
        format(generator, "%s_match_%s(selector, %s)", generator->target, set, node.code);
    return (Result){.name = set, .sort = SORT_FOREIGN, .code = evaluate(translation, call)};
}

static void define_name(Translation *translation, const char *name, Result value) {
    Generator *generator = translation->generator;
    check_is_single(generator, value);
    if (same(name, "_"))
        return;
    if (find_name(&translation->names, name) != NOT_FOUND)
        reject(generator, "the name '%s' is already in use", name);
    buffer_format(&translation->out, "VARIABLE %s = %s; ", name, value.code);
    array_push(generator->arena, &translation->names,
               (Result){.name = name, .sort = value.sort, .code = name, .classes = value.classes});
}

// Values up to a closing parenthesis. Gives the last.
static Result read_sequence(Translation *translation) {
    Result last = read_value(translation);
    while (!accept(translation->generator, ")"))
        last = read_value(translation);
    return last;
}

static Result read_let(Translation *translation) {
    Generator *generator = translation->generator;
    if (!accept(generator, "(")) {
        const char *name = scan_name(generator);
        define_name(translation, name, in_register(translation, read_value(translation)));
        return read_sequence(translation);
    }
    Words names = {0};
    while (!accept(generator, ")"))
        array_push(generator->arena, &names, scan_name(generator));
    Result emitted = read_value(translation);
    if (!emitted.instruction || emitted.instruction->definition_count < names.count)
        reject(generator, "'%s' is not an instruction with %u definitions", emitted.name,
               names.count);
    for (unsigned i = 0; i < names.count; i++)
        define_name(translation, names.items[i], definition_of(generator, emitted, i));
    return read_sequence(translation);
}

static Result read_pair(Translation *translation) {
    const char *low = as_operand(translation, read_value(translation));
    const char *high = as_operand(translation, read_value(translation));
    expect(translation->generator, ")");
    return (Result){.name = "pair",
                    .sort = SORT_PAIR,
                    .code = format(translation->generator, "%s, %s", low, high)};
}

static Result read_compound(Translation *translation) {
    if (accept(translation->generator, "@"))
        return read_call(translation);
    const char *head = scan_name(translation->generator);
    if (isupper((unsigned char)*head))
        return read_emission(translation, head);
    if (same(head, "do"))
        return read_sequence(translation);
    if (same(head, "let"))
        return read_let(translation);
    if (same(head, "pair"))
        return read_pair(translation);
    return read_set_application(translation, head);
}

// ---- Any value ----

static Result read_reserved_register(Generator *generator) {
    const char *name = scan_name(generator);
    unsigned reg = register_named(generator, name);
    array_for_each (class_entry, &generator->classes)
        if (class_has_register(class_entry, reg))
            reject(generator, "'%s' is in the class %s, so it is not reserved", name,
                   class_entry->name);
    return (Result){.name = name,
                    .sort = SORT_RESERVED,
                    .code = format(generator, "operand_register(%u)", reg)};
}

static Result read_named(Translation *translation) {
    Generator *generator = translation->generator;
    const char *name = scan_name(generator);
    uint32_t index = find_name(&translation->names, name);
    if (index != NOT_FOUND)
        return translation->names.items[index];
    if (same(name, "none"))
        return (Result){.name = name, .sort = SORT_RESERVED, .code = "operand_none()"};
    if (!same(name, "edge0") && !same(name, "edge1"))
        reject(generator, "unknown name '%s'", name);
    return (Result){.name = name,
                    .sort = SORT_EDGE,
                    .code = format(generator, "operand_edge(%s)", name + strlen("edge"))};
}

static Result read_value(Translation *translation) {
    Generator *generator = translation->generator;
    if (accept(generator, "("))
        return read_compound(translation);
    if (accept(generator, "%"))
        return read_reserved_register(generator);
    if (!peek(generator))
        reject_expecting(generator, "a value or ')'");
    if (peek(generator) != '{' && !at_number(generator))
        return read_named(translation);
    const char *code = peek(generator) == '{' ? format(generator, "(%s)", scan_braces(generator))
                                              : number_in_c(generator, scan_number(generator));
    return (Result){.name = code, .sort = SORT_NUMBER, .code = code};
}

// ---- The whole result ----

static void name_binding(Translation *translation, Binding binding) {
    Generator *generator = translation->generator;
    array_push(generator->arena, &translation->names,
               (Result){.name = binding.name,
                        .sort = binding.is_number ? SORT_NUMBER : SORT_NODE,
                        .code = binding.name,
                        .classes = binding.is_number
                                       ? 0
                                       : classes_of_types(generator, binding.pattern->types)});
}

static void define_root(Translation *translation, Result value) {
    Generator *generator = translation->generator;
    const Pattern *root = translation->rule->pattern;
    const char *name = opcode_names[root->opcode];
    if (opcode_is(root->opcode, OPCODE_PAIR)) {
        if (value.sort != SORT_PAIR)
            reject(generator, "a rule for '%s' must give a pair", name);
        buffer_format(&translation->out, "select_define_pair(selector, node, %s);", value.code);
        return;
    }
    if (opcode_result_role(root->opcode) == TYPE_ROLE_NOTHING)
        return;
    if (value.sort == SORT_NUMBER || value.sort == SORT_EDGE)
        reject(generator, "a rule for '%s' must give a register", name);
    const char *operand = as_operand(translation, value);
    check_classes(generator, value, classes_of_types(generator, root->types));
    buffer_format(&translation->out, "select_define(selector, node, %s);", operand);
}

const char *read_result(Generator *generator, const Rule *rule) {
    Translation translation = {.generator = generator, .rule = rule, .out.arena = generator->arena};
    name_binding(&translation, (Binding){"node", rule->pattern, false});
    array_for_each (binding, &rule->bindings)
        name_binding(&translation, *binding);
    Result value = read_value(&translation);
    expect_end(generator);
    if (*rule->set) {
        const char *operand =
            value.sort == SORT_NOTHING ? "operand_none()" : as_operand(&translation, value);
        buffer_format(&translation.out, "return %s;", operand);
    } else {
        define_root(&translation, value);
    }
    return buffer_terminated(&translation.out);
}
