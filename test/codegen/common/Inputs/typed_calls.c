// Calls through a pointer, and with an argument does so through one of the wrong type.
#include <signal.h>
#include <unistd.h>

int twice(int value);
long negated(long value);
int apply(int (*function)(int), int value);

#ifdef CALLEES
int twice(int value) {
    return 2 * value;
}

long negated(long value) {
    return -value;
}
#else
__attribute__((noinline)) int apply(int (*function)(int), int value) {
    return function(function(value));
}

static void on_trap(int number) {
    (void)number;
    _exit(42);
}

int main(int count, char **arguments) {
    (void)arguments;
    signal(SIGILL, on_trap);
    signal(SIGTRAP, on_trap);
    int (*volatile function)(int) = count > 1 ? (int (*)(int))(void *)negated : twice;
    return apply(function, 3) != 12;
}
#endif
