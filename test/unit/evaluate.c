// The evaluator of integer operations, beside C's own arithmetic and the methods for wide integers.
#include "ir/constants/evaluate.h"
#include "fixture.h"
#include "ir/constants/wide_integer.h"

TestSuite(evaluate, .fini = free_arena);

// Whether the two evaluators agree on the value, and on whether there is one.
static bool agrees_with_wide(IrOpcode opcode, unsigned width, uint64_t a, uint64_t b) {
    Evaluated narrow = evaluate_binary(opcode, width, a, b);
    const uint64_t *wide = wide_calculate(opcode, width, &a, &b, &arena);
    return wide ? !narrow.is_undefined && narrow.bits == *wide : narrow.is_undefined;
}

Test(evaluate, agrees_with_the_schoolbook_methods) {
    static const unsigned widths[] = {1, 7, 8, 32, 33, 63, 64};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        unsigned width = widths[i];
        uint64_t all = low_mask(width), greatest = all >> 1;
        const uint64_t numbers[] = {0,       1,  5 & all, width - 1, width, greatest, greatest + 1,
                                    all - 1, all};
        for (size_t pair = 0; pair < COUNT_OF(numbers) * COUNT_OF(numbers); pair++) {
            uint64_t a = numbers[pair / COUNT_OF(numbers)], b = numbers[pair % COUNT_OF(numbers)];
            for (IrOpcode opcode = IR_ADD; opcode <= IR_XOR; opcode++)
                cr_assert(agrees_with_wide(opcode, width, a, b), "%s i%u %#llx, %#llx",
                          ir_opcode_name(opcode), width, (unsigned long long)a,
                          (unsigned long long)b);
        }
    }
}

Test(evaluate, compares_bytes_as_c_does) {
    unsigned wrong = 0;
    for (unsigned pair = 0; pair <= UINT16_MAX; pair++) {
        uint8_t a = (uint8_t)pair, b = (uint8_t)(pair >> 8);
        int8_t x = (int8_t)a, y = (int8_t)b;
        const bool expected[] = {
            [INT_EQ] = a == b,   [INT_NE] = a != b,  [INT_ULT] = (a < b), [INT_UGE] = a >= b,
            [INT_UGT] = (a > b), [INT_ULE] = a <= b, [INT_SLT] = (x < y), [INT_SGE] = x >= y,
            [INT_SGT] = (x > y), [INT_SLE] = x <= y};
        for (IntPredicate predicate = INT_EQ; predicate <= INT_SLE; predicate++)
            wrong += evaluate_compare(predicate, 8, a, b) != expected[predicate];
    }
    cr_assert_eq(wrong, 0);
}

Test(evaluate, keeps_casts_and_counts_within_the_width) {
    cr_assert_eq(evaluate_cast(IR_SEXT, 8, 12, 0x80), 0xf80);
    cr_assert_eq(evaluate_cast(IR_ZEXT, 8, 12, 0x80), 0x80);
    cr_assert_eq(evaluate_cast(IR_TRUNC, 64, 4, UINT64_MAX), 0xf);
    cr_assert_eq(evaluate_bits(BITS_COUNT_ONES, 12, 0xf01), 5);
    cr_assert_eq(evaluate_bits(BITS_LEADING_ZEROS, 12, 0x10), 7);
    cr_assert_eq(evaluate_bits(BITS_LEADING_ZEROS, 12, 0), 12);
    cr_assert_eq(evaluate_bits(BITS_TRAILING_ZEROS, 12, 0), 12);
    cr_assert_eq(evaluate_bits(BITS_SWAP_BYTES, 48, 0x010203040506), 0x060504030201);
}
