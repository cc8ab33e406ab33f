// Arithmetic, conversions and results of long double, whatever format it has.
#include <complex.h>
#include <stdint.h>
#include <stdio.h>

static volatile long double seven = 7, two = 2;

__attribute__((noinline)) long double quotient(long double a, long double b) {
    return a / b;
}

__attribute__((noinline)) long double complex make_complex(long double re, long double im) {
    return __builtin_complex(re - 1, im - re);
}

// The two values trade places each time round.
__attribute__((noinline)) long double swap_and_subtract(long double a, long double b, int rounds) {
    for (int i = 0; i < rounds; i++) {
        long double old = a;
        a = b;
        b = old;
        putchar('.');
    }
    return a - b;
}

int main(void) {
    // More results are dropped than a register stack could hold.
    long double (*volatile divide)(long double, long double) = quotient;
    long double complex (*volatile make)(long double, long double) = make_complex;
    for (int i = 0; i < 20; i++) {
        divide(seven, two);
        make(seven, two);
    }
    printf("%Lg %Lg %Lg %Lg\n", seven + two, seven - two, seven * two, divide(seven, two));
    printf("%Lg %Lg\n", creall(make(seven, two)), cimagl(make(seven, two)));
    printf("%d %lld %llu\n", (int)(-seven / two), (long long)(seven / two),
           (unsigned long long)(seven * 0x1p61L));
    printf("%g %g %Lg\n", (float)(seven / two), (double)-seven, (long double)(int64_t)seven);
    printf("%d%d%d%d\n", seven<two, seven> two, seven == two, seven != two);
    printf("%Lg\n", swap_and_subtract(seven, two, (int)seven));
    return 0;
}
