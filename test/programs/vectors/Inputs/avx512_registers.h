// More vectors and masks are live than there are registers, in loops, across calls and around
// inline assembly. Each result is compared with the same work done on scalars.
#include <immintrin.h>
#include <stdint.h>

#include "../../Inputs/expect.h"

enum { COUNT = 40, LANES = 16, ROUNDS = 5 };

#define TEN(f, n) f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7) f(n##8) f(n##9)
#define EACH(f) TEN(f, ) TEN(f, 1) TEN(f, 2) TEN(f, 3)

static uint32_t table[COUNT][LANES], wanted[COUNT][LANES];

static void fill(void) {
    for (int n = 0; n < COUNT; n++)
        for (int lane = 0; lane < LANES; lane++)
            table[n][lane] = wanted[n][lane] = (uint32_t)(n * LANES + lane + 1) * 2654435761U;
}

OPAQUE static void spoil_registers(void) {
    __asm__ volatile(
        ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,"
        "27,28,29,30,31\n vpternlogd $255, %zmm\\n, %zmm\\n, %zmm\\n\n .endr\n"
        ".irp n,0,1,2,3,4,5,6,7\n kxnorw %k\\n, %k\\n, %k\\n\n .endr");
}

// Each vector takes in the one before it, in the lanes where it is the greater.
#define LOAD(n)  \
    Vector v##n; \
    __builtin_memcpy(&v##n, table[n], sizeof v##n);
#define STEP(n)                                           \
    v##n += (last ^ (last >> 3)) & (Vector)(v##n > last); \
    last = v##n;
#define STORE(n) __builtin_memcpy(table[n], &v##n, sizeof v##n);
#define MIX(bytes)                                                   \
    OPAQUE static void mix##bytes(int rounds) {                      \
        typedef uint32_t Vector __attribute__((vector_size(bytes))); \
        EACH(LOAD)                                                   \
        for (Vector last = v39; rounds > 0; rounds--) {              \
            EACH(STEP)                                               \
            if (rounds == 2)                                         \
                spoil_registers();                                   \
        }                                                            \
        EACH(STORE)                                                  \
    }
MIX(16)
MIX(32)
MIX(64)

static void check_mix(void (*mix)(int), int lanes) {
    static volatile int rounds = ROUNDS;
    fill();
    mix(rounds);
    for (int lane = 0; lane < lanes; lane++) {
        for (int i = 0; i < ROUNDS * COUNT; i++) {
            volatile uint32_t last = wanted[(i + COUNT - 1) % COUNT][lane];
            wanted[i % COUNT][lane] += wanted[i % COUNT][lane] > last ? last ^ (last >> 3) : 0;
        }
    }
    EXPECT(__builtin_memcmp(table, wanted, sizeof table) == 0);
}

// The masks and the halves are all made before any is used.
#define TAKE(n)                                                                          \
    __m512i z##n = _mm512_add_epi32(_mm512_loadu_si512(table[n]), _mm512_set1_epi32(1)); \
    __mmask16 k##n = _mm512_cmplt_epu32_mask(z##n, _mm512_set1_epi32(INT32_MAX));        \
    __m256i h##n = _mm512_extracti64x4_epi64(z##n, (n) % 2);
#define GIVE(n)                                     \
    _mm512_mask_storeu_epi32(table[n], k##n, z##n); \
    sum = _mm256_add_epi32(sum, h##n);

OPAQUE static __m256i keep_masks(void (*between)(void)) {
    __m256i sum = _mm256_setzero_si256();
    EACH(TAKE)
    between();
    EACH(GIVE)
    return sum;
}

static void check_masks(void) {
    fill();
    __v8su sum = (__v8su)keep_masks(spoil_registers);
    for (int n = 0; n < COUNT; n++) {
        for (int lane = 0; lane < LANES; lane++) {
            volatile uint32_t next = wanted[n][lane] + 1;
            EXPECT(table[n][lane] == (next < INT32_MAX ? next : next - 1));
            sum[lane % 8] -= lane / 8 == n % 2 ? next : 0;
        }
    }
    EXPECT(_mm256_testz_si256((__m256i)sum, (__m256i)sum));
}

static void check_assembly(void) {
    static volatile __mmask16 some = 0x8421;
    __m512i ones = _mm512_set1_epi32(1), sum;
    __mmask16 found;
    __asm__("vpaddd %1, %1, %0 %{%2%}%{z%}" : "=v"(sum) : "x"(ones), "Yk"(some));
    __asm__("vptestmd %1, %1, %0" : "=k"(found) : "v"(sum) : "k1", "k2", "xmm16");
    EXPECT(found == some && _mm512_reduce_add_epi32(sum) == 8);

    register __m512i high __asm__("zmm29") = sum;
    register __m128i low __asm__("xmm30");
    __asm__("vextracti32x4 $3, %%zmm29, %%xmm30" : "=v"(low) : "v"(high));
    EXPECT(_mm_extract_epi32(low, 3) == 2 && _mm_extract_epi32(low, 2) == 0);
}

__attribute__((no_caller_saved_registers)) OPAQUE static void preserve_everything(void) {
    void (*volatile spoil)(void) = spoil_registers;
    spoil();
}

// The call steps over the red zone, and keeps the stack aligned.
static void check_preserving(void) {
    __m512i vector = _mm512_loadu_si512(table[0]), low, high;
    uint32_t mask = 0x1234;
    __asm__ volatile(
        "vmovaps %3, %%zmm3\n vmovaps %3, %%zmm20\n kmovw %2, %%k0\n"
        "mov %%rsp, %%rbx\n sub $128, %%rsp\n and $-16, %%rsp\n call *%4\n mov %%rbx, %%rsp\n"
        "vmovaps %%zmm3, %0\n vmovaps %%zmm20, %1\n kmovw %%k0, %2"
        : "=&v"(low), "=&v"(high), "+r"(mask)
        : "v"(vector), "r"(preserve_everything)
        : "rbx", "xmm3", "xmm20", "k0", "memory");
    EXPECT(mask == 0x1234 && !_mm512_cmpneq_epi32_mask(low, vector) &&
           !_mm512_cmpneq_epi32_mask(high, vector));
}

int main(void) {
    check_mix(mix16, 4);
    check_mix(mix32, 8);
    check_mix(mix64, 16);
    check_masks();
    check_assembly();
    check_preserving();
    return 0;
}
