#include "rt_gc.h"

int outer(int, i64, float, double);

RT_ENTRY(inspect) {
    gc_collect(top);
    RT_EACH_FRAME(f, top) {
        const rt_record *r = f.record;
        const rt_loc *l = rt_deopt(r);
        printf("record %#llx, convention %d, flags %d, %d values:", r->id, rt_convention(r),
               rt_flags(r), rt_ndeopt(r));
        if (r->id == 5)
            printf(" <%lld> <%lld>\n", gc_value(rt_ptr(&f, l)), gc_value(rt_ptr(&f, l + 1)));
        else if (r->id == 2)
            rt_print_values(&f, l, "iiiiiiiiiiiiiiiiiiiiiiii");
        else
            rt_print_values(&f, l, "zbhilfdpsildfsi"); /* the last value is undef */
    }
    return 5;
}

int main(void) {
    rt_init();
    printf(" returned %d\n", outer(-70000, 1LL << 40, -0.375f, 6.5e200));
    gc_report();
    return 0;
}
