// The words and marks of the text. There is no stream of tokens: the cursor rests on the first byte
// of the next token, and the parser asks whether that is what the grammar allows there. A test at
// each place in the grammar is one that the processor can predict.
#ifndef ISELC_READ_TEXT_LEXER_H
#define ISELC_READ_TEXT_LEXER_H

#include "read/text/keywords.h"
#include "read/text/names.h"

typedef struct Lexer {
    const char *at;
    const char *start, *end; // of the input, which zeros follow
    const KeywordTable *keywords;
    Arena *arena;
} Lexer;

typedef enum ByteClass {
    BYTE_BLANK = 1, // or the possible start of a comment
    BYTE_NAME = 2,
    BYTE_LABEL = 4,      // what a name may hold, and the colon
    BYTE_AFTER_TYPE = 8, // blank, or the possible start of more of a type
} ByteClass;

extern const uint8_t byte_classes[256];

static inline bool byte_is(char byte, ByteClass class) {
    return byte_classes[(uint8_t)byte] & class;
}

static inline bool is_digit(char byte) {
    return (unsigned)(byte - '0') < 10;
}

// 16 for a byte that is not a hexadecimal digit.
static inline unsigned hex_digit(char byte) {
    unsigned letter = (unsigned)(byte | ' ') - 'a';
    if (is_digit(byte))
        return (unsigned)(byte - '0');
    return letter < 6 ? letter + 10 : 16;
}

// Fetches the input some way ahead, since the processor's own prefetcher stops at the end of each
// page.
static inline void lexer_prefetch(const char *at) {
    enum { DISTANCE = 2048 };
    __builtin_prefetch((const void *)((uintptr_t)at + DISTANCE), 0, 0);
}

static inline Location lexer_location(const Lexer *lexer) {
    return (Location)(lexer->at - lexer->start);
}

#define lexer_fail_at(lexer, ...) fail_at((lexer)->arena->failure, __VA_ARGS__)
#define lexer_fail(lexer, ...) lexer_fail_at(lexer, lexer_location(lexer), __VA_ARGS__)

// Says what is wanted at the cursor, and what is there.
_Noreturn void fail_expected(const Lexer *lexer, const char *wanted) __attribute__((cold));
_Noreturn void fail_expected_mark(const Lexer *lexer, char mark) __attribute__((cold));
_Noreturn void fail_expected_word(const Lexer *lexer, const char *word) __attribute__((cold));

// Just after the last byte that is not blank.
Location lexer_last_location(const Lexer *lexer);

// Puts the cursor on the first token. Fails if the input is plainly something other than IR.
Lexer lexer_start(Text input, const KeywordTable *keywords, Arena *arena);

// Each returns the first byte after what it skips.
const char *skip_blanks(const Lexer *lexer, const char *at);
const char *skip_string(const Lexer *lexer, const char *quote);

static ALWAYS_INLINE const char *skip_name(const char *at) {
    for (;; at += CHUNK_SIZE) {
        TextChunk chunk = chunk_load(at);
        TextChunkMask ends =
            ~(((TextChunk)((chunk | ' ') - 'a') < 26) | (chunk == '_') | (chunk == '$') |
              (((TextChunk)(chunk - '-') <= '9' - '-') & (chunk != '/')));
        if (chunk_any(ends))
            return at + chunk_first(ends);
    }
}

// Moves to the first token at or after `at`.
static ALWAYS_INLINE void advance(Lexer *lexer, const char *at) {
    if (!byte_is(*at, BYTE_BLANK))
        lexer->at = at;
    else if (LIKELY(*at == ' ' && !byte_is(at[1], BYTE_BLANK)))
        lexer->at = at + 1;
    else
        lexer->at = skip_blanks(lexer, at);
}

static inline char peek(const Lexer *lexer) {
    return *lexer->at;
}

static ALWAYS_INLINE bool accept(Lexer *lexer, char mark) {
    if (peek(lexer) != mark)
        return false;
    advance(lexer, lexer->at + 1);
    return true;
}

static ALWAYS_INLINE void expect(Lexer *lexer, char mark) {
    if (UNLIKELY(!accept(lexer, mark)))
        fail_expected_mark(lexer, mark);
}

// Whether the word is at the cursor. It must be a string literal, so that the C compiler turns the
// memcmp into one or two comparisons of integers.
static ALWAYS_INLINE bool peek_word(const Lexer *lexer, const char *word) {
    return memcmp(lexer->at, word, strlen(word)) == 0 &&
           !byte_is(lexer->at[strlen(word)], BYTE_LABEL);
}

