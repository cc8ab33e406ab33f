// Taking a statement apart, and making the strings that go into C.
#ifndef ISELC_GEN_SCAN_H
#define ISELC_GEN_SCAN_H

#include "generator.h"

// Abandons the statement in hand.
#define reject(generator, ...) fail_at((generator)->arena->failure, NO_LOCATION, __VA_ARGS__)

// ---- Strings ----

static inline bool same(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

char *format(Generator *generator, const char *pattern, ...) __attribute__((format(printf, 2, 3)));
const char *substring(Generator *generator, const char *start, const char *end);
// In capitals, with an underscore for whatever a C name cannot hold.
const char *capitals(Generator *generator, const char *name);
// As a C string literal.
const char *quoted(Generator *generator, Text text);
const char *number_in_c(Generator *generator, int64_t value);

bool is_name_character(char character);
int64_t number_from(Generator *generator, const char *word);
// A number from `least` to `greatest`.
unsigned bounded_number(Generator *generator, const char *word, unsigned least, unsigned greatest);
Words split_at_commas(Generator *generator, const char *list);
// Appends x0, x1 and x2 for "x0..x2", and any other word as it is.
void append_range(Generator *generator, Words *words, const char *word);

// The index of the item of an ARRAY that has the name, or NOT_FOUND.
#define NOT_FOUND UINT32_MAX
#define find_name(array, name) \
    find_name_in((array)->items, (array)->count, sizeof(*(array)->items), name)
uint32_t find_name_in(const void *items, uint32_t count, size_t item_size, const char *name);

// ---- The cursor. Each of these skips spaces first. ----

void begin_statement(Generator *generator, Statement statement);
char peek(Generator *generator);
bool accept(Generator *generator, const char *punctuation);
bool accept_keyword(Generator *generator, const char *keyword);
void expect(Generator *generator, const char *punctuation);
void expect_end(Generator *generator);
_Noreturn void reject_expecting(Generator *generator, const char *what);

// Letters, digits and underscores.
const char *scan_name(Generator *generator);
// Up to a space or an unmatched parenthesis outside quotes. The quotes are dropped.
const char *scan_word(Generator *generator);
bool at_number(Generator *generator);
int64_t scan_number(Generator *generator);
// What lies between a brace and its partner.
const char *scan_braces(Generator *generator);

// Accepts a character that must touch what came before it.
bool accept_suffix(Generator *generator, char character);

#endif
