// Exceptions under -fsjlj-exceptions. It exits with the number of a line that fails.
#include <setjmp.h>
#include <stdlib.h>

#define CHECK(condition) ((condition) ? (void)0 : exit(__LINE__))
#define APART __attribute__((noinline))

extern "C" {
extern void *latest_context;
int unusual_invokes();
}

static volatile long one = 1;
static volatile double half = 0.5;
static long destroyed;

struct Guard {
    int digit;
    ~Guard() {
        destroyed = destroyed * 10 + digit;
    }
};

extern "C" APART void throw_if(int number) {
    if (number)
        throw number;
}

// It throws while the registers that it should preserve hold values of its own.
APART static void throw_when_busy(int number) {
    long a = one, b = one, c = one, d = one, e = one, f = one, g = one, h = one;
    double x = half, y = half, z = half;
    throw_if(number);
    one = (a + b + c + d + e + f + g + h) / 8;
    half = (x + y + z) / 3;
}

APART static int catches(int number) {
    try {
        throw_when_busy(number);
    } catch (char) {
        return -1;
    } catch (int caught) {
        return caught;
    }
    return 0;
}

// It has no context, so it relies on its callee to restore its registers.
APART static void keeps_registers() {
    long a = one + 1, b = one + 2, c = one + 3, d = one + 4, e = one + 5;
    double x = half + 1, y = half + 2;
    CHECK(catches(7) == 7);
    CHECK(a == 2 && b == 3 && c == 4 && d == 5 && e == 6 && x == 1.5 && y == 2.5);
}

// Each invoke brings its own values to the one landing pad.
APART static long sees_latest_values(int stop) {
    long sum = one;
    double product = half;
    try {
        for (int i = 0; i < 5; i++) {
            throw_when_busy(2 * i == stop);
            sum += 10;
            throw_when_busy(2 * i + 1 == stop);
            product *= 2;
        }
    } catch (int) {
        return 100 * sum + (long)(2 * product);
    }
    return 0;
}

APART static void cleans_up(int depth) {
    Guard guard = {depth};
    if (depth == 1)
        throw_if(3);
    else
        cleans_up(depth - 1);
}

// The second call is no invoke, so its exception must not land where the first's would.
APART static void lets_pass() {
    try {
        throw_if(0);
    } catch (int) {
        CHECK(false);
    }
    throw_if(4);
}

static jmp_buf escape;

APART static void jump_out() {
    if (one)
        longjmp(escape, 1);
    throw_if(1);
}

// Nor may it land there if a longjmp has cut the invoke short.
APART static void lets_pass_after_jump() {
    if (!_setjmp(escape)) {
        try {
            jump_out();
        } catch (int) {
            CHECK(false);
        }
    }
    throw_if(4);
}

APART static void rethrows() {
    try {
        throw_if(4);
    } catch (...) {
        throw;
    }
}

APART static void allows_int() throw(char, int) {
    throw_if(4);
}

APART static void forbids_int() throw(char) {
    throw_if(4);
}

// Calls from the landing pad must not overwrite what was allocated since the entry.
APART static void grows_stack() {
    alignas(64) volatile char aligned[64] = {9};
    for (int round = 1; round <= 3; round++) {
        int size = 100 * round * (int)one;
        volatile char *bytes = (char *)__builtin_alloca(size);
        for (int i = 0; i < size; i++)
            bytes[i] = (char)round;
        try {
            throw_when_busy(1);
        } catch (int) {
            keeps_registers();
        }
        for (int i = 0; i < size; i++)
            CHECK(bytes[i] == round);
    }
    CHECK(aligned[0] == 9);
}

APART static int thrown_by(void (*function)()) {
    try {
        function();
    } catch (int number) {
        return number;
    } catch (...) {
        return -1;
    }
    return 0;
}

int main() {
    CHECK(catches(0) == 0);
    keeps_registers();
    CHECK(sees_latest_values(0) == 101 && sees_latest_values(1) == 1101);
    CHECK(sees_latest_values(6) == 3108 && sees_latest_values(7) == 4108);
    CHECK(thrown_by([] { cleans_up(4); }) == 3 && destroyed == 1234);
    CHECK(thrown_by(lets_pass) == 4 && thrown_by(lets_pass_after_jump) == 4);
    CHECK(thrown_by(rethrows) == 4);
    CHECK(thrown_by(allows_int) == 4 && thrown_by(forbids_int) == -1);
    grows_stack();
    CHECK(unusual_invokes() == 0);
    CHECK(!latest_context);
}
