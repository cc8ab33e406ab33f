// Measures -limit-float-precision against libm's functions of doubles. BITS says how good the
// results must be. They must also be worse than a float allows, or the flag did nothing.
#include <math.h>

#include "check.h"

static double worst;

static void measure(float got, double wanted) {
    CHECK(isnan(wanted) ? isnan(got) : isinf((float)wanted) == isinf(got));
    if (isnormal((float)wanted))
        worst = fmax(worst, fabs(got / wanted - 1));
    else if (!isnan(wanted))
        CHECK(got == (float)wanted || fabs(got - wanted) < 0x1p-126 / (1 << BITS));
}

static void measure_all(float x) {
    volatile double wide = x;
    measure(expf(x), exp(wide));
    measure(exp2f(x), exp2(wide));
    measure(powf(10, x), pow(10, wide));
    measure(logf(x), log(wide));
    measure(log2f(x), log2(wide));
    measure(log10f(x), log10(wide));
}

int main(void) {
    static const volatile float specials[] = {0, 1, INFINITY, -INFINITY, NAN, 1e-44F, 3e38F};
    for (unsigned i = 0; i < sizeof specials / sizeof *specials; i++)
        measure_all(specials[i]);
    for (int i = -3000; i < 3000; i++)
        measure_all((float)(i * abs(i)) / 30011);
    CHECK(worst < 1.0 / (1 << BITS) && worst > 0x1p-23);
    return 0;
}
