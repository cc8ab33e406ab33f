#include "rt_entry.h"

i64 twice(const int *, int, i64, double);
int fetch(const int *array, int i) {
    return array[i];
}

RT_ENTRY(__llvm_deoptimize) {
    const rt_loc *l = rt_deopt(top->record);
    const int *array = rt_ptr(top, l);
    int n = rt_i32(top, l + 1), i = rt_i32(top, l + 2);
    i64 total = rt_i32(top, l + 3);
    printf("record %#llx, reason %d, item %d: resuming at %d of %d with %lld\n", top->record->id,
           (int)arg[0], (int)arg[1], i, n, total);
    while (i < n)
        total += array[i++];
    rt_step(top); /* there is no code after the call to come back to */
    return total;
}

int main(void) {
    static const int array[] = {5, 2000000000, 7, 1999999999, 11};
    rt_init();
    for (int n = 3; n <= 5; n++)
        printf("n = %d: %lld\n", n, twice(array, n, 1000, 2.0));
    return 0;
}
