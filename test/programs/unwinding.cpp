// Exceptions run destructors in order, find the right handler, and restore the saved registers.
#include <cstdio>

struct Base {
    int code;
};
struct Derived : Base {};

struct Trace {
    int depth;
    ~Trace() {
        std::printf("leaving %d\n", depth);
    }
};

static volatile int seed = 3;

__attribute__((noinline)) static double descend(int depth, int kind) {
    Trace trace{depth};
    double kept = seed * 1.5 + depth;
    if (depth)
        return descend(depth - 1, kind) + kept;
    if (kind == 0)
        throw Derived{{seed}};
    if (kind == 1)
        throw 2.5;
    if (kind == 2)
        throw "text";
    return kept;
}

__attribute__((noinline)) static double pass_on(int kind) {
    try {
        return descend(1, kind);
    } catch (double number) {
        std::printf("rethrowing %g\n", number);
        throw;
    }
}

int main() {
    int a = seed * 11, b = seed * 13;
    double x = seed * 0.25, y = seed * 0.125;
    for (int kind = 0; kind < 4; kind++) {
        try {
            std::printf("returned %g\n", pass_on(kind));
        } catch (const Base &base) {
            a += base.code;
        } catch (double number) {
            x += number;
        } catch (...) {
            b++;
        }
        std::printf("%d %d %g %g\n", a, b, x, y);
    }
}
