// The `intrinsic` statement. It is written like an instruction, with types in place of classes.
#include <ctype.h>
#include <stdlib.h>

#include "scan.h"

static ValueType pointer_type(const Generator *generator) {
    ValueType widest = VT_I32;
    array_for_each (entry, &generator->types)
        if (entry->legal.type == VT_I64)
            widest = VT_I64;
    return widest;
}

// The legal type whose register class holds a value of this type. An integer that is not legal goes
// with i32, and a float or a vector with v4i32.
static const LegalType *holder_of(Generator *generator, ValueType type) {
    ValueType fallback = vt_is_vector(type) || vt_is_float(type) ? VT_V4I32 : VT_I32;
    const LegalType *holder = NULL;
    array_for_each (entry, &generator->types)
        if (entry->legal.type == type || (entry->legal.type == fallback && !holder))
            holder = &entry->legal;
    if (!holder)
        reject(generator, "no class holds such a value");
    return holder;
}

// Reads what follows "name:" or "name=", and gives the class that an instruction would have there.
static const char *read_value(Generator *generator, IntrinsicEntry *intrinsic, bool is_result) {
    IntrinsicValue value = {.type = VT_VOID};
    const char *class_name = "imm";
    if (at_number(generator) && !is_result) {
        value.least = (int16_t)scan_number(generator);
        expect(generator, "..");
        value.greatest = (int16_t)scan_number(generator);
        value.is_power_of_two = accept_suffix(generator, '^');
    } else {
        const char *name = scan_name(generator);
        if (is_result && find_name(&generator->classes, name) != NOT_FOUND)
            return name; // a temporary
        value.type = same(name, "ptr") ? pointer_type(generator) : value_type_from(generator, name);
        const LegalType *holder = holder_of(generator, value.type);
        intrinsic->needs |= holder->needs;
        class_name = accept_suffix(generator, '/')
                         ? scan_name(generator)
                         : generator->classes.items[holder->class_id].name;
    }
    intrinsic->result_count += is_result;
    array_push(generator->arena, &intrinsic->values, value);
    return class_name;
}

// Reads a feature after its "+". One that is `unused` has no bit, so it is noted by its index.
static void read_need(Generator *generator, IntrinsicEntry *intrinsic) {
    const char *name = scan_word(generator);
    uint32_t index = find_name(&generator->features, name);
    if (index == NOT_FOUND || generator->features.items[index].meaning != MEANING_UNUSED)
        intrinsic->needs |= feature_named(generator, name);
    else if (intrinsic->unused_feature || text_starts_with(text_from(intrinsic->name), "own."))
        reject(generator, "only an intrinsic of the IR can need an unused feature, and only one");
    else
        intrinsic->unused_feature = index + 1;
}

// Reads the rest of the statement, and gives it as an instruction would have it.
static const char *read_signature(Generator *generator, IntrinsicEntry *intrinsic) {
    Buffer out = {.arena = generator->arena};
    while (peek(generator) && peek(generator) != '=') {
        if (accept(generator, "+")) {
            read_need(generator, intrinsic);
            continue;
        }
        const char *name = scan_name(generator);
        buffer_format(&out, " %s", name);
        bool is_operand = *generator->cursor == ':' || *generator->cursor == '=';
        if (is_operand && !is_instruction_setting(name)) {
            char mark = *generator->cursor++;
            buffer_format(&out, "%c%s", mark, read_value(generator, intrinsic, mark == '='));
        }
        while (*generator->cursor && !isspace((unsigned char)*generator->cursor))
            buffer_char(&out, *generator->cursor++);
    }
    buffer_format(&out, " %s", generator->cursor); // the arrow and the steps, if any
    return buffer_terminated(&out);
}

