// An operation must give the same result whether its operands are constants, in memory or narrow,
// which targets fold into one instruction, or plain 64-bit values in registers.
#include <stdint.h>
#include <stdio.h>

static const int64_t samples[] = {0,          1,
                                  2,          99,
                                  127,        128,
                                  200,        255,
                                  256,        32767,
                                  32768,      65535,
                                  INT32_MAX,  INT64_C(1) << 31,
                                  UINT32_MAX, INT64_C(1) << 40,
                                  INT64_MAX,  INT64_MIN,
                                  -1,         -2,
                                  -100,       -128,
                                  -129};
enum { SAMPLE_COUNT = sizeof samples / sizeof samples[0] };
static int failures;

__attribute__((noinline)) static int64_t hidden(int64_t value) {
    volatile int64_t copy = value;
    return copy;
}

__attribute__((noinline)) static void expect(const char *what, int64_t actual, int64_t expected) {
    if (actual != expected) {
        printf("%s: %lld, not %lld\n", what, (long long)actual, (long long)expected);
        failures++;
    }
}

// Its address has escaped, so it is loaded again after each call.
int64_t wide_cell;

#define CELL(T) (*(T __attribute__((may_alias)) *)&wide_cell)

#define COMPARE(T, op, b)                                                             \
    expect(#T " " #op " " #b, (T)hidden(a) op(T)(b), hidden((T)a) op hidden((T)(b))); \
    expect(#T " in memory " #op " " #b, CELL(T) op(T)(b) ? 7 : a,                     \
           hidden((T)a) op hidden((T)(b)) ? 7 : a);
#define TEST_BITS(T, b)                                                    \
    expect(#T " & " #b, !((T)hidden(a) & (T)(b)), !hidden((T)a & (T)(b))); \
    expect(#T " in memory & " #b, !(CELL(T) & (T)(b)), !hidden((T)a & (T)(b)));
#define UPDATE(T, op, b)                                                                  \
    CELL(T) = (T)((uint64_t)CELL(T) op(uint64_t)(b));                                     \
    hidden(0);                                                                            \
    expect(#T " " #op "= " #b, CELL(T), (T)((uint64_t)hidden(a) op(uint64_t) hidden(b))); \
    wide_cell = a;                                                                        \
    hidden(0);
#define WITH(T, b)    \
    COMPARE(T, ==, b) \
    COMPARE(T, <, b)  \
    COMPARE(T, >, b) TEST_BITS(T, b) UPDATE(T, +, b) UPDATE(T, -, b) UPDATE(T, &, b) UPDATE(T, ^, b)

#define DEFINE_CHECK(T)                                                                            \
    __attribute__((noinline)) static void check_##T(int64_t a, int64_t other) {                    \
        wide_cell = a;                                                                             \
        hidden(0);                                                                                 \
        WITH(T, other)                                                                             \
        WITH(T, 0) WITH(T, -1) WITH(T, 100) WITH(T, 128) WITH(T, 0x8000) WITH(T, INT64_C(1) << 40) \
    }

DEFINE_CHECK(int8_t)
DEFINE_CHECK(uint8_t)
DEFINE_CHECK(int16_t)
DEFINE_CHECK(uint16_t)
DEFINE_CHECK(int32_t)
DEFINE_CHECK(uint32_t)
DEFINE_CHECK(int64_t)

#define TIMES(k)                                                                         \
    expect("64 bits times " #k, (int64_t)(a * (k)), (int64_t)(a * (uint64_t)hidden(k))); \
    expect("32 bits times " #k, (uint32_t)((uint32_t)hidden((int64_t)a) * (k)),          \
           (uint32_t)(a * (uint64_t)hidden(k)));
#define TIMES4(k) TIMES(k) TIMES((k) + 1) TIMES((k) + 2) TIMES((k) + 3)
#define TIMES16(k) TIMES4(k) TIMES4((k) + 4) TIMES4((k) + 8) TIMES4((k) + 12)

__attribute__((noinline)) static void check_products(uint64_t a) {
    TIMES16(2) TIMES16(18) TIMES16(34) TIMES16(62) TIMES4(80) TIMES4(65534)
}

int main(void) {
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        check_products((uint64_t)samples[i]);
        for (int j = 0; j < SAMPLE_COUNT; j++) {
            check_int8_t(samples[i], samples[j]);
            check_uint8_t(samples[i], samples[j]);
            check_int16_t(samples[i], samples[j]);
            check_uint16_t(samples[i], samples[j]);
            check_int32_t(samples[i], samples[j]);
            check_uint32_t(samples[i], samples[j]);
            check_int64_t(samples[i], samples[j]);
        }
    }
    return failures != 0;
}
