// Encodings: what the two notations share. field_notation.c and opcode_notation.c have the rest.
#include "scan.h"

void read_notation(Generator *generator) {
    if (generator->notation)
        reject(generator, "a target can have only one notation for encodings");
    if (accept_keyword(generator, "fields"))
        generator->notation = FIELD_NOTATION;
    else if (accept_keyword(generator, "opcodes"))
        generator->notation = OPCODE_NOTATION;
    else
        reject_expecting(generator, "'fields' or 'opcodes'");
    expect_end(generator);
}

const char *accept_encoding(Generator *generator) {
    if (!accept(generator, "["))
        return NULL;
    const char *start = generator->cursor, *end = find_outside_braces(start, "]");
    if (!*end)
        reject(generator, "a bracket is not closed");
    generator->cursor = end + 1;
    return substring(generator, start, end);
}

void set_encoding(Generator *generator, InstructionEntry *instruction, const char *source) {
    if (source && !generator->notation)
        reject(generator, "the target has no 'encodings' statement");
    if (!source && generator->notation && instruction->text.length)
        reject(generator, "the instruction '%s' has no encoding", instruction->source);
    instruction->encoding = NULL;
    if (source)
        (generator->notation == FIELD_NOTATION ? translate_fields
                                               : translate_opcode)(generator, instruction, source);
}

unsigned register_number(Generator *generator, const char *name) {
    return generator->registers.items[register_named(generator, name)].number;
}

void write_encodings(Generator *generator, Buffer *out) {
    if (!generator->notation)
        return;
    buffer_format(out, "const uint8_t %s_register_numbers[] = {", generator->target);
    array_for_each (entry, &generator->registers)
        buffer_format(out, "%u, ", entry->number);
    buffer_string(out, "};\n\n");
    buffer_format(out, "// For the test of encodings.\nconst char *const %s_printer_names[] = {",
                  generator->target);
    array_for_each (printer, &generator->printers)
        buffer_format(out, "\"%s\", ", *printer);
    buffer_string(out, "NULL};\n\n");
    write_field_functions(generator, out);
    buffer_format(out, "const %sEncoding %s_encodings[COUNT_OF(all_instructions)] = {\n",
                  generator->notation == FIELD_NOTATION ? "Word" : "Opcode", generator->target);
    for (uint32_t i = 0; i < generator->instructions.count; i++) {
        const InstructionEntry *instruction = &generator->instructions.items[i];
        if (instruction->encoding)
            buffer_format(out, "    [FIRST_TARGET_OPCODE + %u] = {%s}, // %s\n", i,
                          instruction->encoding, instruction->name);
    }
    buffer_string(out, "};\n\n");
}
