#include "rt_patch.h"

int ints[30];
double doubles[20];
int crowded(int), sparse(int, int);
static int use_live_outs;

static void trash(rt_frame *f) {
    if (use_live_outs)
        rt_trash_dead_registers(f);
}

static void at_crowded(rt_frame *f) {
    const rt_loc *l = f->record->loc;
    int in_registers = 0;
    memset(f->reg[RT_SCRATCH], 0xa5, sizeof(void *));
    for (int i = 0; i < 6; i++)
        in_registers += l[i].kind == RT_REGISTER;
    printf("%d locations, the first %d in registers:", f->record->nloc, in_registers);
    rt_print_values(f, l + 1, "iiipdii");
    uintptr_t result = rt_i32(f, l + 1) * rt_i32(f, l + 2);
    trash(f);
    memcpy(rt_address(f, l), &result, sizeof result);
}

static void at_sparse(rt_frame *f) {
    int live_general = 0;
    char seen[RT_NREG] = {0};
    for (int i = 0; i < f->record->nlive; i++) {
        int r = rt_reg_index(f->record->live[i].reg);
        if (r >= 0 && r < RT_NGPR && !seen[r]++)
            live_general++;
    }
    printf("%d location, three registers free: %s;", f->record->nloc,
           rt_yes(RT_NGPR - live_general >= 3));
    rt_print_values(f, f->record->loc, "i");
    memset(f->reg[RT_SCRATCH], 0xa5, sizeof(void *));
    trash(f);
}

int main(void) {
    rt_init();
    rt_break(1, 16, at_crowded);
    rt_break(2, 16, at_sparse);
    for (use_live_outs = 0; use_live_outs < 2; use_live_outs++) {
        for (int i = 0; i < 30; i++)
            ints[i] = 1000 + i;
        for (int i = 0; i < 20; i++)
            doubles[i] = i + 0.5;
        int result = crowded(6 + use_live_outs), kept = 0;
        for (int i = 0; i < 30; i++)
            kept += ints[29 - i] == 1000 + i;
        for (int i = 0; i < 20; i++)
            kept += doubles[19 - i] == i + 0.5;
        printf("returned %d, %d values kept\n", result, kept);
        printf("returned %d\n", sparse(3, 4));
    }
    return 0;
}
