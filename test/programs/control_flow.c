// Switches, computed jumps, setjmp, and frames that are large, aligned or of varying size.
#include <setjmp.h>
#include <stdint.h>
#include <string.h>

#include "Inputs/expect.h"

static volatile int one = 1;

OPAQUE static int classify(long long key) {
    switch (key) {
    case -2: return one * 3;
    case -1: return one + 4;
    case 0: return one << 3;
    case 1: return one - 14;
    case 3: return one ^ 20;
    case 1000:
    case 1007:
    case 1031: return one * 34;
    case 1LL << 40: return one + 54;
    default: return 0;
    }
}

OPAQUE static int interpret(const char *program) {
    static void *const operations[] = {&&stop, &&increment, &&triple};
    int value = 0;
    goto *operations[(int)*program++];
increment:
    value++;
    goto *operations[(int)*program++];
triple:
    value *= 3;
    goto *operations[(int)*program++];
stop:
    return value;
}

OPAQUE static void fill(char *bytes, size_t size, int value) {
    memset(bytes, value, size);
}

OPAQUE static int use_frame(size_t size) {
    _Alignas(256) char aligned[70000];
    int sum = 0;
    fill(aligned, sizeof aligned, 2);
    for (int round = 1; round <= 3; round++) {
        char varying[size * round];
        fill(varying, sizeof varying, round);
        sum += varying[sizeof varying - 1];
    }
    char *volatile address = aligned;
    EXPECT((uintptr_t)address % 256 == 0);
    return sum + aligned[0] + aligned[sizeof aligned - 1];
}

OPAQUE static void leave(jmp_buf place, int value) {
    longjmp(place, value);
}

OPAQUE static int count_returns(int limit) {
    jmp_buf place;
    volatile int count = 0;
    setjmp(place);
    if (++count < limit)
        leave(place, count);
    return count * limit;
}

int main(void) {
    static const long long keys[] = {-3, -2, -1, 0, 1, 2, 3, 4, 1007, 1008, 1LL << 40, 1LL << 32};
    static const int classes[] = {0, 3, 5, 8, -13, 0, 21, 0, 34, 0, 55, 0};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        EXPECT(classify(keys[i] * one) == classes[i]);
    EXPECT(interpret(&"\1\1\2\1\2"[one]) == 12);
    EXPECT(use_frame(100 + one) == 10);
    EXPECT(count_returns(4 + one) == 25);
    return 0;
}
