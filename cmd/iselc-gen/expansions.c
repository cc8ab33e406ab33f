// Pseudo-instructions: checking the steps after the arrow, and making a C function that takes them.
#include <ctype.h>

#include "scan.h"

// The steps of one pseudo-instruction, as they are read.
typedef struct Expansion {
    InstructionEntry pseudo; // a copy, since a step may add an instruction and so move the others
    uint32_t index;          // of the pseudo-instruction
    Buffer declarations, statements;
    Words used_labels, defined_labels;
    bool names_values; // whether the declarations include a variable for each number
    unsigned size, step_count, group_count;
} Expansion;

// ---- Arguments ----

// What a step passes for one operand of an instruction.
typedef struct Argument {
    const char *code; // a MachineOperand in C
    ClassId class_id; // or NO_CLASS
    unsigned reg;     // that it is sure to be, or NO_REGISTER
    bool fits_anywhere;
} Argument;

typedef ARRAY(Argument) Arguments;

static bool at_expression(Generator *generator) {
    return at_number(generator) || peek(generator) == '{';
}

// A number, or C between braces, in which the name of an `imm` operand stands for its value.
static const char *read_expression(Generator *generator, Expansion *expansion) {
    if (at_number(generator))
        return number_in_c(generator, scan_number(generator));
    const Operands *operands = &expansion->pseudo.operands;
    for (unsigned i = 0; !expansion->names_values && i < operands->count; i++)
        if (operands->items[i].info.class_id == NO_CLASS && !strchr(operands->items[i].name, '.'))
            buffer_format(&expansion->declarations,
                          "    __attribute__((unused)) int64_t %s = operands[%u].value;\n",
                          operands->items[i].name, i);
    expansion->names_values = true;
    return scan_braces(generator);
}

static const char *local_label(Generator *generator, Expansion *expansion, const char *name) {
    if (find_name(&expansion->used_labels, name) == NOT_FOUND) {
        array_push(generator->arena, &expansion->used_labels, name);
        buffer_format(&expansion->declarations,
                      "    MachineOperand label_%s = expand_new_label(printer);\n", name);
    }
    return format(generator, "label_%s", name);
}

static Argument own_operand(Generator *generator, const Expansion *expansion, unsigned index) {
    OperandInfo info = expansion->pseudo.operands.items[index].info;
    return (Argument){format(generator, "operands[%u]", index), info.class_id,
                      info.role & ROLE_FIXED ? info.constraint : NO_REGISTER, false};
}

// The register that `view` of another spells, or NO_REGISTER.
static unsigned register_in_view(const Generator *generator, unsigned reg, unsigned view) {
    const char *text = generator->registers.items[reg].views[view];
    for (unsigned other = 1; other < generator->registers.count; other++)
        if (same(generator->registers.items[other].views[0], text))
            return other;
    return NO_REGISTER;
}

// What follows "name:", which picks a part of a register that is a register too.
static Argument read_subregister(Generator *generator, Argument whole) {
    const char *letter = scan_name(generator), *found = strchr(generator->view_letters, *letter);
    if (!found || letter[1] || whole.class_id == NO_CLASS)
        reject(generator, "the operand has no view '%s'", letter);
    unsigned view = (unsigned)(found - generator->view_letters);
    array_for_each (reg, &generator->classes.items[whole.class_id].order)
        if (register_in_view(generator, *reg, view) == NO_REGISTER)
            reject(generator, "the view '%s' of '%s' is not a register", letter,
                   generator->registers.items[*reg].name);
    generator->subregister_views |= 1U << view;
    return (Argument){
        format(generator, "operand_register(in_view_%s[%s.index])", letter, whole.code),
        whole.class_id, NO_REGISTER, false};
}

// An operand or a group of the pseudo-instruction, `none`, or else a local label.
static void read_named_argument(Generator *generator, Expansion *expansion, Arguments *arguments) {
    const char *name = scan_name(generator);
    uint32_t index = find_operand(&expansion->pseudo.operands, name);
    if (index == NOT_FOUND) {
        bool is_none = same(name, "none");
        const char *code = is_none ? "operand_none()" : local_label(generator, expansion, name);
        array_push(generator->arena, arguments, (Argument){code, NO_CLASS, NO_REGISTER, is_none});
    } else if (accept_suffix(generator, ':')) {
        array_push(generator->arena, arguments,
                   read_subregister(generator, own_operand(generator, expansion, index)));
    } else {
        for (unsigned i = 0; i < expansion->pseudo.operands.items[index].width; i++)
            array_push(generator->arena, arguments, own_operand(generator, expansion, index + i));
    }
}

