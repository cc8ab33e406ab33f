// cflags: -fstack-protector-strong
// An overflow of a fixed or a variable buffer is caught before the function returns.
#include <setjmp.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

static jmp_buf caught;

// NOLINTNEXTLINE(bugprone-reserved-identifier): the name that compiled code calls
void __stack_chk_fail(void) {
    longjmp(caught, 1);
}

static void *(*volatile fill)(void *, int, size_t) = memset;

__attribute__((noinline)) static int fixed(size_t count) {
    char buffer[16];
    volatile int neighbour = 5;
    fill(buffer, 1, count);
    return neighbour;
}

__attribute__((noinline)) static int variable(size_t size, size_t count) {
    char *buffer = __builtin_alloca(size);
    fill(buffer, 1, count);
    return 3;
}

int main(void) {
    static volatile size_t size = 16;
    if (setjmp(caught))
        return 1;
    if (fixed(size) != 5 || variable(size, size) != 3)
        return 2;
    if (!setjmp(caught))
        return fixed(size + 8);
    if (!setjmp(caught))
        return variable(size, size + 128);
    _Exit(0); // this frame may be overwritten
}
