// Derives an instruction's text in Intel's syntax from the one that the table has, in AT&T's. Both
// are in the table's notation:
//
//     addl ${i}, {s}@TPOFF({a})
//     add dword ptr [{a} + {s}@TPOFF], {i:print_immediate}
//
// The operands go in reverse and lose their marks, and the mnemonic's suffix becomes the size of
// the operand in memory. The `intel` statements say whatever depends on a mnemonic or a printer.
#include "scan.h"

// ---- The `intel` statement ----

static void read_words(Generator *generator, Words *words) {
    do
        array_push(generator->arena, words, scan_word(generator));
    while (peek(generator));
}

static void read_counterpart(Generator *generator, Counterparts *list) {
    Counterpart counterpart = {.name = scan_name(generator)};
    if (find_name(list, counterpart.name) != NOT_FOUND)
        reject(generator, "'%s' already has a counterpart", counterpart.name);
    counterpart.intel_name = scan_name(generator);
    if (list == &generator->syntax.mnemonics && peek(generator))
        counterpart.size = scan_name(generator);
    array_push(generator->arena, list, counterpart);
}

void read_intel(Generator *generator) {
    SyntaxEntry *syntax = &generator->syntax;
    if (syntax->kind != INTEL_SYNTAX)
        reject(generator, "the target lacks 'syntax intel'");
    if (accept_keyword(generator, "suffixed"))
        read_words(generator, &syntax->suffixed_mnemonics);
    else if (accept_keyword(generator, "prefixes"))
        read_words(generator, &syntax->prefixes);
    else if (accept_keyword(generator, "mnemonic"))
        read_counterpart(generator, &syntax->mnemonics);
    else if (accept_keyword(generator, "printer"))
        read_counterpart(generator, &syntax->printers);
    else if (accept_keyword(generator, "immediate"))
        syntax->immediate_printer = scan_name(generator);
    else
        reject_expecting(generator, "suffixed, prefixes, mnemonic, printer or immediate");
    expect_end(generator);
}

// ---- Taking text apart ----

// Takes from `*rest` what comes before the first separator outside braces, and drops the separator.
static const char *take_until(Generator *generator, const char **rest, const char *separator) {
    const char first[] = {*separator, '\0'}, *start = *rest;
    const char *end = find_outside_braces(start, first);
    while (*end && !text_starts_with(text_from(end), separator))
        end = find_outside_braces(end + 1, first);
    *rest = *end ? end + strlen(separator) : end;
    return substring(generator, start, end);
}

// Whether the word is one reference, and nothing else.
static bool is_reference(const char *word) {
    return *word == '{' && strcspn(word, "}") + 1 == strlen(word);
}

// The operand that the word names, if the word is just `{name}` or `{name:view}`. Otherwise NULL.
static const Operand *plain_reference(Generator *generator, const InstructionEntry *instruction,
                                      const char *word) {
    const char *name_end = word + strcspn(word, ":}");
    if (!is_reference(word) || word[1] == '%' || strlen(name_end) > strlen(":x}"))
        return NULL;
    const Operands *operands = &instruction->operands;
    const char *name = substring(generator, word + 1, name_end);
    return &operands->items[operand_named(generator, operands, name)];
}

// ---- Mnemonics ----

static const char *size_of_suffix(char suffix) {
    switch (suffix) {
    case 'b': return "byte";
    case 'w': return "word";
    case 'l': return "dword";
    case 'q': return "qword";
    default: return NULL;
    }
}

// AT&T's `movq` is also an instruction of MMX and SSE, whose q is part of its name.
static bool is_vector_move(Generator *generator, const InstructionEntry *instruction,
                           const char *mnemonic, const Words *operands) {
    if (!same(mnemonic, "movq"))
        return false;
    array_for_each (word, operands) {
        const Operand *operand = plain_reference(generator, instruction, *word);
        ClassId class_id = operand ? operand->info.class_id : NO_CLASS;
        if (strstr(*word, "%mm") || strstr(*word, "%xmm") ||
            (class_id != NO_CLASS && same(generator->classes.items[class_id].name, "xmm")))
            return true;
    }
    return false;
}

static Counterpart intel_mnemonic(Generator *generator, const char *mnemonic) {
    const SyntaxEntry *syntax = &generator->syntax;
    uint32_t index = find_name(&syntax->mnemonics, mnemonic);
    if (index != NOT_FOUND)
        return syntax->mnemonics.items[index];
    const char *suffix = mnemonic + strlen(mnemonic) - 1, *size = size_of_suffix(*suffix);
    const char *stem = substring(generator, mnemonic, suffix);
    const char *before_reference = substring(generator, stem, stem + strcspn(stem, "{"));
    if (size && find_name(&syntax->suffixed_mnemonics, before_reference) != NOT_FOUND)
        return (Counterpart){mnemonic, stem, size};
    return (Counterpart){mnemonic, mnemonic, NULL};
}

// ---- Operands ----

static const char *without_mark(const char *name) {
    return *name == '%' ? name + 1 : name;
}

