#include "rt_gc.h"

void call_native(int);

RT_ENTRY(native) {
    const rt_record *r = top->record;
    printf(" [id %llu, flags %d, %d locations, deopt %d]", r->id, rt_flags(r), r->nloc,
           rt_i32(top, rt_deopt(r)));
    gc_collect(top);
    return (int32_t)arg[0] * 2;
}

int main(void) {
    rt_init();
    GC_RUN(call_native(21));
    gc_report();
    return 0;
}
