// Taking a statement apart, and making the strings that go into C.
#include "scan.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_RANGE = 1024 };

// ---- Strings ----

char *format(Generator *generator, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    size_t size = (size_t)vsnprintf(NULL, 0, pattern, arguments) + 1;
    va_end(arguments);
    char *string = arena_new(generator->arena, char, size);
    va_start(arguments, pattern);
    vsnprintf(string, size, pattern, arguments);
    va_end(arguments);
    return string;
}

const char *substring(Generator *generator, const char *start, const char *end) {
    return format(generator, "%.*s", (int)(end - start), start);
}

const char *capitals(Generator *generator, const char *name) {
    char *copy = format(generator, "%s", name);
    for (char *at = copy; *at; at++)
        *at = (char)(is_name_character(*at) ? toupper((unsigned char)*at) : '_');
    return copy;
}

const char *quoted(Generator *generator, Text text) {
    Buffer out = {.arena = generator->arena};
    buffer_char(&out, '"');
    for (uint32_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        if (isprint(byte) && !strchr("\"\\?", byte))
            buffer_char(&out, (char)byte);
        else
            buffer_format(&out, "\\%03o", byte);
    }
    buffer_char(&out, '"');
    return buffer_terminated(&out);
}

const char *number_in_c(Generator *generator, int64_t value) {
    return value == INT64_MIN ? "INT64_MIN" : format(generator, "%" PRId64, value);
}

bool is_name_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

int64_t number_from(Generator *generator, const char *word) {
    const char *digits = word + (*word == '-');
    char *end = NULL;
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, strncmp(digits, "0x", 2) == 0 ? 16 : 10);
    if (!isdigit((unsigned char)*digits) || *end || errno)
        reject(generator, "'%s' is not a number of at most 64 bits", word);
    return (int64_t)(digits == word ? magnitude : -magnitude);
}

unsigned bounded_number(Generator *generator, const char *word, unsigned least, unsigned greatest) {
    int64_t value = number_from(generator, word);
    if (value < least || value > greatest)
        reject(generator, "%s is not from %u to %u", word, least, greatest);
    return (unsigned)value;
}

Words split_at_commas(Generator *generator, const char *list) {
    Words words = {0};
    do {
        const char *end = list + strcspn(list, ",");
        array_push(generator->arena, &words, substring(generator, list, end));
        list = end;
    } while (*list++);
    return words;
}

void append_range(Generator *generator, Words *words, const char *word) {
    const char *dots = strstr(word, "..");
    if (!dots) {
        array_push(generator->arena, words, word);
        return;
    }
    const char *digits = dots;
    while (digits > word && isdigit((unsigned char)digits[-1]))
        digits--;
    int prefix = (int)(digits - word);
    if (digits == dots || strncmp(word, dots + 2, (size_t)prefix) != 0)
        reject(generator, "the ends of the range '%s' must differ only in a number", word);
    unsigned first =
        bounded_number(generator, substring(generator, digits, dots), 0, LONGEST_RANGE);
    unsigned last = bounded_number(generator, dots + 2 + prefix, 0, LONGEST_RANGE);
    for (unsigned n = first;; n = first < last ? n + 1 : n - 1) {
        array_push(generator->arena, words, format(generator, "%.*s%u", prefix, word, n));
        if (n == last)
            break;
    }
}

uint32_t find_name_in(const void *items, uint32_t count, size_t item_size, const char *name) {
    for (uint32_t i = 0; i < count; i++)
        if (same(*(const char *const *)((const char *)items + i * item_size), name))
            return i;
    return NOT_FOUND;
}

// ---- The cursor ----

void begin_statement(Generator *generator, Statement statement) {
    generator->statement = statement;
    generator->cursor = statement.text;
}

char peek(Generator *generator) {
    generator->cursor += strspn(generator->cursor, " \t");
    return *generator->cursor;
}

bool accept(Generator *generator, const char *punctuation) {
    peek(generator);
    size_t length = strlen(punctuation);
    if (strncmp(generator->cursor, punctuation, length) != 0)
        return false;
    generator->cursor += length;
    return true;
}

bool accept_keyword(Generator *generator, const char *keyword) {
    const char *start = generator->cursor;
    if (accept(generator, keyword) && !is_name_character(*generator->cursor) &&
        *generator->cursor != ':')
        return true;
    generator->cursor = start;
    return false;
}

bool accept_suffix(Generator *generator, char character) {
    if (*generator->cursor != character)
        return false;
    generator->cursor++;
    return true;
}

void reject_expecting(Generator *generator, const char *what) {
    if (peek(generator))
        reject(generator, "expected %s before '%.24s'", what, generator->cursor);
    reject(generator, "expected %s at the end of the statement", what);
}

void expect(Generator *generator, const char *punctuation) {
    if (!accept(generator, punctuation))
        reject_expecting(generator, format(generator, "'%s'", punctuation));
}

void expect_end(Generator *generator) {
    if (peek(generator))
        reject_expecting(generator, "the end of the statement");
}

const char *scan_name(Generator *generator) {
    if (!is_name_character(peek(generator)))
        reject_expecting(generator, "a name");
    const char *start = generator->cursor;
    while (is_name_character(*generator->cursor))
        generator->cursor++;
    return substring(generator, start, generator->cursor);
}

const char *scan_word(Generator *generator) {
    if (!peek(generator) || peek(generator) == ')')
        reject_expecting(generator, "a word");
    Buffer word = {.arena = generator->arena};
    bool in_quotes = false;
    const char *at = generator->cursor;
    for (int depth = 0; *at && (in_quotes || !strchr(depth ? " \t" : " \t)", *at)); at++) {
        if (!in_quotes)
            depth += (*at == '(') - (*at == ')');
        if (*at == '"') {
            in_quotes = !in_quotes;
            continue;
        }
        if (*at == '\\' && at[1])
            buffer_char(&word, *at++);
        buffer_char(&word, *at);
    }
    if (in_quotes)
        reject(generator, "a quotation is not closed");
    generator->cursor = at;
    return buffer_terminated(&word);
}

bool at_number(Generator *generator) {
    return peek(generator) == '-' || isdigit((unsigned char)peek(generator));
}

int64_t scan_number(Generator *generator) {
    const char *sign = accept(generator, "-") ? "-" : "";
    return number_from(generator, format(generator, "%s%s", sign, scan_name(generator)));
}

const char *scan_braces(Generator *generator) {
    expect(generator, "{");
    const char *start = generator->cursor;
    for (int depth = 1; depth > 0; generator->cursor++) {
        if (!*generator->cursor)
            reject(generator, "a brace is not closed");
        depth += (*generator->cursor == '{') - (*generator->cursor == '}');
    }
    return substring(generator, start, generator->cursor - 1);
}
