// The schoolbook methods, a word or a bit at a time. Only constant expressions need them.
#include "ir/constants/wide_integer.h"

typedef struct Calculator {
    uint32_t width, count; // in bits and in words
    Arena *arena;
} Calculator;

static Calculator calculator_for(uint32_t width, Arena *arena) {
    return (Calculator){width, (uint32_t)divide_rounding_up(width, 64), arena};
}

static uint64_t *new_number(const Calculator *calculator) {
    return arena_zeroed(calculator->arena, uint64_t, calculator->count);
}

static bool bit_at(const uint64_t *words, uint32_t place) {
    return words_extract(words, place, 1);
}

void words_copy(uint64_t *to, uint64_t to_start, const uint64_t *from, uint64_t from_start,
                uint64_t width) {
    for (uint64_t done = 0; done < width; done += 64) {
        unsigned step = (unsigned)MIN(width - done, 64);
        words_deposit(to, to_start + done, step, words_extract(from, from_start + done, step));
    }
}

// Bits `start` to `end` of `words`, extended to the calculator's width.
static uint64_t *extended_field(const Calculator *calculator, const uint64_t *words, uint32_t start,
                                uint32_t end, bool is_signed) {
    uint64_t *result = new_number(calculator);
    words_copy(result, 0, words, start, end - start);
    if (is_signed && bit_at(words, end - 1))
        for (uint32_t place = end - start; place < calculator->width; place += 64)
            words_deposit(result, place, MIN(calculator->width - place, 64), UINT64_MAX);
    return result;
}

uint64_t *wide_resize(const uint64_t *words, uint32_t from, uint32_t to, bool is_signed,
                      Arena *arena) {
    Calculator calculator = calculator_for(to, arena);
    return extended_field(&calculator, words, 0, MIN(from, to), is_signed);
}

// Adds `b` to `sum`, or subtracts it. The two may be the same.
static void accumulate(const Calculator *calculator, uint64_t *sum, const uint64_t *b,
                       bool subtracts) {
    bool carry = subtracts;
    for (uint32_t i = 0; i < calculator->count; i++) {
        bool first = __builtin_add_overflow(sum[i], subtracts ? ~b[i] : b[i], &sum[i]);
        carry = __builtin_add_overflow(sum[i], carry, &sum[i]) || first;
    }
    sum[calculator->count - 1] &= low_mask(calculator->width - 64 * (calculator->count - 1));
}

static uint64_t *negated_if(const Calculator *calculator, const uint64_t *words, bool negates) {
    uint64_t *result = new_number(calculator);
    accumulate(calculator, result, words, negates);
    return result;
}

static bool is_below(const Calculator *calculator, const uint64_t *a, const uint64_t *b) {
    uint32_t i = calculator->count - 1;
    while (i && a[i] == b[i])
        i--;
    return a[i] < b[i];
}

static uint64_t *product(const Calculator *calculator, const uint64_t *a, const uint64_t *b) {
    uint64_t *result = new_number(calculator);
    for (uint32_t place = calculator->width; place-- > 0;) {
        accumulate(calculator, result, result, false);
        if (bit_at(b, place))
            accumulate(calculator, result, a, false);
    }
    return result;
}

// Long division, on the magnitudes. NULL if the divisor is zero. The remainder never exceeds the
// bits of `a` that have been brought down, so it cannot overflow.
static uint64_t *divided(const Calculator *calculator, IrOpcode opcode, const uint64_t *a,
                         const uint64_t *b) {
    bool is_signed = opcode == IR_SDIV || opcode == IR_SREM;
    bool a_is_negative = is_signed && bit_at(a, calculator->width - 1);
    bool b_is_negative = is_signed && bit_at(b, calculator->width - 1);
    uint64_t *quotient = new_number(calculator), *remainder = new_number(calculator);
    if (!is_below(calculator, quotient, b))
        return NULL;
    a = negated_if(calculator, a, a_is_negative);
    b = negated_if(calculator, b, b_is_negative);
    for (uint32_t place = calculator->width; place-- > 0;) {
        accumulate(calculator, remainder, remainder, false);
        remainder[0] |= bit_at(a, place);
        if (!is_below(calculator, remainder, b)) {
            accumulate(calculator, remainder, b, true);
            words_deposit(quotient, place, 1, 1);
        }
    }
    return opcode == IR_UDIV || opcode == IR_SDIV
               ? negated_if(calculator, quotient, a_is_negative != b_is_negative)
               : negated_if(calculator, remainder, a_is_negative);
}

// Each result is a new array, so the operands are never changed.
const uint64_t *wide_calculate(IrOpcode opcode, uint32_t width, const uint64_t *a,
                               const uint64_t *b, Arena *arena) {
    Calculator calculator = calculator_for(width, arena);
    uint64_t *result = new_number(&calculator);
    switch (opcode) {
    case IR_ADD:
    case IR_SUB:
        accumulate(&calculator, result, a, false);
        accumulate(&calculator, result, b, opcode == IR_SUB);
        return result;
    case IR_MUL: return product(&calculator, a, b);
    case IR_UDIV ... IR_SREM: return divided(&calculator, opcode, a, b);
    case IR_SHL ... IR_ASHR:
        result[0] = width;
        if (!is_below(&calculator, b, result))
            return NULL;
        if (opcode != IR_SHL)
            return extended_field(&calculator, a, (uint32_t)b[0], width, opcode == IR_ASHR);
        result[0] = 0;
        words_copy(result, b[0], a, 0, width - b[0]);
        return result;
    default:
        for (uint32_t i = 0; i < calculator.count; i++)
            result[i] = opcode == IR_AND  ? a[i] & b[i]
                        : opcode == IR_OR ? a[i] | b[i]
                                          : a[i] ^ b[i];
        return result;
    }
}