// From `%segment:displacement(base,index,scale)`, of which any part may be missing. A printer
// before the parenthesis may print a segment, so it stays before the bracket.
static const char *intel_address(Generator *generator, const InstructionEntry *instruction,
                                 const char *rest) {
    Buffer out = {.arena = generator->arena};
    if (*rest == '%')
        buffer_format(&out, "%s:", without_mark(take_until(generator, &rest, ":")));
    const char *displacement = take_until(generator, &rest, "(");
    if (is_reference(displacement) && !plain_reference(generator, instruction, displacement)) {
        buffer_string(&out, displacement);
        if (!*rest)
            return buffer_terminated(&out); // the printer prints the whole address
        displacement = "";
    }
    rest = take_until(generator, &rest, ")");
    const char *base = without_mark(take_until(generator, &rest, ","));
    const char *index = without_mark(take_until(generator, &rest, ","));
    const char *scale = rest;
    buffer_format(&out, "[%s%s%s%s%s", base, *base && *index ? " + " : "", index, *scale ? "*" : "",
                  scale);
    if (*displacement && (*base || *index)) {
        bool is_negative = *displacement == '-';
        buffer_string(&out, is_negative ? " - " : " + ");
        displacement += is_negative;
    }
    buffer_format(&out, "%s]", displacement);
    return buffer_terminated(&out);
}

// What follows a dollar sign. An operand there may be a number or a symbol, which Intel's syntax
// writes differently.
static const char *intel_immediate(Generator *generator, const char *word) {
    const char *end = word + strcspn(word, ":}"), *printer = generator->syntax.immediate_printer;
    if (*word != '{' || *end != '}' || !printer)
        return word;
    return format(generator, "%s:%s%s", substring(generator, word, end), printer, end);
}

static const char *intel_operand(Generator *generator, const InstructionEntry *instruction,
                                 Counterpart mnemonic, const char *word) {
    bool is_branch = *mnemonic.intel_name == 'j' || same(mnemonic.intel_name, "call") ||
                     same(mnemonic.intel_name, "xbegin");
    if (is_branch && *word != '*')
        return word; // a direct target
    word += is_branch;
    if (*word == '$')
        return intel_immediate(generator, word + 1);
    const char *last = strrchr(word, '{');
    if (last && last > word && strchr(")}", last[-1]) && is_reference(last)) {
        // What a printer adds to an operand follows it, on whichever side AT&T's syntax has it.
        const char *first = substring(generator, word, last);
        if (plain_reference(generator, instruction, last))
            SWAP(first, last);
        return format(generator, "%s%s", intel_operand(generator, instruction, mnemonic, first),
                      last);
    }
    const Operand *operand = plain_reference(generator, instruction, word);
    if (operand ? operand->info.class_id != NO_CLASS : text_starts_with(text_from(word), "{%"))
        return word; // a register, whose name the syntax gives
    if (*word == '%' && !*find_outside_braces(word, ":"))
        return without_mark(word);
    const char *address = intel_address(generator, instruction, word);
    return mnemonic.size ? format(generator, "%s ptr %s", mnemonic.size, address) : address;
}

// ---- Whole texts ----

static void append_line(Generator *generator, const InstructionEntry *instruction, Buffer *out,
                        const char *rest) {
    if (*rest == '.') { // a directive is the same in both
        buffer_string(out, rest);
        return;
    }
    const char *name = take_until(generator, &rest, " ");
    while (*rest && find_name(&generator->syntax.prefixes, name) != NOT_FOUND) {
        buffer_format(out, "%s ", name);
        name = take_until(generator, &rest, " ");
    }
    Words operands = {0};
    while (*rest)
        array_push(generator->arena, &operands, take_until(generator, &rest, ", "));
    Counterpart mnemonic = {name, name, NULL};
    if (*name && !is_vector_move(generator, instruction, name, &operands))
        mnemonic = intel_mnemonic(generator, name);
    buffer_string(out, mnemonic.intel_name);
    for (uint32_t i = operands.count; i-- > 0;)
        buffer_format(out, "%s%s", i + 1 == operands.count ? " " : ", ",
                      intel_operand(generator, instruction, mnemonic, operands.items[i]));
}

// The text with each printer replaced by its counterpart.
static const char *with_intel_printers(Generator *generator, const char *text) {
    const Counterparts *printers = &generator->syntax.printers;
    Buffer out = {.arena = generator->arena};
    for (bool is_in_reference = false; *text;) {
        char character = *text++;
        buffer_char(&out, character);
        if (character == '{' || character == '}')
            is_in_reference = character == '{';
        size_t length = strcspn(text, "}");
        if (character != ':' || !is_in_reference || length == 1)
            continue;
        const char *name = substring(generator, text, text + length);
        uint32_t index = find_name(printers, name);
        if (index == NOT_FOUND)
            reject(generator, "no 'intel printer' statement gives a counterpart of '%s'", name);
        buffer_string(&out, printers->items[index].intel_name);
        text += length;
    }
    return buffer_terminated(&out);
}

const char *intel_source(Generator *generator, const InstructionEntry *instruction) {
    const char *source = with_intel_printers(generator, instruction->source);
    Buffer out = {.arena = generator->arena};
    append_line(generator, instruction, &out, source);
    return buffer_terminated(&out);
}
