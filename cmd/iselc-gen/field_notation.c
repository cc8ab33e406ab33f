// Encodings that are the fields of a 32-bit word, written from its top bit down.
//
// The bits that are constant become a word in a table. The rest become a C function, which all the
// instructions that have the same variable fields share. `[1 00 01011 000 b 000000 a d]` gives the
// word 0x8b000000, and a function that adds the numbers of three registers to it.
#include <ctype.h>

#include "scan.h"

enum { WORD_BITS = 32, REGISTER_BITS = 5, DEEPEST_FORMATS = 8 };

// ---- Formats ----

// Spaces and commas separate words, except within braces.
static Words split_into_words(Generator *generator, const char *text) {
    Words words = {0};
    while (*(text += strspn(text, " ,"))) {
        const char *end = find_outside_braces(text, " ,");
        array_push(generator->arena, &words, substring(generator, text, end));
        text = end;
    }
    return words;
}

void read_format(Generator *generator) {
    peek(generator);
    const char *start = generator->cursor;
    generator->cursor += strcspn(start, "( ");
    Format entry = {.name = substring(generator, start, generator->cursor)};
    if (find_name(&generator->formats, entry.name) != NOT_FOUND)
        reject(generator, "the format '%s' is already defined", entry.name);
    expect(generator, "(");
    while (!accept(generator, ")"))
        array_push(generator->arena, &entry.parameters, scan_name(generator));
    entry.fields = accept_encoding(generator);
    if (!entry.fields)
        reject_expecting(generator, "the format's fields in brackets");
    expect_end(generator);
    array_push(generator->arena, &generator->formats, entry);
}

// The format's fields, with the arguments in place of its parameters.
static const char *apply_format(Generator *generator, const Format *entry,
                                const char *const *arguments) {
    Buffer out = {.arena = generator->arena};
    for (generator->cursor = entry->fields; *generator->cursor;) {
        if (!is_name_character(*generator->cursor)) {
            buffer_char(&out, *generator->cursor++);
            continue;
        }
        const char *name = scan_name(generator);
        uint32_t parameter = find_name(&entry->parameters, name);
        buffer_string(&out, parameter == NOT_FOUND ? name : arguments[parameter]);
    }
    return buffer_terminated(&out);
}

// An encoding that starts with the name of a format is that format's arguments.
static Words expand_formats(Generator *generator, const char *source) {
    for (unsigned depth = 0; depth < DEEPEST_FORMATS; depth++) {
        Words words = split_into_words(generator, source);
        uint32_t index = words.count ? find_name(&generator->formats, words.items[0]) : NOT_FOUND;
        if (index == NOT_FOUND)
            return words;
        const Format *entry = &generator->formats.items[index];
        if (words.count - 1 != entry->parameters.count)
            reject(generator, "the format '%s' takes %u arguments", entry->name,
                   entry->parameters.count);
        source = apply_format(generator, entry, words.items + 1);
    }
    reject(generator, "a format is defined by itself");
}

// ---- Fields ----

// The translation of one encoding.
typedef struct Diagram {
    Generator *generator;
    const Operands *operands;
    unsigned width;  // of the fields so far
    uint64_t word;   // their constant bits
    Buffer fixups;   // C statements
    Buffer terms;    // C expressions, each after a '|'
    uint64_t needed; // a bit for each operand that the terms name
} Diagram;

static void add_constant(Diagram *diagram, uint64_t value, unsigned width) {
    if (diagram->width + width > WORD_BITS)
        reject(diagram->generator, "the encoding has more than %d bits", WORD_BITS);
    if (value >> width)
        reject(diagram->generator, "%llu does not fit %u bits", (unsigned long long)value, width);
    diagram->width += width;
    diagram->word |= value << (WORD_BITS - diagram->width);
}

static void note_operands(Diagram *diagram, const char *expression) {
    Generator *generator = diagram->generator;
    for (generator->cursor = expression; *generator->cursor;) {
        if (!is_name_character(*generator->cursor)) {
            generator->cursor++;
            continue;
        }
        uint32_t index = find_operand(diagram->operands, scan_name(generator));
        if (index != NOT_FOUND)
            diagram->needed |= UINT64_C(1) << index;
    }
}

static void add_variable(Diagram *diagram, const char *expression, unsigned width) {
    add_constant(diagram, 0, width);
    buffer_format(&diagram->terms, " | encode_field(%s, %u, %u)", expression, width,
                  WORD_BITS - diagram->width);
    note_operands(diagram, expression);
}

// ":N", which ends a field.
static unsigned read_width(Generator *generator) {
    expect(generator, ":");
    unsigned width = bounded_number(generator, scan_name(generator), 0, WORD_BITS);
    expect_end(generator);
    return width;
}