static ALWAYS_INLINE bool accept_word(Lexer *lexer, const char *word) {
    if (!peek_word(lexer, word))
        return false;
    advance(lexer, lexer->at + strlen(word));
    return true;
}

static ALWAYS_INLINE void expect_word(Lexer *lexer, const char *word) {
    if (UNLIKELY(!accept_word(lexer, word)))
        fail_expected_word(lexer, word);
}

// The run of name bytes at the cursor, which may be empty.
static inline Text peek_any_word(const Lexer *lexer) {
    return (Text){lexer->at, (uint32_t)(skip_name(lexer->at) - lexer->at)};
}

// What the keyword stands for, or NO_KEYWORD with the cursor unmoved.
static inline int32_t accept_keyword(Lexer *lexer, KeywordClass class) {
    const char *at = lexer->at;
    for (unsigned index = lexer->keywords->chains[keyword_chain(class, at)]; index;) {
        const Keyword *keyword = &lexer->keywords->keywords[index];
        if (keyword_starts(keyword, at) && keyword->class == class &&
            !byte_is(at[keyword->length], BYTE_LABEL)) {
            advance(lexer, at + keyword->length);
            return keyword->value;
        }
        index = keyword->next;
    }
    return NO_KEYWORD;
}

static inline int32_t expect_keyword(Lexer *lexer, KeywordClass class, const char *wanted) {
    int32_t value = accept_keyword(lexer, class);
    if (UNLIKELY(value == NO_KEYWORD))
        fail_expected(lexer, wanted);
    return value;
}

// Reads decimal digits and returns the byte after them. The value is only right for up to
// EXACT_DIGITS digits.
enum { EXACT_DIGITS = 19 };

static inline const char *scan_digits(const char *at, uint64_t *value) {
    uint64_t sum = 0;
    for (; is_digit(*at); at++)
        sum = sum * 10 + (uint64_t)(*at - '0');
    *value = sum;
    return at;
}

// A number that is not a constant of the program: a count, an alignment, an index.
static inline uint64_t expect_number(Lexer *lexer) {
    uint64_t value = 0;
    const char *end = scan_digits(lexer->at, &value);
    if (UNLIKELY(end == lexer->at))
        fail_expected(lexer, "a number");
    if (UNLIKELY(end - lexer->at > EXACT_DIGITS))
        lexer_fail(lexer, "numbers this large are not supported here");
    advance(lexer, end);
    return value;
}

// Digits that end at `end`, as a name.
static inline Name numbered_name(const Lexer *lexer, const char *digits, const char *end,
                                 uint64_t number) {
    if (UNLIKELY(number >= UINT32_MAX || end - digits > EXACT_DIGITS))
        lexer_fail(lexer, "numbering from %u on is not supported", UINT32_MAX);
    return name_from_number((uint32_t)number);
}

// A name, bare or quoted, that starts at `at`.
Name lexer_take_spelled_name(Lexer *lexer, const char *at);

// The cursor is on a sigil.
static inline Name take_name(Lexer *lexer) {
    const char *digits = lexer->at + 1;
    if (!is_digit(*digits))
        return lexer_take_spelled_name(lexer, digits);
    uint64_t number = 0;
    const char *end = scan_digits(digits, &number);
    Name name = numbered_name(lexer, digits, end, number);
    advance(lexer, end);
    return name;
}

static inline NameUse expect_name(Lexer *lexer, char sigil, const char *wanted) {
    Location location = lexer_location(lexer);
    if (UNLIKELY(peek(lexer) != sigil))
        fail_expected(lexer, wanted);
    return (NameUse){take_name(lexer), location};
}

// A quoted string with its escapes resolved. It points into the input if there were none.
Text expect_string(Lexer *lexer);

// Whether the cursor is on a block's label; if so, moves past it.
bool accept_label(Lexer *lexer, Name *name);

// With the cursor on '(' or '{', moves past the matching bracket.
void skip_brackets(Lexer *lexer);

// Skips a function's body in stages. `*depth` counts the open braces, and starts as 0 with the
// cursor on the first. Stops at the end of the body, where it returns false, or on the word
// "blockaddress". At the end of the input it returns false with `*depth` above 0.
bool skip_to_block_address(Lexer *lexer, uint32_t *depth);

#endif
