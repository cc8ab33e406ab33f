// A DLL, for user.cpp.
#define SHARED __declspec(dllexport)
#include "shared.h"

int counter = 40;
extern "C" SHARED int undeclared;
int undeclared = 7;
static thread_local int calls = 100;

static Announcer announcer("library");

int count_calls() {
    return ++calls;
}

int Shape::sides() const {
    return 4;
}

double mix(int a, double b, Large c, float d, long long e, double f) {
    return a + 2 * b + 3 * c.words[2] + 4 * d + 5 * (double)e + 6 * f;
}

double sum(int count, ...) {
    __builtin_va_list list, copy;
    __builtin_va_start(list, count);
    __builtin_va_copy(copy, list);
    double total = 0;
    while (count--)
        total += __builtin_va_arg(copy, double) * __builtin_va_arg(copy, int);
    __builtin_va_end(copy);
    __builtin_va_end(list);
    return total;
}

Pair __vectorcall vectors(int a, Pair b, Floats c, Pair d, int e, double f, Floats g, float h) {
    return {b.first + c * d.second + g, b.second * (float)(a + e * f + h) - d.first};
}

__int128 quotient(__int128 a, __int128 b) {
    return a / b;
}