// Bits, hexadecimal digits, or a decimal number with a width.
static void read_constant(Diagram *diagram) {
    Generator *generator = diagram->generator;
    const char *digits = scan_name(generator);
    if (peek(generator))
        add_constant(diagram, (uint64_t)number_from(generator, digits), read_width(generator));
    else if (text_starts_with(text_from(digits), "0x"))
        add_constant(diagram, (uint64_t)number_from(generator, digits),
                     4 * (unsigned)strlen(digits + 2));
    else
        for (; *digits; digits++)
            add_constant(diagram, (uint64_t)(*digits - '0'), 1);
}

static void read_operand_field(Diagram *diagram) {
    Generator *generator = diagram->generator;
    const char *name = scan_name(generator);
    unsigned index = operand_named(generator, diagram->operands, name);
    if (accept(generator, "@")) {
        buffer_format(&diagram->fixups, "    encode_fixup(printer, FIXUP_%s, &operands[%u]);\n",
                      capitals(generator, scan_name(generator)), index);
        add_constant(diagram, 0, read_width(generator));
    } else if (peek(generator) == ':' ||
               diagram->operands->items[index].info.class_id == NO_CLASS) {
        add_variable(diagram, name, read_width(generator));
    } else if (accept(generator, "|")) {
        unsigned number = register_number(generator, scan_word(generator));
        add_variable(diagram,
                     format(generator, "number_allowing(%s, %u, %u)", name, number, REGISTER_BITS),
                     REGISTER_BITS);
    } else {
        expect_end(generator);
        add_variable(diagram, name, REGISTER_BITS);
    }
}

static void read_field(Diagram *diagram, const char *word) {
    Generator *generator = diagram->generator;
    generator->cursor = word;
    if (isdigit((unsigned char)*word)) {
        read_constant(diagram);
    } else if (accept(generator, "%")) {
        add_constant(diagram, register_number(generator, generator->cursor), REGISTER_BITS);
    } else if (accept(generator, "|")) {
        const char *expression = scan_braces(generator);
        buffer_format(&diagram->terms, " | (%s)", expression);
        note_operands(diagram, expression);
    } else if (*word == '{') {
        const char *expression = scan_braces(generator);
        add_variable(diagram, expression, read_width(generator));
    } else {
        read_operand_field(diagram);
    }
}

// In C, the name of a register or an immediate is its number, and that of a group points to it.
static void declare_operands(const Diagram *diagram, Buffer *out) {
    for (unsigned i = 0; i < diagram->operands->count; i++) {
        const Operand *operand = &diagram->operands->items[i];
        if (!(diagram->needed >> i & 1))
            continue;
        if (operand->group)
            buffer_format(out, "    const MachineOperand *%s = &operands[%u];\n", operand->group,
                          i);
        else if (operand->info.class_id == NO_CLASS)
            buffer_format(out, "    int64_t %s = operands[%u].value;\n", operand->name, i);
        else
            buffer_format(out, "    int64_t %s = %s_register_numbers[operands[%u].index];\n",
                          operand->name, diagram->generator->target, i);
    }
}

void translate_fields(Generator *generator, InstructionEntry *instruction, const char *source) {
    Diagram diagram = {generator, &instruction->operands, .fixups = {.arena = generator->arena},
                       .terms = {.arena = generator->arena}};
    Words fields = expand_formats(generator, source);
    array_for_each (field, &fields)
        read_field(&diagram, *field);
    if (diagram.width != WORD_BITS && diagram.width != 0)
        reject(generator, "the encoding has %u bits, and not %d", diagram.width, WORD_BITS);
    Buffer body = {.arena = generator->arena};
    declare_operands(&diagram, &body);
    buffer_text(&body, buffer_contents(&diagram.fixups));
    if (diagram.width)
        buffer_format(&body, "    encode_word(printer, word%s);\n",
                      buffer_terminated(&diagram.terms));
    const char *function = buffer_terminated(&body);
    if (find_name(&generator->field_functions, function) == NOT_FOUND)
        array_push(generator->arena, &generator->field_functions, function);
    instruction->encoding =
        format(generator, "encode_fields_%u, 0x%08xU",
               find_name(&generator->field_functions, function), (unsigned)diagram.word);
}

void write_field_functions(const Generator *generator, Buffer *out) {
    for (uint32_t i = 0; i < generator->field_functions.count; i++)
        buffer_format(out,
                      "static void encode_fields_%u(Printer *printer, "
                      "__attribute__((unused)) const MachineOperand *operands,\n"
                      "        __attribute__((unused)) uint64_t word) {\n%s}\n\n",
                      i, generator->field_functions.items[i]);
}
