#include "rt_patch.h"

double lookup(int, double);

static double fast_lookup(int key) {
    printf("fast %d\n", key);
    return key * 100;
}

double slow_lookup(int key) {
    printf("slow %d\n", key);
    return key * 10;
}

int main(void) {
    rt_init();
    printf("returned %g\n", lookup(1, 0.5));
    rt_patch_call(rt_record_of(1)->pc, 40, fast_lookup);
    printf("returned %g\n", lookup(2, 0.25));
    return 0;
}
