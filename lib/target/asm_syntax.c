// The statements of a program's assembly. Only strings, comments, labels and separators matter.
#include "target/asm_syntax.h"

#include <strings.h>

static Text text_between(const char *start, const char *end) {
    return (Text){start, (uint32_t)(end - start)};
}

static bool is_at(Cursor text, const char *expected) {
    return cursor_accept(&text, expected);
}

static bool is_blank(char letter) {
    return letter != '\n' && isspace((unsigned char)letter);
}

static bool skip_block_comment(Cursor *text) {
    if (!cursor_accept(text, "/*"))
        return false;
    while (text->at != text->end && !cursor_accept(text, "*/"))
        text->at++;
    return true;
}

static void skip_blanks(Cursor *text) {
    do {
        while (text->at != text->end && is_blank(*text->at))
            text->at++;
    } while (skip_block_comment(text));
}

// A string, or a character in quotes.
static bool skip_quoted(Cursor *text) {
    ptrdiff_t left = text->end - text->at, width = left > 1 && text->at[1] == '\\' ? 4 : 3;
    if (left >= width && text->at[0] == '\'' && text->at[width - 1] == '\'') {
        text->at += width;
        return true;
    }
    if (!cursor_accept(text, "\""))
        return false;
    while (text->at != text->end && !cursor_accept(text, "\""))
        text->at += *text->at == '\\' && text->at + 1 != text->end ? 2 : 1;
    return true;
}

// The colon of ${:uid} or ${0:c} is part of a name, and so is a macro's \argument.
static void skip_name(Cursor *text) {
    if (skip_quoted(text))
        return;
    for (bool is_in_braces = false; text->at != text->end && *text->at != '\n'; text->at++) {
        char letter = *text->at;
        is_in_braces |= is_at(*text, "${");
        if (!is_in_braces && !asm_is_in_name(letter) && letter != '\\')
            return;
        is_in_braces &= letter != '}';
    }
}

static bool is_at_comment(Cursor text, const char *comment) {
    return is_at(text, "//") || is_at(text, comment) || is_at(text, "${:comment}");
}

// Returns where the word after the labels starts, and stops at its end.
static const char *skip_labels(Cursor *text, const char *comment) {
    for (;;) {
        skip_blanks(text);
        const char *start = text->at;
        if (!is_at_comment(*text, comment))
            skip_name(text);
        Cursor after = *text;
        skip_blanks(&after);
        if (text->at == start || !cursor_accept(&after, ":"))
            return start;
        *text = after;
    }
}

AsmClause asm_take_clause(Cursor *text, const char *comment) {
    const char *start = text->at, *word = skip_labels(text, comment), *arguments = text->at;
    bool is_comment = word == arguments && is_at(*text, "#"); // on every target
    while (!is_comment && text->at != text->end && *text->at != '\n' && *text->at != ';') {
        is_comment = is_at_comment(*text, comment);
        if (!is_comment && !skip_block_comment(text) && !skip_quoted(text))
            text->at += is_at(*text, "\\@") ? 2 : 1;
    }
    const char *remark = text->at;
    while (is_comment && text->at != text->end && *text->at != '\n')
        text->at++;
    AsmClause clause = {text_between(start, word), text_between(word, arguments),
                        text_between(arguments, remark), text_between(remark, text->at), 0};
    if (text->at != text->end)
        clause.end = *text->at++;
    return clause;
}

static bool has_label(const AsmClause *clause) {
    Cursor labels = {clause->labels.bytes, clause->labels.bytes + clause->labels.length};
    skip_blanks(&labels);
    return labels.at != labels.end;
}

// A block comment that is not closed says something, since it is an error.
bool asm_says_nothing(Text text, const char *comment) {
    AsmClause clause = {.end = '\n'};
    for (Cursor rest = {text.bytes, text.bytes + text.length}; rest.at != rest.end;) {
        clause = asm_take_clause(&rest, comment);
        if (has_label(&clause) || clause.word.length || clause.arguments.length)
            return false;
    }
    return clause.end || text.bytes[text.length - 1] != '\n';
}

// A dot may stand only within a name, as in b.eq. Quotes could hide any of the three, and `=` also
// asks for a literal pool.
bool asm_has_only_instructions(Text text, const char *comment) {
    for (Cursor rest = {text.bytes, text.bytes + text.length}; rest.at != rest.end;) {
        AsmClause clause = asm_take_clause(&rest, comment);
        if (has_label(&clause))
            return false;
        for (const char *at = clause.word.bytes; at != clause.comment.bytes; at++)
            if (strchr("=\"'", *at) ||
                (*at == '.' && (at == clause.word.bytes || !isalnum((unsigned char)at[-1]))))
                return false;
    }
    return true;
}

bool asm_word_is(Text word, const char *words) {
    for (Text rest = text_from(words); rest.length;) {
        Text known = text_take_until(&rest, ' ');
        if (known.length == word.length && strncasecmp(known.bytes, word.bytes, word.length) == 0)
            return true;
    }
    return false;
}

Text asm_trimmed(Text arguments) {
    Cursor text = {arguments.bytes, arguments.bytes + arguments.length};
    skip_blanks(&text);
    while (text.at != text.end && is_blank(text.end[-1]))
        text.end--;
    return text_between(text.at, text.end);
}
