// targets: ppc64le
// flags: -mattr=-vsx
// Without VSX, bits go between the register files through memory, and must arrive unchanged.
#include <stdint.h>
#include <string.h>

static volatile int32_t word = -7;
static volatile uint32_t unsigned_word = 0xf0000000;
static volatile int64_t doubleword = -(INT64_C(1) << 40);
static volatile uint64_t unsigned_doubleword = UINT64_C(3) << 62;
static volatile float single = -2.5F;
static volatile double large = 4026531840.0;

static int bits_survive(void) {
    float x = single + 1;
    double y = large + 1;
    uint32_t x_bits;
    uint64_t y_bits;
    memcpy(&x_bits, &x, sizeof x);
    memcpy(&y_bits, &y, sizeof y);
    x_bits += 1 << 23;
    y_bits += UINT64_C(1) << 52;
    memcpy(&x, &x_bits, sizeof x);
    memcpy(&y, &y_bits, sizeof y);
    return x * 3 == -9 && y / 2 == large + 1;
}

int main(void) {
    int to_floats = (double)(word + 1) == -6 && (float)(unsigned_word + 256) == 4026532096.0F &&
                    (float)(doubleword * 2) == -0x1p41F &&
                    (double)(unsigned_doubleword + 2048) == 0x3p62 + 2048;
    int to_integers = (int32_t)single + word == -9 && (uint32_t)large == unsigned_word &&
                      (int64_t)-large == -INT64_C(0xf0000000) &&
                      (uint64_t)(large * 0x1p32) == UINT64_C(15) << 60;
    return !(to_floats && to_integers && bits_survive());
}
