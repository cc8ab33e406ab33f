#include "rt_gc.h"

void results(void), many(void), arguments(void (*)(void), int);

void print_results(_Bool z, int8_t b, uint16_t h, int i, i64 l, float f, double d, int m0,
                   double m1, int lane) {
    printf(" %d %d %d %d %lld %g %g {%d, %g} %d", z, b, h, i, l, f, d, m0, m1, lane);
}

void print_arguments(int a, int b, int c, int d, int e, int f, int g, int h, int i, i64 l,
                     double d0, double d1, double d2, double d3, double d4, double d5, double d6,
                     double d7, double d8, double d9, double d10, double d11, double d12,
                     double d13) {
    printf("\n  %d %d %d %d %d %d %d %d %d %lld", a, b, c, d, e, f, g, h, i, l);
    printf(" %g %g %g %g %g %g %g %g %g %g %g %g %g %g", d0, d1, d2, d3, d4, d5, d6, d7, d8, d9,
           d10, d11, d12, d13);
}

int main(void) {
    rt_init();
    GC_RUN(results());
    GC_RUN(arguments(many, 9));
    gc_report();
    return 0;
}
