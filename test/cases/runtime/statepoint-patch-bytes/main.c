#include "rt_gc.h"
#include "rt_patch.h"

void lazy_allocation(int), optional_poll(void);
int by_attributes(int);

RT_ENTRY(method) {
    printf("method(%d) from record %llu:", (int)arg[0], top->record->id);
    rt_print_values(top, rt_deopt(top->record), "ii");
    return 1000;
}

int main(void) {
    rt_init();
    rt_patch_call(rt_record_of(0x0123456789abcdefull)->pc - 24, 24, gc_new);
    GC_RUN(lazy_allocation(50));

    uintptr_t poll = rt_record_of(3)->pc - 16;
    GC_RUN(optional_poll());
    gc_report();
    rt_patch_call(poll, 16, gc_poll);
    GC_RUN(optional_poll());
    gc_report();
    rt_fill(poll, 16, rt_nop);
    GC_RUN(optional_poll());
    gc_report();

    rt_patch_call(rt_record_of(4242)->pc - 32, 32, method);
    printf("returned %d\n", by_attributes(6));
    return 0;
}
