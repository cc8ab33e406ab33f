#include "rt_throw.h"

extern "C" void guarded(int), retry(int), *middle(int);

int main(void) {
    rt_init();
    GC_RUN(guarded(0));
    GC_RUN(guarded(41));
    GC_RUN(retry(0));
    GC_RUN(retry(3));
    try {
        middle(5);
    } catch (int code) {
        printf("C++ caught %d\n", code);
    }
    gc_report();
    return 0;
}
