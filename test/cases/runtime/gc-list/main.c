#include "rt_gc.h"

void lists(int), paths(int);

int main(void) {
    rt_init();
    GC_RUN(lists(1));
    GC_RUN(lists(20));
    GC_RUN(paths(0));
    GC_RUN(paths(1));
    GC_RUN(paths(2));
    GC_RUN(paths(3));
    gc_report();
    return 0;
}
