// The longer tokens, the skipping of text that is not needed, and syntax errors.
#include "read/text/lexer.h"

#include "support/spelling.h"

enum { LONGEST_QUOTATION = 40 };

#define IS_NAME(byte)                                                                        \
    ((((byte) | ' ') >= 'a' && ((byte) | ' ') <= 'z') || ((byte) >= '0' && (byte) <= '9') || \
     (byte) == '_' || (byte) == '.' || (byte) == '$' || (byte) == '-')
#define IS_BLANK(byte) \
    ((byte) == ' ' || ((byte) >= '\t' && (byte) <= '\r') || (byte) == ';' || (byte) == '/')
#define CLASS(byte)                                            \
    (IS_BLANK(byte) * BYTE_BLANK | IS_NAME(byte) * BYTE_NAME | \
     (IS_NAME(byte) || (byte) == ':') * BYTE_LABEL |           \
     (IS_BLANK(byte) || (byte) == '*' || (byte) == '(' || (byte) == 'a') * BYTE_AFTER_TYPE)
#define CLASSES_4(byte) CLASS(byte), CLASS((byte) + 1), CLASS((byte) + 2), CLASS((byte) + 3)
#define CLASSES_16(byte) \
    CLASSES_4(byte), CLASSES_4((byte) + 4), CLASSES_4((byte) + 8), CLASSES_4((byte) + 12)

const uint8_t byte_classes[256] = {CLASSES_16(0),  CLASSES_16(16), CLASSES_16(32), CLASSES_16(48),
                                   CLASSES_16(64), CLASSES_16(80), CLASSES_16(96), CLASSES_16(112)};

// ---- Errors ----

Location lexer_last_location(const Lexer *lexer) {
    const char *end = lexer->end;
    while (end > lexer->start && (uint8_t)end[-1] <= ' ')
        end--;
    return (Location)(end - lexer->start);
}

// The keyword that a misspelt word is most like. Empty if the word is a keyword, or is like none.
static Text nearest_keyword(const KeywordTable *table, Text word) {
    Guess guess = guess_start(word);
    for (unsigned i = 1; table && i <= table->count; i++)
        guess_consider(&guess, (Text){table->keywords[i].bytes, table->keywords[i].length});
    for (Text rest = TEXT("define declare global constant type target ptr unwind"); rest.length;)
        guess_consider(&guess, text_take_until(&rest, ' '));
    return guess.distance ? guess.nearest : TEXT("");
}

void fail_expected(const Lexer *lexer, const char *wanted) {
    const char *at = lexer->at;
    uint8_t byte = (uint8_t)*at;
    if (at >= lexer->end)
        lexer_fail_at(lexer, lexer_last_location(lexer), "expected %s, but the file ends here",
                      wanted);
    if (byte > '~')
        lexer_fail(lexer,
                   "expected %s, but found a character that is not ASCII, which may only stand "
                   "between plain double quotes or in a comment",
                   wanted);
    if (byte == '\033')
        lexer_fail(lexer, "this text holds a terminal's colour codes; save it again without them");
    if (byte < ' ')
        lexer_fail(lexer, "expected %s, but found the control byte 0x%02X", wanted, byte);
    bool starts_word = byte_is(*at, BYTE_NAME) || strchr("%@!#", *at);
    int length = starts_word ? (int)MIN(skip_name(at + 1) - at, LONGEST_QUOTATION) : 1;
    Text keyword = nearest_keyword(lexer->keywords, peek_any_word(lexer));
    if (keyword.length)
        lexer_fail(lexer, "expected %s, but found '%.*s'; did you mean '%.*s'?", wanted, length, at,
                   TEXT_ARGUMENTS(keyword));
    lexer_fail(lexer, "expected %s, but found '%.*s'", wanted, length, at);
}

void fail_expected_word(const Lexer *lexer, const char *word) {
    Buffer wanted = {.arena = lexer->arena};
    buffer_format(&wanted, "'%s'", word);
    fail_expected(lexer, buffer_terminated(&wanted));
}

void fail_expected_mark(const Lexer *lexer, char mark) {
    fail_expected_word(lexer, (char[]){mark, '\0'});
}

// ---- The start of the input ----

