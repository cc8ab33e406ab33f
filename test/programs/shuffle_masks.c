// Shuffles of every lane width, by regular and by scrambled masks, against a plain loop.
#include <stdint.h>
#include <stdio.h>

typedef uint8_t Lanes16 __attribute__((vector_size(16)));
typedef uint16_t Lanes8 __attribute__((vector_size(16)));
typedef uint32_t Lanes4 __attribute__((vector_size(16)));
typedef uint64_t Lanes2 __attribute__((vector_size(16)));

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

#define MASK2(f, n, k, i) f(n, k, i), f(n, k, (i) + 1)
#define MASK4(f, n, k, i) MASK2(f, n, k, i), MASK2(f, n, k, (i) + 2)
#define MASK8(f, n, k, i) MASK4(f, n, k, i), MASK4(f, n, k, (i) + 4)
#define MASK16(f, n, k, i) MASK8(f, n, k, i), MASK8(f, n, k, (i) + 8)

static volatile union {
    Lanes16 lanes16;
    Lanes8 lanes8;
    Lanes4 lanes4;
    Lanes2 lanes2;
    uint8_t bytes[16];
} sources[2], result;
static int failures;

__attribute__((noinline)) static void check(const char *name, const int *mask, int lanes) {
    int lane_bytes = 16 / lanes;
    for (int byte = 0; byte < 16; byte++) {
        int from = mask[byte / lane_bytes];
        if (from >= 0 &&
            result.bytes[byte] !=
                sources[from / lanes].bytes[from % lanes * lane_bytes + byte % lane_bytes]) {
            printf("%s is wrong in byte %d\n", name, byte);
            failures++;
        }
    }
}

#define TRY(f, n, k)                                                                            \
    result.lanes##n =                                                                           \
        __builtin_shufflevector(sources[0].lanes##n, sources[1].lanes##n, MASK##n(f, n, k, 0)); \
    check(#f " " #k " of " #n " lanes", (const int[]){MASK##n(f, n, k, 0)}, n);
#define WIDTHS(f, k) TRY(f, 2, k) TRY(f, 4, k) TRY(f, 8, k) TRY(f, 16, k)
#define FAMILY(f) \
    WIDTHS(f, 0)  \
    WIDTHS(f, 1) WIDTHS(f, 2) WIDTHS(f, 3) WIDTHS(f, 4) WIDTHS(f, 5) WIDTHS(f, 6) WIDTHS(f, 7)

int main(void) {
    for (int byte = 0; byte < 32; byte++)
        sources[byte / 16].bytes[byte % 16] = (uint8_t)(byte * 73 + 5);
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
    return failures != 0;
}
