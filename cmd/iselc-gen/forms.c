// Forms: the other encodings that an instruction has on newer processors, made from its one line.
#include "scan.h"

void read_form(Generator *generator) {
    Form form = {.name = scan_name(generator), .from = NO_CLASS};
    if (generator->forms.count == 0) {
        expect(generator, "+");
        generator->form_feature = feature_named(generator, scan_word(generator));
    } else {
        form.from = class_named(generator, scan_name(generator));
        expect(generator, "=");
        form.to = class_named(generator, scan_name(generator));
    }
    expect_end(generator);
    array_push(generator->arena, &generator->forms, form);
}

unsigned count_forms(Generator *generator, const char *list) {
    Words names = split_at_commas(generator, list);
    for (uint32_t i = 0; i < names.count; i++)
        if (find_name(&generator->forms, names.items[i]) != i)
            reject(generator, "'%s' is not form number %u", names.items[i], i + 1);
    return names.count;
}

const char *text_of_form(Generator *generator, const char *text, const Form *form) {
    if (!text)
        return NULL;
    Buffer out = {.arena = generator->arena};
    for (bool is_inside = false; *text; text++) {
        if (*text == '<' || *text == '>')
            is_inside = *text == '<';
        else if (form || !is_inside)
            buffer_char(&out, *text);
    }
    return buffer_terminated(&out);
}

// The form's name goes in front of the instruction's, and the form may replace one register class
// by another. A tied operand that the form's text names apart from the result is not tied.
InstructionEntry instruction_in_form(Generator *generator, const InstructionEntry *plain,
                                     const Form *form, const char *text) {
    InstructionEntry entry = *plain;
    entry.name = format(generator, "%s%s", form->name, plain->name);
    entry.form_count = 0;
    entry.form = (unsigned)(form - generator->forms.items) + 1;
    uint32_t known = find_name(&generator->instructions, plain->memory_form);
    if (plain->memory_form &&
        (known == NOT_FOUND || generator->instructions.items[known].form_count))
        entry.memory_form = format(generator, "%s%s", form->name, plain->memory_form);
    Operand *operands = entry.operands.items =
        arena_copy(generator->arena, Operand, plain->operands.items, plain->operands.count);
    array_for_each (operand, &entry.operands) {
        OperandInfo *info = &operand->info;
        if (form->from != NO_CLASS && info->class_id == form->from)
            info->class_id = form->to;
        if (info->role == ROLE_TIED && strstr(text, format(generator, "{%s}", operand->name))) {
            OperandInfo *result = &operands[info->constraint].info;
            result->role &= (uint8_t)~ROLE_TIED;
            info->role = ROLE_USE;
            info->constraint = result->constraint = 0;
        }
    }
    return entry;
}