static void use_instruction(Generator *generator, IntrinsicEntry *intrinsic, const char *name) {
    uint32_t index = instruction_named(generator, name);
    const InstructionEntry *instruction = &generator->instructions.items[index];
    if (instruction->definition_count < intrinsic->result_count ||
        instruction->operands.count - instruction->definition_count !=
            intrinsic->values.count - intrinsic->result_count)
        reject(generator, "%s has other operands than the intrinsic", name);
    intrinsic->lowering = "intrinsic_instruction";
    intrinsic->variant = format(generator, "FIRST_TARGET_OPCODE + %u", index);
}

// The cursor is at the instruction's text, or at the operands of a pseudo-instruction.
static void define_instruction(Generator *generator, IntrinsicEntry *intrinsic) {
    const char *start = generator->cursor;
    if (peek(generator) == '"')
        scan_word(generator);
    accept_encoding(generator);
    const char *text = substring(generator, start, generator->cursor);
    const char *name = format(generator, "%s_%u", capitals(generator, intrinsic->name),
                              generator->instructions.count);
    generator->cursor =
        format(generator, "%s %s %s", name, text, read_signature(generator, intrinsic));
    uint32_t first = generator->instructions.count;
    read_instruction(generator);
    for (uint32_t i = first; i < generator->instructions.count; i++)
        generator->instructions.items[i].is_anonymous = true;
    use_instruction(generator, intrinsic, name);
}

void read_intrinsic(Generator *generator) {
    IntrinsicEntry intrinsic = {.name = scan_word(generator), .variant = "0"};
    if (peek(generator) == '"' || strstr(generator->cursor, "=>")) {
        define_instruction(generator, &intrinsic);
    } else if (accept(generator, "@")) {
        intrinsic.lowering = scan_name(generator);
        if (*generator->cursor == '{')
            intrinsic.variant = scan_braces(generator);
        read_signature(generator, &intrinsic);
    } else {
        const char *name = scan_name(generator);
        read_signature(generator, &intrinsic);
        if (isupper((unsigned char)*name)) {
            use_instruction(generator, &intrinsic, name);
        } else {
            intrinsic.lowering = "intrinsic_operation";
            intrinsic.variant = format(generator, "%u", opcode_named(generator, name));
        }
    }
    if (find_name(&generator->lowerings, intrinsic.lowering) == NOT_FOUND)
        array_push(generator->arena, &generator->lowerings, intrinsic.lowering);
    intrinsic.number = generator->intrinsics.count;
    array_push(generator->arena, &generator->intrinsics, intrinsic);
}

// ---- Writing ----

static int compare_intrinsics(const void *left, const void *right) {
    const IntrinsicEntry *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : (int)a->number - (int)b->number;
}

void write_intrinsics(Generator *generator, Buffer *out) {
    if (generator->intrinsics.count)
        qsort(generator->intrinsics.items, generator->intrinsics.count, sizeof(IntrinsicEntry),
              compare_intrinsics);
    buffer_string(
        out, "__attribute__((unused)) static const IntrinsicValue all_intrinsic_values[] = {\n");
    array_for_each (intrinsic, &generator->intrinsics)
        array_for_each (value, &intrinsic->values)
            buffer_format(out, "    {0x%xU, %d, %d, %d},\n", value->type, value->least,
                          value->greatest, value->is_power_of_two);
    buffer_string(out, "    {0},\n};\n\nstatic const TargetIntrinsic all_intrinsics[] = {\n");
    unsigned first = 0;
    array_for_each (intrinsic, &generator->intrinsics) {
        buffer_format(out,
                      "    {\"%s\", 0x%llxU, all_intrinsic_values + %u, %s, %s, %u, %u, %u},\n",
                      intrinsic->name, (unsigned long long)intrinsic->needs, first,
                      intrinsic->lowering, intrinsic->variant, intrinsic->result_count,
                      intrinsic->values.count - intrinsic->result_count, intrinsic->unused_feature);
        first += intrinsic->values.count;
    }
    buffer_string(out, "    {0},\n};\n\n");
}
