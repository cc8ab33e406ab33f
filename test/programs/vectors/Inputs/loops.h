// Loops that the vectoriser turns into the idioms of narrow lanes, conversions, interleaved
// accesses and masked ones. Each is compared with the same loop, not vectorised.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { COUNT = 200, BYTES = 4 * 8 * COUNT };

typedef uint8_t u8;
typedef int8_t s8;
typedef uint16_t u16;
typedef int16_t s16;
typedef uint32_t u32;
typedef int32_t s32;
typedef uint64_t u64;
typedef int64_t s64;

#define X a[i]
#define Y b[i]
#define CLAMP(v, least, most) ((v) < (least) ? (least) : (v) > (most) ? (most) : (v))

// The name, the types of d, a and b, and the loop's body.
#define LOOPS(F)                                                                     \
    F(widen, s64, s8, u16, d[i] = (s64)X + Y)                                        \
    F(narrow, u8, u64, u32, d[i] = X + (Y >> 7))                                     \
    F(rounded_average, u8, u8, u8, d[i] = (X + Y + 1) >> 1)                          \
    F(rounded_average32, u32, u32, u32, d[i] = ((u64)X + Y + 1) >> 1)                \
    F(average, u16, u16, u16, d[i] = (X + Y) >> 1)                                   \
    F(high_product, s16, s16, s16, d[i] = (X * Y) >> 16)                             \
    F(unsigned_high_product, u16, u16, u16, d[i] = ((u32)X * Y) >> 16)               \
    F(high_product32, s32, s32, s32, d[i] = ((s64)X * Y) >> 32)                      \
    F(byte_product, u8, u8, u8, d[i] = X * Y)                                        \
    F(wide_products, s32, s8, s8, d[i] = X * Y - (X - 3))                            \
    F(word_product, s32, s16, s16, d[i] = X * Y)                                     \
    F(mixed_product, s32, s16, u8, d[i] = X * Y + Y * 300)                           \
    F(long_products, u64, u32, s32, d[i] = (u64)X * X + (u64)((s64)Y * Y))           \
    F(quotients, s32, s32, u16, d[i] = X / 7 + Y / 255 + X % 10)                     \
    F(byte_quotients, s8, s8, u8, d[i] = X / 3 + Y / 7)                              \
    F(clamp_to_byte, u8, s32, u8, d[i] = CLAMP(X >> 22, 0, 255))                     \
    F(clamp_to_signed_byte, s8, s16, u8, d[i] = CLAMP(X >> 7, -128, 127))            \
    F(clamp_to_word, s16, s32, u8, d[i] = CLAMP(X >> 15, -32768, 32767))             \
    F(clamp_to_unsigned_word, u16, s32, u8, d[i] = CLAMP(X >> 14, 0, 65535))         \
    F(limit_unsigned, u8, u32, u8, d[i] = X >> (Y & 31) > 255 ? 255 : X >> (Y & 31)) \
    F(saturating_sum, u8, u8, u8, d[i] = X + Y > 255 ? 255 : X + Y)                  \
    F(saturating_difference, u16, u16, u8, d[i] = X >= k ? X - k : 0)                \
    F(distance, u8, u8, u8, d[i] = X > Y ? X - Y : Y - X)                            \
    F(wide_distance, s32, u8, u8, d[i] = __builtin_abs(X - Y))                       \
    F(shifts, u32, u32, s32, d[i] = X << (Y & 31) ^ (u32)(Y >> (k & 7)))             \
    F(byte_shift, s8, s8, u8, d[i] = X >> 3)                                         \
    F(lesser, float, float, float, d[i] = X < Y ? X : Y)                             \
    F(greater, double, double, double, d[i] = X < Y ? Y : X)                         \
    F(to_unsigned, u32, float, u8, d[i] = (u32)(X * X * 4000))                       \
    F(to_narrow, s16, double, float, d[i] = (s16)X + (s16)Y)                         \
    F(to_double, double, s16, u32, d[i] = (double)X + Y)                             \
    F(to_float, float, double, u8, d[i] = (float)X + Y)                              \
    F(reversed, u8, u8, u8, d[i] = a[COUNT - 1 - i])                                 \
    F(from_pairs, s16, s16, u8, d[i] = a[2 * i] - a[2 * i + 1])                      \
    F(from_triples, u8, u8, u8, d[i] = (a[3 * i] * 77 + a[3 * i + 2] * 29) >> 8)     \
    F(from_quadruples, u32, u32, u8, d[i] = a[4 * i] ^ a[4 * i + 1] - a[4 * i + 3])  \
    F(to_pairs, u64, u64, u64, d[2 * i] = X; d[2 * i + 1] = Y)                       \
    F(to_triples, u8, u8, u8, d[3 * i] = X; d[3 * i + 1] = Y; d[3 * i + 2] = X + Y)  \
    F(masked, s32, s32, s32, if (X > 0) d[i] = Y)                                    \
    F(masked_long, s64, s8, s64, d[i] = X < 0 ? Y : 7)

#define DEFINE_ONE(name, D, A, B, pragma, body)                                                \
    __attribute__((noinline)) static void name(void *restrict out, const void *restrict first, \
                                               const void *restrict second, u32 k) {           \
        D *d = out;                                                                            \
        const A *a = first;                                                                    \
        const B *b = second;                                                                   \
        (void)b, (void)k;                                                                      \
        _Pragma(pragma) for (int i = 0; i < COUNT; i++) {                                      \
            body;                                                                              \
        }                                                                                      \
    }
#define DEFINE(name, D, A, B, body)                                                 \
    DEFINE_ONE(name, D, A, B, "clang loop vectorize(enable) unroll(disable)", body) \
    DEFINE_ONE(name##_by_lane, D, A, B, "clang loop vectorize(disable) unroll(disable)", body)
LOOPS(DEFINE)

static u64 integers[2][BYTES / 8], results[2][BYTES / 8];
static float floats[2][BYTES / 4];
static double doubles[2][BYTES / 8];

#define INPUT(T, which) \
    _Generic((T)0, float : floats[which], double : doubles[which], default : integers[which])
#define CHECK(name, D, A, B, body)                           \
    memset(results, 0, sizeof results);                      \
    name(results[0], INPUT(A, 0), INPUT(B, 1), k);           \
    name##_by_lane(results[1], INPUT(A, 0), INPUT(B, 1), k); \
    if (memcmp(results[0], results[1], BYTES) != 0)          \
        failures += printf("%s is wrong for %u\n", #name, k);

int main(void) {
    static volatile u32 scalars[] = {3, 30000, 70000};
    u64 state = 1;
    for (int i = 0; i < 2 * BYTES / 8; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        integers[i % 2][i / 2] = state ^ state >> 32;
        doubles[i % 2][i / 2] = (s32)(state >> 32) / 2097152.0 * 0.99;
        floats[i % 2][i / 2] = (float)doubles[i % 2][i / 2];
    }
    int failures = 0;
    for (int round = 0; round < 3; round++) {
        u32 k = scalars[round];
        LOOPS(CHECK)
    }
    return failures != 0;
}
