#include "rt_gc.h"

enum { FRAME_LIMIT = 256 }; /* a slot per statepoint would take 800 bytes or more */
void repeated(void), chain(void);

static i64 retired;

/* Takes an old object, collects, and returns a new one. */
RT_ENTRY(exchange) {
    if (arg[0])
        retired += gc_value((void *)arg[0]);
    gc_collect(top);
    return (uintptr_t)gc_make(0, (int32_t)arg[1]);
}

RT_ENTRY(inspect) {
    const rt_record *r = top->record;
    void *slots[16];
    int nslots = 0;
    for (const rt_loc *l = rt_gc_locs(r); l < r->loc + r->nloc; l++) {
        RT_CHECK(l->kind == RT_INDIRECT, "a reference is not in a stack slot");
        int i = 0;
        while (i < nslots && slots[i] != rt_address(top, l))
            i++;
        if (i == nslots && nslots < 16)
            slots[nslots++] = rt_address(top, l);
    }
    rt_frame caller = *top;
    rt_step(&caller);
    printf(" %d slots, frame small: %s, frame size true: %s;", nslots,
           rt_yes(r->frame_size <= FRAME_LIMIT),
           rt_yes(caller.sp - top->sp == r->frame_size + RT_RETURN_SLOT));
    gc_collect(top);
    return 0;
}

int main(void) {
    rt_init();
    GC_RUN(repeated());
    GC_RUN(chain());
    printf("retired %lld, %d records\n", retired, rt_nrecords);
    gc_report();
    return 0;
}
