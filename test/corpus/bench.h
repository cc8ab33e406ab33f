/* What every corpus program shares: a round count, seeded input and a checksum. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t bench_state = 0x2545f4914f6cdd1dull;
static uint64_t bench_sum = 1;

static inline uint32_t bench_random(void) {
    bench_state = bench_state * 6364136223846793005ull + 1442695040888963407ull;
    return (uint32_t)(bench_state >> 33);
}

static inline void bench_mix(uint64_t value) {
    bench_sum = (bench_sum ^ value) * 0x100000001b3ull;
    bench_sum ^= bench_sum >> 29;
}

static inline void bench_mix_bytes(const void *data, size_t size) {
    const unsigned char *at = (const unsigned char *)data;
    for (; size >= 8; at += 8, size -= 8) {
        uint64_t word;
        memcpy(&word, at, 8);
        bench_mix(word);
    }
    while (size--)
        bench_mix(*at++);
}

/* Fills `text` with words from a small vocabulary, so that it compresses like prose. */
static inline void bench_prose(char *text, size_t size) {
    static const char *const words[] = {"the ",    "register ", "of ",     "block ",
                                        "spills ", "a ",        "frame ",  "2048 ",
                                        "call.\n", "and ",      "vector ", "x86_64 "};
    for (size_t at = 0; at < size;)
        for (const char *c = words[bench_random() % 12]; *c && at < size; c++)
            text[at++] = *c;
}

/* Defines main: runs `round` as often as the first argument says, then prints the checksum. */
#define BENCH_MAIN(round)                                               \
    int main(int argc, char **argv) {                                   \
        for (int left = argc > 1 ? atoi(argv[1]) : 1; left > 0; left--) \
            round();                                                    \
        printf("%016llx\n", (unsigned long long)bench_sum);             \
        return 0;                                                       \
    }
