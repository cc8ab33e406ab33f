// The `predication` statement: gives each instruction that has a tag a twin that is conditional.
// The twin of `VADD "vadd.f32 {d}, {a}, {b}"` is named VADD_IF. It has the condition as its last
// operand, and its text is "vadd{condition:PRINTER}.f32 {d}, {a}, {b}".
#include "scan.h"

static void add_twin(Generator *generator, uint32_t index, const char *relation,
                     const char *printer) {
    InstructionEntry *plain = &generator->instructions.items[index];
    if (plain->steps || plain->has_several_steps || plain->form_count)
        reject(generator, "'%s' is not one instruction, so it cannot be predicated", plain->name);
    InstructionEntry twin = {.name = format(generator, "%s_IF", plain->name),
                             .statement = plain->statement,
                             .definition_count = plain->definition_count,
                             .properties = (plain->properties | PROPERTY_READS_FLAGS) &
                                           ~(unsigned)(PROPERTY_REMATERIALIZABLE | PROPERTY_CHEAP),
                             .size = plain->size,
                             .reach = plain->reach,
                             .clobbers = plain->clobbers};
    array_for_each (operand, &plain->operands)
        array_push(generator->arena, &twin.operands, *operand);
    array_push(generator->arena, &twin.operands,
               (Operand){.name = "condition", .width = 1, .info = {ROLE_USE, 0, NO_CLASS}});
    array_push(generator->arena, &plain->taggings, (Tagging){relation, twin.name});
    const char *mnemonic_end = find_outside_braces(plain->source, ". ");
    add_instruction(generator, twin,
                    format(generator, "%s{condition:%s}%s",
                           substring(generator, plain->source, mnemonic_end), printer,
                           mnemonic_end),
                    NULL);
}

static const char *read_tag_name(Generator *generator, bool is_relation) {
    const char *name = scan_name(generator);
    uint32_t index = find_name(&generator->tags, name);
    if (index == NOT_FOUND || generator->tags.items[index].is_relation != is_relation)
        reject(generator, "'%s' is not a %s", name, is_relation ? "relation" : "tag");
    return name;
}

void read_predication(Generator *generator) {
    const char *tag = read_tag_name(generator, false);
    const char *relation = read_tag_name(generator, true);
    const char *printer = scan_name(generator);
    expect_end(generator);
    for (uint32_t i = 0, count = generator->instructions.count; i < count; i++)
        if (find_name(&generator->instructions.items[i].taggings, tag) != NOT_FOUND)
            add_twin(generator, i, relation, printer);
}
