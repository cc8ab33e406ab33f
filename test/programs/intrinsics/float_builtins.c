// The floating-point builtins on each of C's types, whatever format long double has.
// cflags: -fno-math-errno
#include <float.h>
#include <math.h>

#include "check.h"

#define OPAQUE(number) (*(volatile Real *)&(Real){number})

#define TEST(type, suffix, least_normal)                                                       \
    static void test_##suffix(void) {                                                          \
        typedef type Real;                                                                     \
        Real half = OPAQUE(0.5), x = OPAQUE(-2.5), infinity = OPAQUE(INFINITY);                \
        Real nan = OPAQUE(NAN), zero = OPAQUE(0), whole;                                       \
        int exponent;                                                                          \
        CHECK(floor##suffix(x) == -3 && ceil##suffix(x) == -2 && trunc##suffix(x) == -2);      \
        CHECK(round##suffix(x) == -3 && rint##suffix(x) == -2 && nearbyint##suffix(x) == -2);  \
        CHECK(lround##suffix(x) == -3 && llrint##suffix(x) == -2);                             \
        CHECK(fabs##suffix(x) == 2.5 && copysign##suffix(half, x) == -0.5);                    \
        CHECK(sqrt##suffix(x *x) == 2.5 && fma##suffix(x, half, half) == -0.75);               \
        CHECK(fmin##suffix(x, nan) == x && fmax##suffix(x, half) == half);                     \
        CHECK(signbit(__builtin_elementwise_minimumnum(zero, -zero)));                         \
        CHECK(isnan(__builtin_elementwise_maximum(x, nan)));                                   \
        CHECK(exp2##suffix(x - half) == 0.125 && log2##suffix(half) == -1);                    \
        CHECK(pow##suffix(half, x - half) == 8 && cos##suffix(zero) == 1);                     \
        CHECK(__builtin_powi##suffix(half, -3) == 8);                                          \
        CHECK(__builtin_powi##suffix(half, *(volatile int *)&(int){-2}) == 4);                 \
        CHECK(__builtin_frexp##suffix(x, &exponent) == -0.625 && exponent == 2);               \
        CHECK(ldexp##suffix(x, exponent) == -10);                                              \
        CHECK(modf##suffix(x, &whole) == -0.5 && whole == -2);                                 \
        CHECK(modf##suffix(infinity, &whole) == 0 && whole == infinity);                       \
        CHECK(isnan(nan) && !isnan(infinity) && !isfinite(nan));                               \
        CHECK(__builtin_isinf_sign(-infinity) < 0);                                            \
        CHECK(isnormal(x) && !isnormal(zero) && __builtin_iszero(-zero));                      \
        CHECK(__builtin_issubnormal(OPAQUE(least_normal / 2)) && !__builtin_issignaling(nan)); \
        CHECK(__builtin_isfpclass(x, __FPCLASS_NEGNORMAL | __FPCLASS_POSINF));                 \
        CHECK(!__builtin_isfpclass(-x, __FPCLASS_NEGNORMAL | __FPCLASS_POSINF));               \
        CHECK((unsigned char)(x * x) == 6 && (_BitInt(100))x == -2);                           \
        CHECK((Real)((_BitInt(100))x << 90) == -0x1p91);                                       \
    }

#if LDBL_MANT_DIG == 106 // a pair of doubles has the classes of the first
#define LEAST_NORMAL DBL_MIN
#else
#define LEAST_NORMAL LDBL_MIN
#endif

TEST(float, f, FLT_MIN)
TEST(double, , DBL_MIN)
TEST(long double, l, LEAST_NORMAL)

int main(void) {
    test_f();
    test_();
    test_l();
    return 0;
}
