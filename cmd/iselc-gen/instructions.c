// The statements that describe instructions: size, group and the instructions themselves.
#include "machine/machine.h"
#include "scan.h"

// ---- Operands ----

uint32_t find_operand(const Operands *operands, const char *name) {
    for (unsigned i = 0; i < operands->count; i++)
        if (same(operands->items[i].name, name) || same(operands->items[i].group, name))
            return i;
    return NOT_FOUND;
}

unsigned operand_named(Generator *generator, const Operands *operands, const char *name) {
    uint32_t index = find_operand(operands, name);
    if (index == NOT_FOUND)
        reject(generator, "the instruction has no operand '%s'", name);
    return index;
}

static void add_operand(Generator *generator, Operands *operands, Operand operand) {
    if (find_name(operands, operand.name) != NOT_FOUND)
        reject(generator, "there are two operands named '%s'", operand.name);
    array_push(generator->arena, operands, operand);
}

static void add_group(Generator *generator, Operands *operands, const char *name,
                      const Group *group) {
    array_for_each (member, &group->members) {
        Operand operand = *member;
        operand.name = format(generator, "%s.%s", name, member->name);
        if (member == group->members.items) {
            operand.group = name;
            operand.width = group->members.count;
        }
        add_operand(generator, operands, operand);
    }
}

static void constrain(Generator *generator, Operand *operand, OperandRole role, unsigned to) {
    if (operand->info.role & (ROLE_TIED | ROLE_FIXED))
        reject(generator, "'%s' is already tied or fixed", operand->name);
    operand->info.role |= role;
    operand->info.constraint = (uint8_t)to;
}

// The marks after an operand's class. It is the last of the operands.
static void read_constraints(Generator *generator, Operands *operands) {
    Operand *operand = &array_last(operands);
    bool defines = operand->info.role & ROLE_DEFINES;
    for (;;) {
        if (accept_suffix(generator, '@')) {
            constrain(generator, operand, ROLE_FIXED,
                      register_named(generator, scan_name(generator)));
        } else if (defines && accept_suffix(generator, '!')) {
            operand->info.role |= ROLE_EARLY;
        } else if (!defines && accept_suffix(generator, '~')) {
            unsigned index = operand_named(generator, operands, scan_name(generator));
            if (!(operands->items[index].info.role & ROLE_DEFINES))
                reject(generator, "'%s' must be tied to a definition", operand->name);
            constrain(generator, operand, ROLE_TIED, index);
            constrain(generator, &operands->items[index], ROLE_TIED, operands->count - 1);
        } else {
            return;
        }
    }
}

// What follows "name:" or "name=".
static void read_operand(Generator *generator, Operands *operands, const char *name,
                         OperandRole role) {
    const char *kind = scan_name(generator);
    uint32_t group = find_name(&generator->groups, kind);
    Operand operand = {.name = name, .width = 1, .info = {role, 0, NO_CLASS}};
    if (role == ROLE_USE && group != NOT_FOUND) {
        add_group(generator, operands, name, &generator->groups.items[group]);
    } else if (role == ROLE_USE && (same(kind, "imm") || same(kind, "edge"))) {
        operand.is_edge = same(kind, "edge");
        add_operand(generator, operands, operand);
    } else {
        operand.info.class_id = class_named(generator, kind);
        add_operand(generator, operands, operand);
        read_constraints(generator, operands);
    }
}

void read_group(Generator *generator) {
    Group group = {.name = scan_name(generator)};
    if (find_name(&generator->groups, group.name) != NOT_FOUND)
        reject(generator, "the group '%s' is already defined", group.name);
    do {
        const char *name = scan_name(generator);
        expect(generator, ":");
        read_operand(generator, &group.members, name, ROLE_USE);
    } while (peek(generator));
    const size_t room = COUNT_OF((OperandGroup){0}.operands);
    if (group.members.count > room)
        reject(generator, "a group can have only %zu operands", room);
    array_push(generator->arena, &generator->groups, group);
}

// ---- Instructions ----

// 0 if there is none.
static unsigned find_property(const char *name) {
    static const struct {
        const char *name;
        unsigned properties;
    } table[] = {
        {"loads", PROPERTY_LOADS},
        {"stores", PROPERTY_STORES},
        {"effects", PROPERTY_EFFECTS},
        {"sets_flags", PROPERTY_SETS_FLAGS},
        {"reads_flags", PROPERTY_READS_FLAGS},
        {"terminator", PROPERTY_TERMINATOR},
        {"branch", PROPERTY_BRANCH | PROPERTY_TERMINATOR},
        {"returns", PROPERTY_RETURNS | PROPERTY_TERMINATOR},
        {"calls", PROPERTY_CALLS},
        {"remat", PROPERTY_REMATERIALIZABLE},
        {"cheap", PROPERTY_CHEAP | PROPERTY_REMATERIALIZABLE},
        {"commutative", PROPERTY_COMMUTATIVE},
    };
    uint32_t index = find_name_in(table, COUNT_OF(table), sizeof *table, name);
    return index == NOT_FOUND ? 0 : table[index].properties;
}

