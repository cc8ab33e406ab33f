// Library functions that are compiled in line behave as the library's own.
#include <errno.h>
#include <math.h>
#include <string.h>

#include "check.h"

static unsigned char first[40], second[40];

static int sign(int number) {
    return (number > 0) - (number < 0);
}

// One byte is greater and the next is less, at each place within the size and just past it.
#define TEST_SIZE(size)                                             \
    for (int at = 0; at <= (size); at++) {                          \
        memset(first, 7, sizeof first);                             \
        memset(second, 7, sizeof second);                           \
        first[at] = second[at + 1] = 200;                           \
        __asm__ volatile("" ::"r"(first), "r"(second) : "memory");  \
        CHECK((memcmp(first, second, size) != 0) == (at < (size))); \
        __asm__ volatile("" ::: "memory");                          \
        volatile int order = memcmp(first, second, size);           \
        CHECK(sign(order) == (at < (size)));                        \
        order = memcmp(second, first, size);                        \
        CHECK(sign(order) == -(at < (size)));                       \
    }

int main(void) {
    TEST_SIZE(2)
    TEST_SIZE(3)
    TEST_SIZE(7)
    TEST_SIZE(8)
    TEST_SIZE(13)
    TEST_SIZE(16)
    TEST_SIZE(31)
    TEST_SIZE(33)

    volatile double square = 6.25;
    volatile int *error = &errno;
    *error = 0;
    CHECK(sqrt(square) == 2.5 && sqrtf((float)square) == 2.5 && *error == 0);
    CHECK(isnan(sqrt(-square)) && *error == EDOM);
    return 0;
}
