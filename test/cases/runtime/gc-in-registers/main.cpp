#include "rt_throw.h"

extern "C" void nest(int, void *), guarded(int);

RT_ENTRY(print_frames) {
    gc_collect(top);
    RT_EACH_FRAME(f, top) {
        const rt_loc *l = rt_deopt(f.record);
        if (rt_ndeopt(f.record))
            printf(" [%d %g <%lld>]", rt_i32(&f, l), rt_double(&f, l + 1),
                   gc_value(rt_ptr(&f, l + 2)));
    }
    return 0;
}

static bool within_limit(const rt_record *r) {
    bool seen[RT_NREG] = {};
    int used = 0;
    for (const rt_loc *l = rt_gc_locs(r); l < r->loc + r->nloc; l++)
        if (l->kind == RT_REGISTER && !seen[rt_reg_index(l->reg)])
            seen[rt_reg_index(l->reg)] = true, used++;
    return used <= 4;
}

int main(void) {
    rt_init();
    GC_RUN(nest(3, NULL));
    GC_RUN(guarded(0));
    GC_RUN(guarded(9));
    for (int i = 0; i < rt_nrecords; i++)
        RT_CHECK(within_limit(&rt_records[i]), "too many references in registers");
    gc_report();
    return 0;
}
