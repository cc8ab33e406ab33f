#include "rt_gc.h"

void offsets(int), cursor(int);

int main(void) {
    rt_init();
    GC_RUN(offsets(0));
    GC_RUN(offsets(70001));
    GC_RUN(offsets(-100000000));
    GC_RUN(cursor(9));
    gc_report();
    return 0;
}