// Reads any argument but a call: a number, a register or a name.
static void read_argument(Generator *generator, Expansion *expansion, Arguments *arguments) {
    Argument argument = {.class_id = NO_CLASS};
    if (at_expression(generator)) {
        argument.code =
            format(generator, "operand_immediate(%s)", read_expression(generator, expansion));
    } else if (accept(generator, "%")) {
        argument.reg = register_named(generator, scan_name(generator));
        argument.code = format(generator, "operand_register(%u)", argument.reg);
    } else {
        read_named_argument(generator, expansion, arguments);
        return;
    }
    array_push(generator->arena, arguments, argument);
}

// What follows "(@": a call of a C function, which takes numbers as they are.
static const char *read_call(Generator *generator, Expansion *expansion) {
    Buffer call = {.arena = generator->arena};
    buffer_format(&call, "%s(printer", scan_name(generator));
    while (!accept(generator, ")")) {
        Arguments arguments = {0};
        if (at_expression(generator))
            buffer_format(&call, ", %s", read_expression(generator, expansion));
        else
            read_argument(generator, expansion, &arguments);
        array_for_each (argument, &arguments)
            buffer_format(&call, ", %s", argument->code);
    }
    buffer_char(&call, ')');
    return buffer_terminated(&call);
}

// A call gives a MachineOperand, or an OperandGroup where the instruction wants a group.
static void read_computed_argument(Generator *generator, Expansion *expansion,
                                   const Operand *wanted, Arguments *arguments) {
    const char *call = read_call(generator, expansion);
    const char *group = format(generator, "group_%u", expansion->group_count++);
    if (wanted->group)
        buffer_format(&expansion->statements, "    OperandGroup %s = %s;\n", group, call);
    for (unsigned i = 0; i < wanted->width; i++) {
        const char *code = wanted->group ? format(generator, "%s.operands[%u]", group, i) : call;
        array_push(generator->arena, arguments, (Argument){code, NO_CLASS, NO_REGISTER, true});
    }
}

// Classes suit each other if they are views of one file of registers, as scalars and vectors are.
static bool has_suitable_class(const Generator *generator, const Argument *given, ClassId wanted) {
    if (given->reg != NO_REGISTER && given->class_id == NO_CLASS)
        return wanted != NO_CLASS;
    if (given->class_id == NO_CLASS || wanted == NO_CLASS || given->class_id == wanted)
        return given->class_id == wanted;
    return units_overlap(generator->classes.items[given->class_id].units,
                         generator->classes.items[wanted].units);
}

static void check_arguments(Generator *generator, const InstructionEntry *step,
                            const Arguments *arguments) {
    if (arguments->count != step->operands.count)
        reject(generator, "%s takes %u operands", step->name, step->operands.count);
    for (unsigned i = 0; i < arguments->count; i++) {
        const Argument *given = &arguments->items[i];
        const Operand *wanted = &step->operands.items[i];
        OperandInfo info = wanted->info;
        if (!given->fits_anywhere && !has_suitable_class(generator, given, info.class_id))
            reject(generator, "'%s' of %s is given the wrong kind of operand", wanted->name,
                   step->name);
        if ((info.role & ROLE_FIXED) && given->reg != info.constraint)
            reject(generator, "'%s' of %s must be %s", wanted->name, step->name,
                   generator->registers.items[info.constraint].name);
        if ((info.role & ROLE_TIED) && !same(given->code, arguments->items[info.constraint].code))
            reject(generator, "'%s' and '%s' of %s must be the same", wanted->name,
                   step->operands.items[info.constraint].name, step->name);
    }
}

// ---- Steps ----

static void add_step(Expansion *expansion, const InstructionEntry *step, uint32_t index,
                     const char *operands) {
    buffer_format(&expansion->statements,
                  "    expand_to_with(printer, FIRST_TARGET_OPCODE + %u, %s); // %s\n", index,
                  operands, step->name);
    expansion->size += step->size;
    expansion->step_count += 1 + step->has_several_steps;
}

// What follows "(". In a form of the pseudo-instruction, the step takes the nearest form it has.
static void read_instruction_step(Generator *generator, Expansion *expansion) {
    uint32_t index = instruction_named(generator, scan_name(generator));
    index += MIN(expansion->pseudo.form, generator->instructions.items[index].form_count);
    const InstructionEntry *step = &generator->instructions.items[index];
    if (step->steps && index >= expansion->index)
        reject(generator, "the pseudo-instruction %s must be defined before this one", step->name);
    Arguments arguments = {0};
    while (!accept(generator, ")")) {
        if (arguments.count < step->operands.count && accept(generator, "(@"))
            read_computed_argument(generator, expansion, &step->operands.items[arguments.count],
                                   &arguments);
        else
            read_argument(generator, expansion, &arguments);
    }
    check_arguments(generator, step, &arguments);
    const char *list = "";
    array_for_each (argument, &arguments)
        list = format(generator, "%s%s, ", list, argument->code);
    add_step(expansion, step, index,
             arguments.count ? format(generator, "(MachineOperand[]){%s}", list) : "NULL");
}

