// Runs the calls that check-headers writes, and prints a hash of what each returned and stored.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { ROUNDS = 24, ARGUMENTS = 32, ARGUMENT_BYTES = 64, MEMORY_BYTES = 2048 };
enum { ROW_BITS, ROW_FLOATS, ROW_DOUBLES, ROW_HALVES, ROW_OFFSETS, ROWS };

typedef struct Input {
    _Alignas(64) unsigned char rows[ROWS][ARGUMENTS][ARGUMENT_BYTES];
    _Alignas(64) unsigned char memory[MEMORY_BYTES];
} Input;

typedef struct Test {
    const char *name;
    void (*run)(void *rows, void *memory);
    int is_repeatable;
} Test;

extern const Test tests[];

static uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (*state ^ *state >> 29) * 0xbf58476d1ce4e5b9U;
}

// Some rounds have small numbers, which are often equal, or the extremes at which sums saturate.
static uint64_t random_bits(uint64_t *state, int round) {
    uint64_t bits = next_random(state), signs = bits & 0x8080808080808080U;
    switch (round % 6) {
    case 0: return bits & 0x0303030303030303U;
    case 1: return bits >> 60;
    case 2: return signs | (~signs >> 7 & 0x0101010101010101U) * 0x7f;
    case 3: return bits >> 63 ? bits | 0xfff8fff8fff8fff8U : bits & 0x0007000700070007U;
    default: return bits;
    }
}

static double random_number(uint64_t *state, int round) {
    int64_t bits = (int64_t)next_random(state);
    return round % 2 ? (double)(bits >> 61) / 2 : (double)(bits >> 12) / 0x1p43;
}

static void fill(Input *input, uint64_t *state, int round) {
    for (int argument = 0; argument < ARGUMENTS; argument++) {
        for (int at = 0; at < ARGUMENT_BYTES; at += 8) {
            uint64_t bits = random_bits(state, round), offset = next_random(state) >> 63 << 4;
            float floats[2] = {(float)random_number(state, round),
                               (float)random_number(state, round)};
            double number = random_number(state, round);
            uint64_t halves = (next_random(state) & 0x9fff9fff9fff9fffU) + 0x3000300030003000U;
            memcpy(&input->rows[ROW_BITS][argument][at], &bits, 8);
            memcpy(&input->rows[ROW_FLOATS][argument][at], floats, 8);
            memcpy(&input->rows[ROW_DOUBLES][argument][at], &number, 8);
            memcpy(&input->rows[ROW_HALVES][argument][at], &halves, 8);
            memcpy(&input->rows[ROW_OFFSETS][argument][at], &offset, 8);
        }
    }
    for (int at = 0; at < MEMORY_BYTES; at++)
        input->memory[at] = next_random(state) >> 58;
}

int main(void) {
    static Input inputs[ROUNDS], input;
    uint64_t state = 1;
    for (int round = 0; round < ROUNDS; round++)
        fill(&inputs[round], &state, round);
    for (const Test *test = tests; test->name; test++) {
        uint64_t hash = 0;
        for (int round = 0; test->is_repeatable && round < ROUNDS; round++) {
            memcpy(input.memory, inputs[round].memory, MEMORY_BYTES);
            test->run(inputs[round].rows, input.memory);
            for (int at = 0; at < MEMORY_BYTES; at += 8) {
                uint64_t word;
                memcpy(&word, &input.memory[at], 8);
                hash ^= word;
                hash = next_random(&hash);
            }
        }
        printf("test%d %s %llx\n", (int)(test - tests), test->name, (unsigned long long)hash);
    }
    return 0;
}
