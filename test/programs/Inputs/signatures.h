// Functions with awkward signatures, and calls of them. iselc compiles one copy and gcc another;
// each copy calls the other's functions, so both must agree on where everything goes.
#include <stdarg.h>

#include "expect.h"

typedef struct Mixed {
    char tag;
    double number;
} Mixed;

typedef struct Triple {
    float x, y, z;
} Triple;

typedef struct Large {
    int items[11];
} Large;

typedef struct Functions {
    long long (*integers)(signed char, long long, unsigned short, int, int, int, int, int, short,
                          long long);
    double (*floats)(float, double, float, double, double, double, double, double, double, float);
    Mixed (*mixed)(int, Mixed);
    Triple (*triples)(Triple, Triple, Triple);
    Large (*large)(int, Large, int);
    double (*variadic)(int, ...);
} Functions;

static long long integers(signed char a, long long b, unsigned short c, int d, int e, int f, int g,
                          int h, short i, long long j) {
    EXPECT(a == -1 && b == 1LL << 40 && c == 65535 && d == 4 && e == 5 && f == 6 && g == 7);
    EXPECT(h == 8 && i == -9);
    return j - 1;
}

static double floats(float a, double b, float c, double d, double e, double f, double g, double h,
                     double i, float j) {
    EXPECT(a == 1 && b == 2 && c == 3 && d == 4 && e == 5 && f == 6 && g == 7 && h == 8);
    return i / j;
}

static Mixed mixed(int step, Mixed value) {
    return (Mixed){(char)(value.tag + step), value.number * 2};
}

static Triple triples(Triple a, Triple b, Triple c) {
    return (Triple){a.z, b.y, c.x + c.z};
}

static Large large(int first, Large value, int last) {
    value.items[0] = first;
    value.items[10] += last;
    return value;
}

// Takes pairs of a long long and a double.
static double variadic(int pairs, ...) {
    va_list list;
    va_start(list, pairs);
    double sum = 0;
    while (pairs--) {
        sum = sum * 2 + (double)va_arg(list, long long);
        sum += va_arg(list, double);
    }
    va_end(list);
    return sum;
}

static const Functions own_functions = {integers, floats, mixed, triples, large, variadic};

static void call_each(const Functions *other) {
    EXPECT(other->integers(-1, 1LL << 40, 65535, 4, 5, 6, 7, 8, -9, 1LL << 32) == 0xffffffff);
    EXPECT(other->floats(1, 2, 3, 4, 5, 6, 7, 8, 9, 2) == 4.5);
    Mixed pair = other->mixed(1, (Mixed){'a', 1.25});
    EXPECT(pair.tag == 'b' && pair.number == 2.5);
    Triple point = other->triples((Triple){1, 2, 3}, (Triple){4, 5, 6}, (Triple){7, 8, 9});
    EXPECT(point.x == 3 && point.y == 5 && point.z == 16);
    Large before = {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10}}, after = other->large(-1, before, 5);
    EXPECT(after.items[0] == -1 && after.items[3] == 3 && after.items[10] == 15);
    EXPECT(before.items[0] == 0 && before.items[10] == 10);
    EXPECT(other->variadic(9, 1LL, .5, 0LL, 1., 0LL, 0., 0LL, 0., 0LL, 0., 0LL, 0., 0LL, 0., 3LL,
                           0., 1LL << 33, .25) == 384 + 128 + 6 + 0x1p33 + .25);
}

// Calls the given functions from gcc's copy, and returns that copy's own.
const Functions *exchange_with_gcc(const Functions *functions);
