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
    Buffer out;
    unsigned line_count, label_count;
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

// Translates one line, and gives it a tab unless it is a label.
static void translate_line(Translation *translation) {
    Generator *generator = translation->generator;
    Buffer line = {.arena = generator->arena};
    bool is_label = false;
    while (*generator->cursor) {
        char character = *generator->cursor++;
        if (character == '\\' && accept_suffix(generator, 'n'))
            break;
        is_label = character == ':';
        if (character == '\\' && accept_suffix(generator, 't'))
            buffer_char(&line, '\t');
        else if (character == '\\' && *generator->cursor)
            buffer_char(&line, *generator->cursor++);
        else if (character == '{' && !accept_suffix(generator, '{'))
            translate_reference(translation, &line);
        else if (character == '}' && !accept_suffix(generator, '}'))
            reject(generator, "a closing brace in the text must be doubled");
        else
            buffer_char(&line, character);
    }
    buffer_string(&translation->out, is_label ? "" : "\t");
    buffer_text(&translation->out, buffer_contents(&line));
    buffer_char(&translation->out, '\n');
    translation->line_count++;
    translation->label_count += is_label;
}

static Translation translate(Generator *generator, const InstructionEntry *instruction,
                             const char *source, bool is_alternate) {
    Translation translation = {generator, instruction, is_alternate,
                               .out = {.arena = generator->arena}};
    for (generator->cursor = source; peek(generator);)
        translate_line(&translation);
    return translation;
}

unsigned set_text(Generator *generator, InstructionEntry *instruction, const char *source) {
    Translation usual = translate(generator, instruction, source, false);
    instruction->source = source;
    instruction->text = buffer_contents(&usual.out);
    instruction->has_several_steps = usual.line_count > 1;
    if (generator->syntax.kind == INTEL_SYNTAX)
        source = intel_source(generator, instruction);
    if (generator->syntax.kind) {
        Translation alternate = translate(generator, instruction, source, true);
        instruction->alternate_text = buffer_contents(&alternate.out);
    }
    return usual.line_count - usual.label_count;
}
