#include "rt_gc.h"

void vectors(int);

int main(void) {
    rt_init();
    GC_RUN(vectors(1));
    GC_RUN(vectors(6));
    gc_report();
    return 0;
}
