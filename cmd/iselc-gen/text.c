// An instruction's text: from the table's notation to literal bytes and references to operands, in
// the usual syntax and in the target's alternate one.
#include "scan.h"

void read_syntax(Generator *generator) {
    SyntaxEntry *syntax = &generator->syntax;
    if (syntax->kind)
        reject(generator, "a target can have only one alternate syntax");
    if (accept_keyword(generator, "intel"))
        syntax->kind = INTEL_SYNTAX;
    else if (accept_keyword(generator, "named_registers"))
        syntax->kind = NAMED_REGISTER_SYNTAX;
    else
        reject_expecting(generator, "'intel' or 'named_registers'");
    if (accept_keyword(generator, "if"))
        syntax->accepts = scan_name(generator);
    expect_end(generator);
}

const char *find_outside_braces(const char *text, const char *characters) {
    for (int depth = 0; *text && (depth || !strchr(characters, *text)); text++)
        depth += (*text == '{') - (*text == '}');
    return text;
}

// The translation of one text, which is read at the generator's cursor.
typedef struct Translation {
    Generator *generator;
    const InstructionEntry *instruction;
    bool is_alternate;
} Translation;

static unsigned view_named(Generator *generator, const char *name) {
    const char *view = name[1] ? NULL : strchr(generator->view_letters, *name);
    if (!view)
        reject(generator, "unknown view '%s'", name);
    return (unsigned)(view - generator->view_letters);
}

static unsigned printer_named(Generator *generator, const char *name) {
    if (find_name(&generator->printers, name) == NOT_FOUND)
        array_push(generator->arena, &generator->printers, name);
    uint32_t printer = find_name(&generator->printers, name);
    if (printer > UINT8_MAX)
        reject(generator, "there can be only %d operand printers", UINT8_MAX + 1);
    return printer;
}

// Reads the end of a reference, and gives the view or printer that it names. A space is the
// default view.
static const char *read_manner(Generator *generator) {
    const char *manner = accept(generator, ":") ? scan_name(generator) : " ";
    expect(generator, "}");
    return manner;
}

// Translates what follows an opening brace: an operand, or a register's own name.
static void translate_reference(const Translation *translation, Buffer *out) {
    Generator *generator = translation->generator;
    if (accept(generator, "%")) {
        const RegisterEntry *entry =
            &generator->registers.items[register_named(generator, scan_name(generator))];
        unsigned view = view_named(generator, read_manner(generator));
        buffer_string(out, register_spelling(generator, entry, view, translation->is_alternate));
        return;
    }
    const Operands *operands = &translation->instruction->operands;
    const char *name = scan_name(generator);
    if (accept(generator, "."))
        name = format(generator, "%s.%s", name, scan_name(generator));
    unsigned index = operand_named(generator, operands, name);
    const char *manner = read_manner(generator);
    bool is_view = !manner[1];
    unsigned how = is_view ? view_named(generator, manner) : printer_named(generator, manner);
    if (is_view && same(operands->items[index].group, name))
        reject(generator, "the group '%s' needs a function to print it", name);
    buffer_bytes(
        out, (const char[]){is_view ? SEQUEL_OPERAND : SEQUEL_PRINTER, (char)index, (char)how}, 3);
}

// Gives a whole line, with its tab and its newline, or nothing if the source is empty.
static Text translate(Generator *generator, const InstructionEntry *instruction, const char *source,
                      bool is_alternate) {
    Translation translation = {generator, instruction, is_alternate};
    Buffer line = {.arena = generator->arena};
    generator->cursor = source;
    if (!peek(generator))
        return buffer_contents(&line);
    buffer_char(&line, '\t');
    while (*generator->cursor) {
        char character = *generator->cursor++;
        if (character == '\\' && accept_suffix(generator, 't'))
            buffer_char(&line, '\t');
        else if (character == '\\' && *generator->cursor)
            buffer_char(&line, *generator->cursor++);
        else if (character == '{' && !accept_suffix(generator, '{'))
            translate_reference(&translation, &line);
        else if (character == '}' && !accept_suffix(generator, '}'))
            reject(generator, "a closing brace in the text must be doubled");
        else
            buffer_char(&line, character);
    }
    buffer_char(&line, '\n');
    return buffer_contents(&line);
}

// An assembler would start another statement at a newline or a semicolon, and after a label.
static void require_one_statement(Generator *generator, const char *source) {
    const char *first_word_end = find_outside_braces(source, " ");
    bool has_label = first_word_end != source && first_word_end[-1] == ':';
    if (has_label || strchr(source, ';') || strstr(source, "\\n"))
        reject(generator, "a text must be one instruction; list more as steps, after '=>'");
}

void set_text(Generator *generator, InstructionEntry *instruction, const char *source) {
    require_one_statement(generator, source);
    instruction->source = source;
    instruction->text = translate(generator, instruction, source, false);
    if (generator->syntax.kind == INTEL_SYNTAX)
        source = intel_source(generator, instruction);
    if (generator->syntax.kind)
        instruction->alternate_text = translate(generator, instruction, source, true);
}
