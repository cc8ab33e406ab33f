#include "rt_patch.h"

enum { SITE = 32 };
typedef struct {
    int kind, side;
} shape;
int total_area(const shape *, int, int);
i64 wide_call(int, i64, double);
double kept;

static int miss(const shape *s, int scale);
static int square(const shape *s, int scale) {
    return s->kind == 0 ? s->side * s->side * scale : miss(s, scale);
}
static int triangle(const shape *s, int scale) {
    return s->kind == 1 ? s->side * s->side / 2 * scale : miss(s, scale);
}

static int miss(const shape *s, int scale) {
    int (*method)(const shape *, int) = s->kind ? triangle : square;
    printf("miss on kind %d, side %d (%.1f)\n", s->kind, s->side, scale / 2.0);
    RT_EACH_RECORD(r, 10) rt_patch_call(r->pc, SITE, method);
    return method(s, scale);
}

static i64 wide(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k, i64 l,
                double x, double y, double z) {
    printf("wide: %d %d %d %d %d %d %d %d %d %d %d %lld %g %g %g\n", a, b, c, d, e, f, g, h, i, j,
           k, l, x, y, z);
    return l * 2;
}

/* Call arguments are not recorded; only the operands after them are. */
static void at_site(rt_frame *f) {
    printf("%d live values:", f->record->nloc);
    rt_print_values(f, f->record->loc, "ii");
}

int main(void) {
    static const shape shapes[] = {{0, 2}, {0, 3}, {1, 4}, {1, 6}, {1, 8}, {0, 5}};
    rt_init();
    RT_EACH_RECORD(r, 10) rt_patch_call(r->pc, SITE, miss);
    printf("total %d\n", total_area(shapes, 6, 3));
    rt_break(10, 0, at_site);
    printf("total %d\n", total_area(shapes, 1, 7));
    rt_patch_call(rt_record_of(11)->pc, SITE, wide);
    printf("returned %lld\n", wide_call(100, 5000000000LL, 1.5));
    printf("kept %g\n", kept);
    return 0;
}
