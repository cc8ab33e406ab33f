// What a target's own C code may ask about its instructions and registers: tags, relations, and the
// order of their numbers. Each is declared, so that moving or adding a line cannot change it
// unseen.
#include <ctype.h>

#include "scan.h"

// ---- Tags and relations ----

static void declare(Generator *generator, bool is_relation) {
    Tag tag = {.name = scan_name(generator), .is_relation = is_relation};
    expect_end(generator);
    if (find_name(&generator->tags, tag.name) != NOT_FOUND || is_instruction_keyword(tag.name))
        reject(generator, "'%s' already means something", tag.name);
    array_push(generator->arena, &generator->tags, tag);
}

void read_tag(Generator *generator) {
    declare(generator, false);
}

void read_relation(Generator *generator) {
    declare(generator, true);
}

bool accept_tag(Generator *generator, InstructionEntry *instruction, const char *name) {
    uint32_t index = find_name(&generator->tags, name);
    if (index == NOT_FOUND)
        return false;
    Tagging tagging = {.name = name};
    if (generator->tags.items[index].is_relation) {
        expect(generator, "=");
        tagging.other = scan_name(generator);
    }
    if (find_name(&instruction->taggings, name) != NOT_FOUND)
        reject(generator, "the instruction already has '%s'", name);
    array_push(generator->arena, &instruction->taggings, tagging);
    return true;
}

void read_relate(Generator *generator) {
    Tagging tagging = {.name = scan_name(generator)};
    uint32_t relation = find_name(&generator->tags, tagging.name);
    if (relation == NOT_FOUND || !generator->tags.items[relation].is_relation)
        reject(generator, "'%s' is not a relation", tagging.name);
    InstructionEntry *from =
        &generator->instructions.items[instruction_named(generator, scan_name(generator))];
    instruction_named(generator, tagging.other = scan_name(generator));
    expect_end(generator);
    if (find_name(&from->taggings, tagging.name) != NOT_FOUND)
        reject(generator, "the instruction already has '%s'", tagging.name);
    from->taggings.capacity = from->taggings.count; // its forms share the list, so it must move
    array_push(generator->arena, &from->taggings, tagging);
}

void check_relations(Generator *generator, const InstructionEntry *instruction) {
    array_for_each (tagging, &instruction->taggings) {
        if (tagging->other && instruction->form_count)
            reject(generator, "an instruction with forms cannot have a relation");
        if (tagging->other)
            instruction_named(generator, tagging->other);
    }
}

static const char *type_in_c(const Tag *tag) {
    return tag->is_relation ? "MachineOpcode" : "bool";
}

void write_tag_functions(const Generator *generator, Buffer *out) {
    const char *target = generator->target;
    array_for_each (tag, &generator->tags)
        buffer_format(out,
                      "\nextern const %s %s_%s_table[];\n"
                      "static inline %s %s_%s(MachineOpcode opcode) {\n"
                      "    return %s_%s_table[opcode];\n}\n",
                      type_in_c(tag), target, tag->name, type_in_c(tag), target, tag->name, target,
                      tag->name);
}

void write_tag_tables(const Generator *generator, Buffer *out) {
    array_for_each (tag, &generator->tags) {
        buffer_format(out, "const %s %s_%s_table[COUNT_OF(all_instructions)] = {\n    0,\n",
                      type_in_c(tag), generator->target, tag->name);
        for (unsigned i = 0; i < generator->instructions.count; i++) {
            const InstructionEntry *instruction = &generator->instructions.items[i];
            uint32_t index = find_name(&instruction->taggings, tag->name);
            if (index != NOT_FOUND)
                buffer_format(out, "    [FIRST_TARGET_OPCODE + %u] = %s%s,\n", i,
                              tag->is_relation ? "I_" : "true",
                              tag->is_relation ? instruction->taggings.items[index].other : "");
        }
        buffer_string(out, "};\n\n");
    }
}

// ---- Order ----

static void check_instruction_order(Generator *generator, const Words *names) {
    uint32_t next = instruction_named(generator, names->items[0]);
    array_for_each (name, names) {
        if (instruction_named(generator, *name) != next)
            reject(generator, "'%s' must be defined right after '%s'", *name, name[-1]);
        next += 1 + generator->instructions.items[next].form_count;
    }
}

// The list must name every register, since a test such as `reg >= REG_Q0` also relies on which come
// last.
static void check_register_order(Generator *generator, const Words *names) {
    for (uint32_t reg = 1; reg < generator->registers.count; reg++)
        if (reg > names->count || register_named(generator, names->items[reg - 1]) != reg)
            reject(generator, "the register '%s' is not where this list has it",
                   generator->registers.items[reg].name);
    if (names->count >= generator->registers.count)
        reject(generator, "the list is longer than there are registers");
}

void check_numbered(Generator *generator) {
    Words names = {0};
    do
        append_range(generator, &names, scan_word(generator));
    while (peek(generator));
    if (isupper((unsigned char)*names.items[0]))
        check_instruction_order(generator, &names);
    else
        check_register_order(generator, &names);
}
