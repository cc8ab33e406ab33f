#include "rt_patch.h"

void row(void);
int fixed_target(int);

static const int sizes[] = {4, 8, 12, 20, 64, 300, 4};
static void passed(rt_frame *f) {
    printf(" %llu", f->record->id);
}
static void first(int a, int b) {
    printf("first(%d, %d)\n", a, b);
}
static void second(int a, int b) {
    printf("second(%d, %d)\n", a, b);
}

int main(void) {
    rt_init();
    row();
    printf("sizes:");
    for (int id = 1; id < 7; id++)
        printf(" %d", (int)(rt_record_of(id + 1)->pc - rt_record_of(id)->pc));
    printf("\nreplaced:");
    for (int id = 1; id <= 7; id++)
        rt_break(id, sizes[id - 1], passed);
    row();
    printf("\n");

    /* The address is a multiple of 4 KiB; the mapping allows for pages of 64 KiB. */
    void *page = (void *)0x68000000;
    RT_CHECK(mmap(page, 65536, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == page,
             "cannot map the page");
    rt_patch_jump(0x68001000, 16, first);
    printf("as compiled: %d\n", fixed_target(1));
    rt_patch_call(rt_record_of(20)->pc, 40, second);
    printf("redirected: %d\n", fixed_target(2));
    rt_fill(rt_record_of(20)->pc, 40, rt_nop);
    printf("removed: %d\n", fixed_target(3));
    return 0;
}
