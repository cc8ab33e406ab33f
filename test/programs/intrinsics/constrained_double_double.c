// targets: ppc64le
// link: -lm
// A double-double is narrowed from the sum of its halves, in the dynamic rounding mode.
#include <fenv.h>
#include <math.h>

#pragma STDC FENV_ACCESS ON

static volatile long double above_one = 1 + 0x1p-80L, above_tie = 1 + 0x1p-24L + 0x1p-80L;
static volatile long double negative_zero = -0.0L, below_limit = 0x1p63L - 1;

int main(void) {
    int wrong = (float)above_tie != 1 + 0x1p-23F;
    wrong |= !signbit((double)negative_zero) << 1;
    wrong |= ((long)below_limit != 0x7fffffffffffffff) << 2;
    wrong |= (fetestexcept(FE_INVALID) != 0) << 3;
    fesetround(FE_UPWARD);
    wrong |= ((double)above_one != 1 + 0x1p-52) << 4;
    wrong |= ((float)above_one != 1 + 0x1p-23F) << 5;
    fesetround(FE_DOWNWARD);
    wrong |= ((double)above_one != 1) << 6;
    return wrong;
}
