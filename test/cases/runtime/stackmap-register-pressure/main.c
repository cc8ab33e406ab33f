#include "rt_patch.h"

int ints[40];
i64 longs[12];
double doubles[70];
float floats[10];
void crowded(void);

#define INT(i) (-1000003 * ((i) + 1))
#define LONG(i) (0x0123456789abcdLL * ((i) + 1))
#define DOUBLE(i) ((i)*1024.0 + 0.0625)
#define FLOAT(i) ((i)-4.5f)

/* After this, the only copies of the values are the function's own. */
void scramble(void) {
    memset(ints, 0, sizeof ints);
    memset(longs, 0, sizeof longs);
    memset(doubles, 0, sizeof doubles);
    memset(floats, 0, sizeof floats);
}

static void inspect(rt_frame *f) {
    const rt_loc *l = f->record->loc;
    int right[4] = {0}, spilled = 0;
    for (int i = 0; i < f->record->nloc; i++)
        spilled |= l[i].kind == RT_INDIRECT;
    for (int i = 0; i < 40; i++)
        right[0] += rt_i32(f, l++) == INT(i);
    for (int i = 0; i < 12; i++)
        right[1] += rt_i64(f, l++) == LONG(i);
    for (int i = 0; i < 70; i++)
        right[2] += rt_double(f, l++) == DOUBLE(i);
    for (int i = 0; i < 10; i++)
        right[3] += rt_float(f, l++) == FLOAT(i);
    printf(
        "record %llu: %d locations, right: %d i32, %d i64, %d double, %d float; some spilled: %s\n",
        f->record->id, f->record->nloc, right[0], right[1], right[2], right[3], rt_yes(spilled));
}

int main(void) {
    rt_init();
    for (int i = 0; i < 40; i++)
        ints[i] = INT(i);
    for (int i = 0; i < 12; i++)
        longs[i] = LONG(i);
    for (int i = 0; i < 70; i++)
        doubles[i] = DOUBLE(i);
    for (int i = 0; i < 10; i++)
        floats[i] = FLOAT(i);
    rt_break(1, 0, inspect);
    rt_break(2, 0, inspect);
    crowded();
    int right = 0;
    for (int i = 0; i < 40; i++)
        right += ints[39 - i] == INT(i);
    for (int i = 0; i < 12; i++)
        right += longs[11 - i] == LONG(i);
    for (int i = 0; i < 70; i++)
        right += doubles[69 - i] == DOUBLE(i);
    for (int i = 0; i < 10; i++)
        right += floats[9 - i] == FLOAT(i);
    printf("stored afterwards: %d right\n", right);
    return 0;
}