static void refuse_other_format(const Lexer *lexer, Text input) {
    static const struct {
        char magic[8], message[96];
    } formats[] = {
        {"\177ELF", "this is a compiled object file or program, not LLVM IR"},
        {"!<arch>", "this is an archive of object files, not LLVM IR"},
        {"\x1F\x8B", "this file is compressed; unpack it with gunzip first"},
        {"\xFF\xFE", "this file is saved as UTF-16; save it as UTF-8"},
        {"\xFE\xFF", "this file is saved as UTF-16; save it as UTF-8"},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (text_starts_with(input, formats[i].magic))
            lexer_fail_at(lexer, 0, "%s", formats[i].message);
}

Lexer lexer_start(Text input, const KeywordTable *keywords, Arena *arena) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    Lexer lexer = {input.bytes, input.bytes, input.bytes + input.length, keywords, arena};
    refuse_other_format(&lexer, input);
    advance(&lexer,
            input.bytes + (text_starts_with(input, byte_order_mark) ? strlen(byte_order_mark) : 0));
    return lexer;
}

// ---- Blanks and comments ----

static inline const char *skip_line(const Lexer *lexer, const char *at) {
    for (;;) {
        TextChunk chunk = chunk_load(at);
        TextChunkMask controls = chunk <= '\r';
        if (!chunk_any(controls)) {
            at += CHUNK_SIZE;
            continue;
        }
        at += chunk_first(controls);
        if (LIKELY(*at == '\n') || *at == '\r' || at >= lexer->end)
            return at;
        at++;
    }
}

static const char *skip_block_comment(const Lexer *lexer, const char *start) {
    for (const char *at = start + 2; at < lexer->end; at++)
        if (at[0] == '*' && at[1] == '/')
            return at + 2;
    lexer_fail_at(lexer, (Location)(start - lexer->start), "this comment has no closing '*/'");
}

const char *skip_blanks(const Lexer *lexer, const char *at) {
    if (memcmp(at, "\n  ", 3) == 0 && !byte_is(at[3], BYTE_BLANK))
        return at + 3;
    for (;;) {
        TextChunkMask others =
            (chunk_load(at) != ' ') & ((TextChunk)(chunk_load(at) - '\t') > '\r' - '\t');
        if (!chunk_any(others)) {
            at += CHUNK_SIZE;
            continue;
        }
        at += chunk_first(others);
        if (*at == ';')
            at = skip_line(lexer, at);
        else if (at[0] == '/' && at[1] == '*')
            at = skip_block_comment(lexer, at);
        else
            return at;
    }
}

// ---- Words, strings and names ----

const char *skip_string(const Lexer *lexer, const char *quote) {
    const char *closing = memchr(quote + 1, '"', (size_t)(lexer->end - quote - 1));
    if (!closing)
        lexer_fail_at(lexer, (Location)(quote - lexer->start), "this string has no closing quote");
    return closing + 1;
}

// A backslash that starts no escape stands for itself. The result is padded for name_from_text.
static Text resolve_escapes(Text written, Arena *arena) {
    char *bytes = arena_allocate(arena, written.length + sizeof(uint64_t));
    char *next = bytes;
    for (const char *at = written.bytes, *end = at + written.length; at < end;) {
        if (*at == '\\' && hex_digit(at[1]) < 16 && hex_digit(at[2]) < 16) {
            *next++ = (char)(hex_digit(at[1]) << 4 | hex_digit(at[2]));
            at += 3;
        } else {
            *next++ = *at;
            at += at[0] == '\\' && at[1] == '\\' ? 2 : 1;
        }
    }
    memset(next, 0, sizeof(uint64_t));
    return (Text){bytes, (uint32_t)(next - bytes)};
}

static Text take_string(Lexer *lexer, const char *quote) {
    const char *end = skip_string(lexer, quote);
    Text written = {quote + 1, (uint32_t)(end - quote - 2)};
    advance(lexer, end);
    return memchr(written.bytes, '\\', written.length) ? resolve_escapes(written, lexer->arena)
                                                       : written;
}

Text expect_string(Lexer *lexer) {
    if (peek(lexer) != '"')
        fail_expected(lexer, "a string in double quotes");
    return take_string(lexer, lexer->at);
}

