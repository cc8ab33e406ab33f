#include "rt_patch.h"

enum { SHADOW = 48 };
int before_call(int), before_loop(int), neighbour(void);
void at_end(void), adjacent(void);

void invalidate(int id) {
    RT_EACH_RECORD(r, id) rt_fill(r->pc, SHADOW, rt_trap);
}

int main(void) {
    rt_init();
    rt_catch_traps();
    at_end(); /* untouched shadows are harmless */
    adjacent();
    printf("shadows are apart: %s\n", rt_yes(rt_record_of(5)->pc - rt_record_of(4)->pc >= SHADOW));
    printf("before a call: %d\n", before_call(10));
    printf("before a loop: %d\n", before_loop(5));
    invalidate(3);
    invalidate(5);
    printf("next function: %d\n", neighbour());
    return 0;
}
