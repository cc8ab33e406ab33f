// An argument on the stack that is aligned to more than the stack is, from frames of several sizes.
#include <stdarg.h>

#include "../intrinsics/check.h"

typedef struct __attribute__((aligned(64))) Wide {
    long first, second;
} Wide;

__attribute__((noinline)) long second_of(int count, ...) {
    va_list arguments;
    va_start(arguments, count);
    Wide wide = va_arg(arguments, Wide);
    va_end(arguments);
    return wide.second + count;
}

__attribute__((noinline)) static void descend(int depth) {
    volatile char padding[depth * 16 + 1];
    padding[0] = 0;
    CHECK(second_of(depth, (Wide){3, 40}) == 40 + depth + padding[0]);
}

int main(void) {
    for (int depth = 0; depth < 4; depth++)
        descend(depth);
    return 0;
}