Name lexer_take_spelled_name(Lexer *lexer, const char *at) {
    if (UNLIKELY(*at == '"')) {
        Location location = lexer_location(lexer);
        Text text = take_string(lexer, at);
        if ((!text.length && lexer->start[location] != '@') ||
            memchr(text.bytes, '\0', text.length))
            lexer_fail_at(lexer, location, "a name cannot be empty or hold a zero byte");
        return name_from_text(text);
    }
    const char *end = skip_name(at);
    if (UNLIKELY(end == at)) {
        lexer->at = at;
        fail_expected(lexer, "a name");
    }
    advance(lexer, end);
    return name_from_text((Text){at, (uint32_t)(end - at)});
}

bool accept_label(Lexer *lexer, Name *name) {
    const char *start = lexer->at;
    uint64_t number = 0;
    const char *end = scan_digits(start, &number);
    if (*end == ':' && end != start) {
        *name = numbered_name(lexer, start, end, number);
    } else {
        end = *start == '"' ? skip_string(lexer, start) : skip_name(start);
        if (*end != ':' || end == start)
            return false;
        *name = lexer_take_spelled_name(lexer, start);
    }
    advance(lexer, end + 1);
    return true;
}

// ---- Brackets ----

typedef enum Search { SEARCH_CLOSING, SEARCH_BLOCK_ADDRESS } Search;

// Whether the "ka" at `at` is within the word "blockaddress", used as a keyword.
static bool is_in_block_address(const Lexer *lexer, const char *at) {
    const char *word = at - strlen("bloc");
    return word > lexer->start && memcmp(word, "blockaddress", strlen("blockaddress")) == 0 &&
           !byte_is(word[strlen("blockaddress")], BYTE_LABEL) && !byte_is(word[-1], BYTE_NAME) &&
           !strchr("%@!", word[-1]);
}

// Skips to the bracket that brings `*depth` to 0, passing over strings and comments, and returns
// false. Returns true if it stops early, at a `blockaddress` that it was asked to find.
//
// This skims every function body, so it tests 16 bytes at a time for the few that matter. It finds
// `blockaddress` by the pair "ka", which is rare in IR.
static ALWAYS_INLINE bool skip_nested(Lexer *lexer, uint8_t opening, uint8_t closing, Search search,
                                      uint32_t *depth) {
    for (const char *at = lexer->at;;) {
        lexer_prefetch(at);
        TextChunk chunk = chunk_load(at);
        // One comparison finds both braces, which come after 'z', and the zero at the end of the
        // input, which wraps round when 1 is subtracted.
        TextChunkMask brackets = opening == '{'
                                     ? (TextChunk)(chunk - 1) >= 'z'
                                     : (chunk == opening) | (chunk == closing) | (chunk == 0);
        TextChunkMask marks = brackets | (chunk == '"') | (chunk == ';') | (chunk == '/');
        if (search == SEARCH_BLOCK_ADDRESS)
            marks |= (chunk == 'k') & (chunk_load(at + 1) == 'a');
        if (!chunk_any(marks)) {
            at += CHUNK_SIZE;
            continue;
        }
        at += chunk_first(marks);
        if (*at == ';') {
            at = skip_line(lexer, at);
        } else if (*at == '"') {
            at = skip_string(lexer, at);
        } else if (*at == (char)opening) {
            ++*depth;
            at++;
        } else if (*at == (char)closing) {
            at++;
            if (--*depth == 0) {
                lexer->at = at;
                return false;
            }
        } else if (at >= lexer->end) {
            lexer->at = at;
            return false;
        } else if (*at == 'k' && is_in_block_address(lexer, at)) {
            lexer->at = at - strlen("bloc");
            return true;
        } else {
            at = at[0] == '/' && at[1] == '*' ? skip_block_comment(lexer, at) : at + 1;
        }
    }
}

void skip_brackets(Lexer *lexer) {
    Location location = lexer_location(lexer);
    uint32_t depth = 0;
    if (peek(lexer) == '(')
        skip_nested(lexer, '(', ')', SEARCH_CLOSING, &depth);
    else
        skip_nested(lexer, '{', '}', SEARCH_CLOSING, &depth);
    if (depth)
        lexer_fail_at(lexer, location, "this bracket is never closed");
    advance(lexer, lexer->at);
}

bool skip_to_block_address(Lexer *lexer, uint32_t *depth) {
    if (skip_nested(lexer, '{', '}', SEARCH_BLOCK_ADDRESS, depth))
        return true;
    advance(lexer, lexer->at);
    return false;
}