static unsigned property_named(Generator *generator, const char *name) {
    if (!find_property(name))
        reject(generator, "unknown property or tag '%s'", name);
    return find_property(name);
}

bool is_instruction_setting(const char *name) {
    return text_index_in(text_from(name), "size,reach,clobbers,folds,forms", ',') >= 0;
}

bool is_instruction_keyword(const char *name) {
    return find_property(name) || is_instruction_setting(name);
}

// What follows "name=".
static void read_setting(Generator *generator, InstructionEntry *instruction, const char *name) {
    if (same(name, "size")) {
        instruction->size = bounded_number(generator, scan_word(generator), 0, UINT8_MAX);
    } else if (same(name, "reach")) {
        instruction->reach = bounded_number(generator, scan_word(generator), 1, UINT32_MAX);
    } else if (same(name, "clobbers")) {
        Words parts = split_at_commas(generator, scan_word(generator));
        array_for_each (part, &parts)
            instruction->clobbers =
                units_union(instruction->clobbers, units_named(generator, *part));
    } else if (same(name, "folds")) {
        instruction->foldable_operand =
            operand_named(generator, &instruction->operands, scan_name(generator));
        expect(generator, ":");
        instruction->memory_form = scan_name(generator);
    } else if (same(name, "forms")) {
        instruction->form_count = count_forms(generator, scan_word(generator));
    } else if (instruction->definition_count++ == instruction->operands.count) {
        read_operand(generator, &instruction->operands, name, ROLE_DEFINES);
    } else {
        reject(generator, "the definition '%s' must come before the uses", name);
    }
}

void read_size(Generator *generator) {
    generator->usual_size = bounded_number(generator, scan_word(generator), 1, UINT8_MAX);
    expect_end(generator);
}

void settle_size(Generator *generator, InstructionEntry *instruction, unsigned size) {
    if (instruction->size != SIZE_NOT_GIVEN)
        return;
    if (size == 0 || size > UINT8_MAX)
        reject(generator, "'%s' needs a size from 1 to %d bytes", instruction->name, UINT8_MAX);
    instruction->size = size;
}

void add_instruction(Generator *generator, InstructionEntry instruction, const char *text,
                     const char *encoding) {
    if (find_name(&generator->instructions, instruction.name) != NOT_FOUND)
        reject(generator, "the instruction '%s' is already defined", instruction.name);
    set_text(generator, &instruction, text);
    set_encoding(generator, &instruction, encoding);
    if (instruction.text.length)
        settle_size(generator, &instruction, instruction.usual_size);
    else if (!instruction.steps && instruction.size == SIZE_NOT_GIVEN)
        instruction.size = 0;
    array_push(generator->arena, &generator->instructions, instruction);
}

// Reads an instruction's name, text, encoding, operands and properties, and adds it, followed by
// each of its newer forms. A pseudo-instruction has no text. Its steps are kept to be read later,
// since they may name instructions that are not yet defined.
void read_instruction(Generator *generator) {
    InstructionEntry instruction = {.name = scan_name(generator),
                                    .statement = generator->statement,
                                    .size = SIZE_NOT_GIVEN,
                                    .usual_size = generator->usual_size};
    bool is_pseudo = peek(generator) != '"';
    if (is_pseudo && !strstr(generator->cursor, "=>"))
        reject_expecting(generator, "the instruction's text in quotes");
    const char *text = is_pseudo ? "" : scan_word(generator);
    const char *encoding = is_pseudo ? NULL : accept_encoding(generator);
    while (is_pseudo ? !accept(generator, "=>") : peek(generator) != '\0') {
        const char *name = scan_name(generator);
        if (accept_tag(generator, &instruction, name))
            continue;
        if (accept_suffix(generator, ':'))
            read_operand(generator, &instruction.operands, name, ROLE_USE);
        else if (accept_suffix(generator, '='))
            read_setting(generator, &instruction, name);
        else
            instruction.properties |= property_named(generator, name);
    }
    instruction.steps = is_pseudo ? generator->cursor : NULL;
    if (instruction.form_count)
        add_instruction(generator, instruction, text_of_form(generator, text, NULL),
                        text_of_form(generator, encoding, NULL));
    else
        add_instruction(generator, instruction, text, encoding);
    for (unsigned i = 0; i < instruction.form_count; i++) {
        const Form *form = &generator->forms.items[i];
        const char *longer = text_of_form(generator, text, form);
        add_instruction(generator, instruction_in_form(generator, &instruction, form, longer),
                        longer, text_of_form(generator, encoding, form));
    }
}

uint32_t instruction_named(Generator *generator, const char *name) {
    uint32_t index = find_name(&generator->instructions, name);
    if (index == NOT_FOUND)
        reject(generator, "unknown instruction '%s'", name);
    return index;
}

void check_instruction(Generator *generator) {
    uint32_t index = instruction_named(generator, scan_name(generator));
    const InstructionEntry *instruction = &generator->instructions.items[index];
    if (instruction->memory_form)
        instruction_named(generator, instruction->memory_form);
    check_relations(generator, instruction);
}
