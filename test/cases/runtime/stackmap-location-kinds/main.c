#include "rt_patch.h"

int scalars(int, i64, float, double, const char *), allocas(int);
void constants(void);
void clobber(void) {
    printf("call %.1f\n", 1.5);
}

static void print_kinds(const rt_loc *l, int n) {
    static const char *const names[] = {"", "register", "direct", "indirect", "constant", "pool"};
    printf("  kinds:");
    while (n--)
        printf(" %s", names[l++->kind]);
    printf("\n");
}

static void at_scalars(rt_frame *f) {
    printf("record %llu, %d locations:", f->record->id, f->record->nloc);
    rt_print_values(f, f->record->loc, "bhillffdss");
}

static void at_allocas(rt_frame *f) {
    printf("allocas:");
    rt_print_values(f, f->record->loc, "pp");
    print_kinds(f->record->loc, 2);
    *(int *)rt_ptr(f, f->record->loc) = 1234;
}

static void at_constants(rt_frame *f) {
    printf("record %#llx, %d locations:", f->record->id, f->record->nloc);
    rt_print_values(f, f->record->loc, "illllllllbdfs");
    print_kinds(f->record->loc, 9);
}

int main(void) {
    rt_init();
    rt_break(1, 0, at_scalars);
    rt_break(2, 0, at_scalars);
    rt_break(3, 0, at_allocas);
    rt_break(-2, 0, at_constants);
    printf("returned %d\n", scalars(-100123, 0x123456789abLL, 1.25f, -1e100, "text"));
    printf("returned %d\n", allocas(17));
    constants();
    return 0;
}
