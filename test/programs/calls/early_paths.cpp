// Each function has an early return that needs no frame. Its arguments still hold their values on
// the other path, whatever else that path does.
#include <setjmp.h>
#include <stdarg.h>

#include "../Inputs/expect.h"

static volatile long sink;
static long *volatile escaped;
static jmp_buf place;

enum { THROWN = 7 };

OPAQUE static long triple(long x) {
    sink = x;
    if (x == THROWN)
        throw x;
    return 3 * x;
}

OPAQUE static void jump_if_odd(long x) {
    if (x & 1)
        longjmp(place, 1);
}

OPAQUE long catches(long a, long b, double d) {
    if (a < 2)
        return b;
    try {
        return triple(a) + b + (long)d;
    } catch (long thrown) {
        return thrown + a * b + (long)d;
    }
}

OPAQUE long follows_asm_goto(long a, long b) {
    long next;
    asm goto("" : "=r"(next) : "0"(a + 1) : : elsewhere);
    if (a < 2)
        return next;
    return triple(a + 10) + next + b;
elsewhere:
    return triple(b + 10) + a;
}

OPAQUE long returns_twice(long a, long b) {
    if (a < 2)
        return b;
    if (setjmp(place))
        return a + b;
    jump_if_odd(a);
    return triple(a + 10) - b;
}

OPAQUE long lets_local_escape(long a, long b) {
    long local = b;
    if (a < 2)
        return a;
    escaped = &local;
    triple(a + 10);
    *escaped += a;
    return local + b;
}

OPAQUE long is_variadic(long a, ...) {
    if (a < 2)
        return a;
    va_list rest;
    va_start(rest, a);
    long sum = triple(a + 10) + va_arg(rest, long);
    sum += (long)va_arg(rest, double);
    va_end(rest);
    return sum + a;
}

OPAQUE long carries_undefined(long a, long b) {
    long sometimes;
    if (a > 4)
        sometimes = b + 1;
    if (a < 2)
        return a;
    long result = triple(a + 10);
    return a > 4 ? result + sometimes : result + b;
}

OPAQUE long has_assembly(long a, long b) {
    long sum = a + b;
    asm volatile("" : "+r"(sum));
    if (a < 2)
        return sum;
    long result = triple(a + 10);
    asm volatile("" : "+r"(sum) : "r"(b) : "memory");
    return result + sum + b;
}

OPAQUE long has_huge_frame(long a, long b, long double e) {
    if (a < 2)
        return b;
    volatile char bytes[1 << 20];
    bytes[a] = (char)b;
    bytes[sizeof bytes - 1] = (char)a;
    return triple(a + 10) + bytes[a] + bytes[sizeof bytes - 1] + b + (long)e;
}

OPAQUE long has_dynamic_frame(long a, long b) {
    if (a < 2)
        return b;
    auto *words = (volatile long *)__builtin_alloca(a * sizeof(long));
    words[a - 1] = b;
    return triple(a + 10) + words[a - 1] + a;
}

OPAQUE long has_irreducible_loop(long a, long b) {
    if (a < 2)
        return b;
    long sum = 0;
    if (a & 1)
        goto middle;
    for (;;) {
        sum += triple(b + 10);
    middle:
        sum += a;
        if (sum > 40)
            return sum + b;
    }
}

int main() {
    for (long a = 0; a < 9; a++) {
        bool is_early = a < 2;
        long tripled = 3 * (a + 10);
        EXPECT(catches(a, 5, 2.5) == (is_early ? 5 : a == THROWN ? 6 * a + 2 : 3 * a + 7));
        EXPECT(follows_asm_goto(a, 5) == (is_early ? a + 1 : tripled + a + 6));
        EXPECT(returns_twice(a, 6) == (is_early ? 6 : a & 1 ? a + 6 : tripled - 6));
        EXPECT(lets_local_escape(a, 4) == (is_early ? a : a + 8));
        EXPECT(is_variadic(a, 3L, 4.5) == (is_early ? a : tripled + 7 + a));
        EXPECT(carries_undefined(a, 8) == (is_early ? a : tripled + 8 + (a > 4)));
        EXPECT(has_assembly(a, 2) == (is_early ? a + 2 : tripled + a + 4));
        EXPECT(has_huge_frame(a, 3, 1.5L) == (is_early ? 3 : tripled + a + 7));
        EXPECT(has_dynamic_frame(a, 9) == (is_early ? 9 : tripled + 9 + a));
        EXPECT(has_irreducible_loop(a, 3) == (is_early ? 3 : 42 + a + a * (a & 1)));
    }
}
