// Integer and floating-point literals.
#include <inttypes.h>
#include <stdlib.h>

#include "ir/float_format.h"
#include "read/text/parser.h"

static const char *skip_hex_digits(const char *at) {
    while (hex_digit(*at) < 16)
        at++;
    return at;
}

static uint64_t hex_value(const char *at, const char *end) {
    uint64_t value = 0;
    for (; at < end; at++)
        value = value << 4 | hex_digit(*at);
    return value;
}

// Integers. As in LLVM, one that is too large for its type loses its high bits.

static void multiply_and_add(uint64_t *words, size_t count, uint32_t factor, uint64_t carry) {
    for (size_t i = 0; i < count; i++) {
        uint64_t low = (words[i] & UINT32_MAX) * factor + carry;
        uint64_t high = (words[i] >> 32) * factor + (low >> 32);
        words[i] = high << 32 | (low & UINT32_MAX);
        carry = high >> 32;
    }
}

static const char *scan_wide_decimal(const char *at, uint64_t *words, size_t count) {
    bool is_negative = *at == '-';
    for (at += is_negative; is_digit(*at);) {
        uint32_t factor = 1;
        uint32_t group = 0;
        for (; is_digit(*at) && factor < 1000000000; at++, factor *= 10)
            group = group * 10 + (uint32_t)(*at - '0');
        multiply_and_add(words, count, factor, group);
    }
    if (is_negative) {
        for (size_t i = 0; i < count; i++)
            words[i] = ~words[i];
        multiply_and_add(words, count, 1, 1);
    }
    return at;
}

// Reads `u0x...` or `s0x...`. In the signed form the highest set bit is the sign bit, so every
// value but zero is negative.
static const char *scan_wide_hex(const char *at, uint64_t *words, size_t count) {
    const char *digits = at + strlen("u0x");
    const char *end = skip_hex_digits(digits);
    while (digits < end && *digits == '0')
        digits++;
    uint64_t length = (uint64_t)(end - digits);
    for (uint64_t i = 0; i < MIN(length, 16 * count); i++)
        words_deposit(words, 4 * i, 4, hex_digit(*(end - 1 - i)));
    if (*at == 's' && length) {
        uint64_t sign = 4 * (length - 1) + floor_log2(hex_digit(*digits));
        for (uint64_t i = sign / 64; i < count; i++)
            words[i] |= ~low_mask(i == sign / 64 ? sign % 64 : 0);
    }
    return end;
}

static _Noreturn void fail_integer(const Parser *parser, const Type *type) {
    lexer_fail(&parser->lexer, "this is not a whole number in decimal, which %s needs",
               parser_spell(parser, type));
}

static bool starts_hex_integer(const char *at) {
    return *at == 'u' || *at == 's';
}

static NEVER_INLINE const char *scan_wide_integer(const Lexer *lexer, Constant *constant) {
    const char *at = lexer->at;
    unsigned bits = constant->type->bits;
    size_t count = divide_rounding_up(bits, 64);
    uint64_t *words = arena_zeroed(lexer->arena, uint64_t, count);
    at = starts_hex_integer(at) ? scan_wide_hex(at, words, count)
                                : scan_wide_decimal(at, words, count);
    words[count - 1] &= low_mask(bits - 64 * ((unsigned)count - 1));
    if (count == 1)
        constant->bits = words[0];
    else
        constant->words = words;
    return at;
}

static const Constant *parse_integer(Parser *parser, const Type *type) {
    Lexer *lexer = &parser->lexer;
    Folder folder = parser_folder(parser, lexer_location(lexer));
    Constant *constant = constant_new(&folder, CONSTANT_SCALAR, type);
    const char *at = lexer->at;
    bool is_negative = *at == '-';
    if (LIKELY(type->bits <= 64 && !starts_hex_integer(at))) {
        uint64_t magnitude = 0;
        at = scan_digits(at + is_negative, &magnitude);
        constant->bits = (is_negative ? -magnitude : magnitude) & low_mask(type->bits);
    } else {
        at = scan_wide_integer(lexer, constant);
    }
    if (UNLIKELY(byte_is(*at, BYTE_NAME) || at == lexer->at + is_negative))
        fail_integer(parser, type);
    advance(lexer, at);
    return constant;
}

// Floats. A literal without a letter for its format is a double, whatever its type, and must
// convert to that type exactly.

