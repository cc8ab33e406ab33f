// Shuffles of every lane width, by regular and by scrambled masks, against a plain loop.
#include <stdint.h>
#include <stdio.h>

#ifndef BYTES
#define BYTES 16
#endif

typedef uint8_t Lanes8 __attribute__((vector_size(BYTES)));
typedef uint16_t Lanes16 __attribute__((vector_size(BYTES)));
typedef uint32_t Lanes32 __attribute__((vector_size(BYTES)));
typedef uint64_t Lanes64 __attribute__((vector_size(BYTES)));

// Where lane i of n comes from, under mask k of a family. -1 leaves it undefined.
#define HASH(k, i) ((((k)*16U + (i) + 1) * ((k) + (i)*37U + 11) * 2654435761U >> 20) & 0xfff)
#define ONE_SOURCE(n, k, i) (int)(HASH(k, i) % (n))
#define TWO_SOURCES(n, k, i) (int)(HASH(k, i) % (2 * (n)))
#define SPARSE(n, k, i) (HASH((k) + 99, i) % 3 ? -1 : TWO_SOURCES(n, k, i))
#define BLEND(n, k, i) ((i) + (int)(HASH(k, i) % 2) * (n))
#define ALTERNATING(n, k, i) (ONE_SOURCE(n, k, i) + ((i) + (k)) % 2 * (n))
#define PAIRED(n, k, i) ONE_SOURCE(n, k, (i) / 2)
#define ROTATION(n, k, i) (((i) + (k)*3) % (2 * (n)))
#define SHIFT(n, k, i) ((i) + (k)-4 < 0 || (i) + (k)-4 >= (n) ? -1 : (i) + (k)-4)
#define STRIDE(n, k, i) (((i) * ((k) / 2 + 1) + (k) % 2) % (2 * (n)))
#define INTERLEAVE(n, k, i) ((i) / 2 + (k) % 2 * (n) / 2 + ((i) + (k) / 2) % 2 * (n))
#define INSERTION(n, k, i) ((i) == (k) % (n) ? (n) + (k) / 4 % (n) : (i))
#define SPLAT(n, k, i) ((k)*5 % (n))
#define IN_HALF(n, k, i, j)                                                   \
    ((int)(HASH(k, j) % ((n) / 2) + HASH((k) + 7, j) % 2 * ((k) % 2) * (n)) + \
     (i) / ((n) / 2) * ((n) / 2))
#define WITHIN_HALVES(n, k, i) IN_HALF(n, k, i, i)
#define SAME_IN_HALVES(n, k, i) IN_HALF(n, k, i, (i) % ((n) / 2))
#define WHOLE_HALVES(n, k, i) ((int)(HASH(k, (i) / ((n) / 2)) % 4) * ((n) / 2) + (i) % ((n) / 2))
#define QUARTER(n) ((n) > 4 ? (n) / 4 : 1)
#define SAME_IN_QUARTERS(n, k, i)                                                    \
    ((int)(HASH(k, (i) % QUARTER(n)) % QUARTER(n)) + (i) / QUARTER(n) * QUARTER(n) + \
     (k) % 2 * (2 * (i) / QUARTER(n) + (k) / 2) % 2 * (n))
#define UNPACK_QUARTERS(n, k, i)                                                       \
    ((i) / QUARTER(n) * QUARTER(n) + (i) % QUARTER(n) / 2 + (k) % 2 * QUARTER(n) / 2 + \
     ((i) + (k) / 2) % 2 * (n))
#define ROTATE_QUARTERS(n, k, i)                                \
    ((i) / QUARTER(n) * QUARTER(n) + ((i) + (k)) % QUARTER(n) + \
     ((i) % QUARTER(n) + (k)) / QUARTER(n) % 2 * (n))
#define WHOLE_QUARTERS(n, k, i) \
    ((int)(HASH(k, (i) / QUARTER(n)) % ((k) % 2 ? 4 : 8)) * QUARTER(n) + (i) % QUARTER(n))

#define MASK2(f, n, k, i) f(n, k, i), f(n, k, (i) + 1)
#define MASK4(f, n, k, i) MASK2(f, n, k, i), MASK2(f, n, k, (i) + 2)
#define MASK8(f, n, k, i) MASK4(f, n, k, i), MASK4(f, n, k, (i) + 4)
#define MASK16(f, n, k, i) MASK8(f, n, k, i), MASK8(f, n, k, (i) + 8)
#define MASK32(f, n, k, i) MASK16(f, n, k, i), MASK16(f, n, k, (i) + 16)
#define MASK64(f, n, k, i) MASK32(f, n, k, i), MASK32(f, n, k, (i) + 32)

static volatile union {
    Lanes8 lanes8;
    Lanes16 lanes16;
    Lanes32 lanes32;
    Lanes64 lanes64;
    uint8_t bytes[BYTES];
} sources[2], result;
static int failures;

__attribute__((noinline)) static void check(const char *name, const int *mask, int lanes) {
    int lane_bytes = BYTES / lanes;
    for (int byte = 0; byte < BYTES; byte++) {
        int from = mask[byte / lane_bytes];
        if (from >= 0 &&
            result.bytes[byte] !=
                sources[from / lanes].bytes[from % lanes * lane_bytes + byte % lane_bytes]) {
            printf("%s is wrong in byte %d\n", name, byte);
            failures++;
        }
    }
}

#define TRY(f, w, n, k)                                                                         \
    result.lanes##w =                                                                           \
        __builtin_shufflevector(sources[0].lanes##w, sources[1].lanes##w, MASK##n(f, n, k, 0)); \
    check(#f " " #k " of " #n " lanes", (const int[]){MASK##n(f, n, k, 0)}, n);
#if BYTES == 16
#define WIDTHS(f, k) TRY(f, 64, 2, k) TRY(f, 32, 4, k) TRY(f, 16, 8, k) TRY(f, 8, 16, k)
#elif BYTES == 32
#define WIDTHS(f, k) TRY(f, 64, 4, k) TRY(f, 32, 8, k) TRY(f, 16, 16, k) TRY(f, 8, 32, k)
#else
#define WIDTHS(f, k) TRY(f, 64, 8, k) TRY(f, 32, 16, k) TRY(f, 16, 32, k) TRY(f, 8, 64, k)
#endif
#define FAMILY(f) \
    WIDTHS(f, 0)  \
    WIDTHS(f, 1) WIDTHS(f, 2) WIDTHS(f, 3) WIDTHS(f, 4) WIDTHS(f, 5) WIDTHS(f, 6) WIDTHS(f, 7)

int main(void) {
    for (int byte = 0; byte < 2 * BYTES; byte++)
        sources[byte / BYTES].bytes[byte % BYTES] = (uint8_t)(byte * 73 + 5);
    FAMILY(ONE_SOURCE);
    FAMILY(TWO_SOURCES);
    FAMILY(SPARSE);
    FAMILY(BLEND);
    FAMILY(ALTERNATING);
    FAMILY(PAIRED);
    FAMILY(ROTATION);
    FAMILY(SHIFT);
    FAMILY(STRIDE);
    FAMILY(INTERLEAVE);
    FAMILY(INSERTION);
    FAMILY(SPLAT);
    FAMILY(WITHIN_HALVES);
    FAMILY(SAME_IN_HALVES);
    FAMILY(WHOLE_HALVES);
#if BYTES == 64
    FAMILY(SAME_IN_QUARTERS);
    FAMILY(UNPACK_QUARTERS);
    FAMILY(ROTATE_QUARTERS);
    FAMILY(WHOLE_QUARTERS);
#endif
    return failures != 0;
}
