// targets: arm
// flags: -mattr=+soft-float
// With no floating-point registers, ARM's run-time library does the arithmetic.
#include <stdint.h>

static volatile float single = -2.5F;
static volatile double twice = 1e10;
static volatile int32_t word = -7;

__attribute__((noinline)) static double mix(float a, double b, int32_t c, double d) {
    return (a * a - a / 2 + (float)c) * b / d + (double)(uint32_t)c;
}

int main(void) {
    int computes = mix(single, twice, word, 4) == 1.25e9 + 4294967289.0;
    int converts = (int32_t)single == -2 && (uint32_t)(twice / 4) == 2500000000U &&
                   (int64_t)-twice == INT64_C(-10000000000) && (float)twice == 1e10F;
    double not_a_number = (twice - 1e10) / (word + 7);
    int compares = single < 0 && twice >= 1e10 && !(not_a_number <= 0) && not_a_number != 0;
    return !(computes && converts && compares);
}
