// Each shorter way of computing something gives the same result at the edges of its range.
#include <math.h>
#include <stdint.h>

#include "Inputs/expect.h"

static volatile uint32_t opaque_divisor;

// The reciprocals of these need 33 bits.
#define EXPECT_QUOTIENTS(x, divisor) \
    (opaque_divisor = (divisor), EXPECT((x) / (divisor) == (x) / opaque_divisor))

static OPAQUE void divide(uint32_t x) {
    EXPECT_QUOTIENTS(x, 7U);
    EXPECT_QUOTIENTS(x, 2003U);
    EXPECT_QUOTIENTS(x, 0x7fffffffU);
    EXPECT_QUOTIENTS(x, 0x7ffffff9U);
}

// A load that is extended by its sign is also used as a word, and as an unsigned number.
static OPAQUE int64_t both_ways(const int32_t *word, uint64_t *unsigned_sum) {
    int32_t value = *word;
    *unsigned_sum = (uint32_t)value + 1U;
    return value;
}

static OPAQUE uint64_t merged(const int32_t *word, int64_t *wide, int takes_word) {
    uint32_t value = 5;
    if (takes_word) {
        value = (uint32_t)*word;
        *(volatile int64_t *)wide = (int32_t)value;
    }
    return value;
}

static OPAQUE double less_product(double a, double b, double c) {
    return c - a * b;
}

static OPAQUE double product_less(double a, double b, double c) {
    return a * b - c;
}

static OPAQUE double whole_part(double x) {
    return (int32_t)x;
}

// The side that is kept for a tie must stay the same whichever is overwritten.
static OPAQUE int choose(const int *items, int count, int limit) {
    int best = items[0], place = 0;
#pragma clang loop unroll(disable) vectorize(disable)
    for (int i = 1; i < count; i++) {
        int item = items[i] < 100 ? items[i] : 100;
        place = item >= best ? i : place;
        best = item >= best ? item : best;
        place = item == limit ? -1 : place;
    }
    return best * 10 + place;
}

// Constants that lose their registers are read from memory, by instructions on one lane and on all.
static OPAQUE float crowded(const float *items, int count) {
    float sum = 0;
#pragma clang loop unroll(disable) vectorize(disable)
    for (int i = 0; i < count; i++) {
        float x = items[i];
#define STEP(k) x = fabsf(x + (k)) - ((k) + 0.5F)
#define STEPS(k) STEP(k), STEP((k) + 1), STEP((k) + 2), STEP((k) + 3)
        STEPS(1), STEPS(5), STEPS(9), STEPS(13), STEPS(17);
        sum += x;
    }
    return sum;
}

int main(void) {
    static const uint32_t edges[] = {
        0, 7, 2003, 0x7fffffff, 0xfffffff2, 0xfffffffc, 0xffffffff / 2003 * 2003};
    for (unsigned i = 0; i < sizeof edges / sizeof *edges; i++)
        for (uint32_t x = edges[i] - 2; x != edges[i] + 2; x++)
            divide(x);

    static int32_t words[] = {-2};
    static int64_t wide;
    static volatile int yes = 1, five = 5;
    int32_t *volatile word = words;
    uint64_t unsigned_sum;
    EXPECT(both_ways(word, &unsigned_sum) == -2 && unsigned_sum == 0xffffffff);
    EXPECT(merged(word, &wide, yes) == 0xfffffffe && wide == -2);

    static volatile double zero = 0, three = 3, fraction = -0.75, least = -2147483648.5;
    EXPECT(!signbit(less_product(zero, three, zero)) && signbit(less_product(zero, three, -zero)));
    EXPECT(!signbit(product_less(zero, three, zero)) && signbit(product_less(-zero, three, zero)));
    EXPECT(less_product(three, three, three) == -6 && product_less(three, three, three) == 6);
    EXPECT(whole_part(fraction) == 0 && !signbit(whole_part(fraction)));
    EXPECT(whole_part(least) == -2147483648.0);

    static const int items[] = {3, 100, 7, 250, 4};
    const int *volatile opaque_items = items;
    EXPECT(choose(opaque_items, five, five) == 1003 && choose(opaque_items, five, five - 1) == 999);

    static const float floats[] = {100, 200, 300, 400, 500};
    const float *volatile opaque_floats = floats;
    EXPECT(crowded(opaque_floats, five) == 1450);
    return 0;
}