// Reads a decimal literal as a double. strtod expects the locale's decimal point, so the number is
// first rewritten without one: 1.25 becomes 125e-2.
static const char *scan_decimal_double(const Parser *parser, const char *at, uint64_t *bits) {
    const char *start = at;
    uint64_t ignored = 0;
    const char *digits = at + (*at == '-' || *at == '+');
    const char *point = scan_digits(digits, &ignored);
    if (point == digits || *point != '.')
        lexer_fail(&parser->lexer, "a floating-point literal needs a decimal point, as in 1.0");
    at = scan_digits(point + 1, &ignored);
    int64_t exponent = point + 1 - at;
    Buffer plain = {.arena = parser->lexer.arena};
    buffer_bytes(&plain, start, (size_t)(point - start));
    buffer_bytes(&plain, point + 1, (size_t)(at - point - 1));
    digits = at + 1 + (at[1] == '-' || at[1] == '+');
    if ((*at == 'e' || *at == 'E') && is_digit(*digits)) {
        uint64_t magnitude = 0;
        for (at = digits; is_digit(*at); at++)
            magnitude = MIN(magnitude * 10 + (uint64_t)(*at - '0'), UINT64_C(1) << 40);
        exponent += digits[-1] == '-' ? -(int64_t)magnitude : (int64_t)magnitude;
    }
    buffer_char(&plain, 'e');
    buffer_signed(&plain, exponent);
    double value = strtod(buffer_terminated(&plain), NULL);
    memcpy(bits, &value, sizeof value);
    return at;
}

static _Noreturn void fail_inexact(const Parser *parser, const Type *type, uint64_t bits) {
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    if (type->kind != TYPE_FLOAT)
        lexer_fail(&parser->lexer, "no %s has exactly this value; write its bits after 0x%c",
                   parser_spell(parser, type), float_encoding(type).letter);
    value = (float)value;
    memcpy(&bits, &value, sizeof value);
    lexer_fail(&parser->lexer,
               "no float has exactly this value; the nearest one is written 0x%016" PRIX64, bits);
}

static void require_zeros(const Parser *parser, const char *at, const char *end) {
    for (; at < end; at++)
        if (*at != '0')
            lexer_fail(&parser->lexer, "a literal with more bits than its type is not supported");
}

// The digits of a format of at most 64 bits are one number.
static uint64_t narrow_float_bits(const Parser *parser, const char *digits, const char *end,
                                  unsigned bits) {
    const char *significant = end - MIN(end - digits, bits / 4);
    require_zeros(parser, digits, significant);
    return hex_value(significant, end);
}

// Reads a literal that gives the bits of a format, such as 0xK... or 0xL.... A format of more than
// 64 bits is written as two numbers: the high bits first for x86_fp80, and the low word first for
// the 128-bit ones. If there are too few digits for that low word, they are the high word, as in
// LLVM.
static const char *scan_float_bits(const Parser *parser, const Type *type, uint64_t *words) {
    const char *digits = parser->lexer.at + strlen("0xH");
    const char *end = skip_hex_digits(digits);
    if (digits[-1] != float_encoding(type).letter || end == digits)
        lexer_fail(&parser->lexer, "this literal is not in the format of %s",
                   parser_spell(parser, type));
    if (type->bits <= 64) {
        words[0] = narrow_float_bits(parser, digits, end, type->bits);
        return end;
    }
    bool is_high_first = type->kind == TYPE_FP80;
    const char *middle = digits + (is_high_first       ? MIN(end - digits, 4)
                                   : end - digits < 16 ? 0
                                                       : 16);
    const char *last = middle + MIN(end - middle, 16);
    require_zeros(parser, last, end);
    words[is_high_first] = hex_value(digits, middle);
    words[!is_high_first] = hex_value(middle, last);
    return end;
}

static NEVER_INLINE const Constant *parse_float(Parser *parser, const Type *type) {
    Lexer *lexer = &parser->lexer;
    Folder folder = parser_folder(parser, lexer_location(lexer));
    uint64_t *words = arena_zeroed(lexer->arena, uint64_t, 2);
    const char *at = lexer->at;
    bool is_hex = at[0] == '0' && at[1] == 'x';
    if (is_hex && hex_digit(at[2]) == 16) {
        at = scan_float_bits(parser, type, words);
    } else {
        uint64_t bits = 0;
        if (is_hex) {
            const char *digits = at + strlen("0x");
            at = skip_hex_digits(digits);
            bits = narrow_float_bits(parser, digits, at, 64);
        } else {
            at = scan_decimal_double(parser, at, &bits);
        }
        if (!convert_double(bits, float_encoding(type), words))
            fail_inexact(parser, type, bits);
    }
    advance(lexer, at);
    return constant_from_words(&folder, type, words);
}

const Constant *parse_number(Parser *parser, const Type *type) {
    if (LIKELY(type->kind == TYPE_INTEGER))
        return parse_integer(parser, type);
    if (type_is_floating(type))
        return parse_float(parser, type);
    lexer_fail(&parser->lexer, "a number cannot have the type %s; %s", parser_spell(parser, type),
               type->kind == TYPE_POINTER ? "write 'null', or convert it with 'inttoptr'"
                                          : "write its elements, or 'zeroinitializer'");
}