// A quotation defines an instruction that has no name, and the pseudo-instruction's operands.
static void read_quoted_step(Generator *generator, Expansion *expansion) {
    const InstructionEntry *pseudo = &expansion->pseudo;
    const char *text = scan_word(generator), *encoding = accept_encoding(generator);
    const char *rest = generator->cursor;
    if (pseudo->form || pseudo->form_count) {
        const Form *form = pseudo->form ? &generator->forms.items[pseudo->form - 1] : NULL;
        text = text_of_form(generator, text, form);
        encoding = text_of_form(generator, encoding, form);
    }
    InstructionEntry step = {
        .name = format(generator, "%s_STEP%u", pseudo->name, expansion->step_count + 1),
        .operands = pseudo->operands,
        .definition_count = pseudo->definition_count,
        .size = SIZE_NOT_GIVEN,
        .usual_size = pseudo->usual_size,
        .is_anonymous = true};
    uint32_t index = generator->instructions.count;
    add_instruction(generator, step, text, encoding);
    add_step(expansion, &generator->instructions.items[index], index, "operands");
    generator->cursor = rest;
}

// "name:" defines the symbol that an operand gives, or else a local label.
static void read_label_step(Generator *generator, Expansion *expansion) {
    const char *name = scan_name(generator);
    expect(generator, ":");
    if (find_name(&expansion->defined_labels, name) != NOT_FOUND)
        reject(generator, "the label '%s' is already defined", name);
    array_push(generator->arena, &expansion->defined_labels, name);
    uint32_t index = find_operand(&expansion->pseudo.operands, name);
    buffer_format(&expansion->statements, "    expand_label(printer, %s);\n",
                  index == NOT_FOUND ? local_label(generator, expansion, name)
                                     : own_operand(generator, expansion, index).code);
    expansion->step_count++;
}

static void read_step(Generator *generator, Expansion *expansion) {
    if (accept(generator, "(@")) {
        buffer_format(&expansion->statements, "    %s;\n", read_call(generator, expansion));
        expansion->size += expansion->pseudo.usual_size;
        expansion->step_count++;
    } else if (accept(generator, "(")) {
        read_instruction_step(generator, expansion);
    } else if (peek(generator) == '"') {
        read_quoted_step(generator, expansion);
    } else if (islower((unsigned char)peek(generator))) {
        read_label_step(generator, expansion);
    } else {
        reject_expecting(generator, "a step");
    }
}

void read_expansion(Generator *generator, uint32_t index) {
    Expansion expansion = {.pseudo = generator->instructions.items[index],
                           .index = index,
                           .declarations = {.arena = generator->arena},
                           .statements = {.arena = generator->arena}};
    generator->statement = expansion.pseudo.statement;
    generator->cursor = expansion.pseudo.steps;
    do
        read_step(generator, &expansion);
    while (peek(generator));
    array_for_each (name, &expansion.used_labels)
        if (find_name(&expansion.defined_labels, *name) == NOT_FOUND)
            reject(generator, "'%s' is neither an operand nor a label", *name);
    InstructionEntry *pseudo = &generator->instructions.items[index];
    pseudo->expansion = format(generator, "%s%s", buffer_terminated(&expansion.declarations),
                               buffer_terminated(&expansion.statements));
    pseudo->has_several_steps = expansion.step_count > 1;
    settle_size(generator, pseudo, expansion.size);
}

// ---- Writing ----

static void write_subregisters(const Generator *generator, Buffer *out, unsigned view) {
    buffer_format(out, "static const Register in_view_%c[] = {", generator->view_letters[view]);
    for (unsigned reg = 0; reg < generator->registers.count; reg++)
        buffer_format(out, "%u, ", register_in_view(generator, reg, view));
    buffer_string(out, "};\n\n");
}

void write_expansions(const Generator *generator, Buffer *out) {
    for (unsigned view = 0; view < MAX_VIEWS; view++)
        if (generator->subregister_views >> view & 1)
            write_subregisters(generator, out, view);
    array_for_each (pseudo, &generator->instructions)
        if (pseudo->steps)
            buffer_format(out,
                          "static void expand_%s(Printer *printer, "
                          "__attribute__((unused)) MachineOperand *operands) {\n%s}\n\n",
                          pseudo->name, pseudo->expansion);
}
