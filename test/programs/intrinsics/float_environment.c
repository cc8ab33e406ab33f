// Arithmetic stays between the changes of rounding mode and the tests of exceptions around it.
// cflags: -frounding-math -ffp-exception-behavior=strict -Xclang -fexperimental-strict-floating-point
#include <fenv.h>
#include <stdint.h>

#include "check.h"

void set_rounding(int mode) INTRINSIC("set.rounding");
uint64_t get_mode(void) INTRINSIC("get.fpmode.i64");
void set_mode(uint64_t mode) INTRINSIC("set.fpmode.i64");
void reset_mode(void) INTRINSIC("reset.fpmode");
void reset_environment(void) INTRINSIC("reset.fpenv");

static volatile double one = 1, three = 3, zero = 0, huge = 1e19, nan_value = __builtin_nan("");

static void test_modes(void) {
    static const int modes[] = {FE_TOWARDZERO, FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
    for (int mode = 0; mode < 4; mode++) {
        set_rounding(mode);
        CHECK(fegetround() == modes[mode]);
        CHECK(__builtin_flt_rounds() == mode);
    }
#ifndef _WIN32 // whose libraries lack fegetmode and fesetmode
    uint64_t downward = get_mode();
    reset_mode();
    CHECK(fegetround() == FE_TONEAREST);
    set_mode(downward);
    CHECK(fegetround() == FE_DOWNWARD);
#endif
    reset_environment();
    CHECK(fegetround() == FE_TONEAREST);
}

static void test_order(void) {
    double a = one, b = three;
    set_rounding(2);
    double above = a / b;
    set_rounding(3);
    double below = a / b;
    set_rounding(1);
    CHECK(above > below);
}

// Only RISC-V has the mode that rounds a tie away from zero. The others round it to even.
static void test_ties_away(void) {
    static volatile int ties_away = 4;
    static volatile double half_step = 0x1p-53;
    set_rounding(2);
    set_rounding(ties_away);
#ifdef __riscv
    CHECK(__builtin_flt_rounds() == 4 && one + half_step > 1 && one + half_step / 2 == 1);
    set_rounding(1);
    CHECK(one + half_step == 1);
    set_rounding(4);
    CHECK(__builtin_flt_rounds() == 4 && -one - half_step < -1);
    set_rounding(1);
#else
    CHECK(__builtin_flt_rounds() == 1 && one + half_step == 1 && one + 1.5 * half_step > 1);
#endif
}

static void test_exceptions(void) {
    double a = one, b = zero, nan = nan_value;
    feclearexcept(FE_ALL_EXCEPT);
    (void)(a / b);
    CHECK(fetestexcept(FE_ALL_EXCEPT) == FE_DIVBYZERO);
    feclearexcept(FE_ALL_EXCEPT);
    CHECK(nan != a && !__builtin_isless(nan, a) && __builtin_isnan(nan) && b < a);
    CHECK((uint64_t)huge == UINT64_C(10000000000000000000));
    CHECK(!fetestexcept(FE_INVALID));
    CHECK(!(nan < a));
    CHECK(fetestexcept(FE_INVALID));
}

int main(void) {
    test_modes();
    test_order();
    test_ties_away();
    test_exceptions();
    return 0;
}
