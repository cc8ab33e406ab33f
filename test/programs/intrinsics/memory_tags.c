// targets: aarch64
// cflags: -march=armv8.5-a+memtag
// Tags of pointers and of memory, with the processor checking them.
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include "check.h"

char *random_tag(char *pointer, uint64_t excluded) INTRINSIC("aarch64.irg");
char *add_to_tag(char *pointer, uint64_t step) INTRINSIC("aarch64.addg");
int64_t distance(char *to, char *from) INTRINSIC("aarch64.subp");
char *load_tag(char *pointer, char *address) INTRINSIC("aarch64.ldg");
void store_tag(char *tagged, char *address) INTRINSIC("aarch64.stg");
uint64_t exclude_tag(void *pointer, uint64_t excluded) INTRINSIC("aarch64.gmi");
void *random_stack_tag(uint64_t excluded) INTRINSIC("aarch64.irg.sp");
char *tag_like(char *address, char *base, uint64_t step) INTRINSIC("aarch64.tagp.p0");
void set_tags(char *address, uint64_t size) INTRINSIC("aarch64.settag");
void set_tags_and_clear(char *address, uint64_t size) INTRINSIC("aarch64.settag.zero");
void set_tag_and_store(char *address, uint64_t low, uint64_t high) INTRINSIC("aarch64.stgp");

enum { PROT_TAGGED = 0x20 }; // PROT_MTE, which only the headers for AArch64 have

static sigjmp_buf escape;

static void leave(int signal) {
    siglongjmp(escape, signal);
}

__attribute__((noinline)) static int faults(const volatile char *address) {
    if (sigsetjmp(escape, 1))
        return 1;
    return (*address, 0);
}

static unsigned tag_of(const void *pointer) {
    return (uintptr_t)pointer >> 56;
}

static uint64_t all_but(unsigned tag) {
    return 0xffff & ~(1U << tag);
}

int main(void) {
    unsigned long modes = PR_TAGGED_ADDR_ENABLE | PR_MTE_TCF_SYNC | 0xffff << PR_MTE_TAG_SHIFT;
    CHECK(prctl(PR_SET_TAGGED_ADDR_CTRL, modes, 0, 0, 0) == 0);
    signal(SIGSEGV, leave);
    char *plain =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_TAGGED, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(plain != MAP_FAILED);

    char *five = random_tag(plain, all_but(5));
    char *seven = add_to_tag(five, 2);
    CHECK(tag_of(five) == 5 && tag_of(seven) == 7);
    CHECK(distance(seven + 32, five) == 32 && distance(five, seven + 1) == -1);
    CHECK(exclude_tag(seven, 1) == 0x81);
    CHECK(tag_of(random_stack_tag(all_but(9))) == 9);
    CHECK(tag_like(plain + 48, five, 2) == seven + 48);

    // Each draw is a new one.
    uint64_t seen = 0;
    for (int i = 0; i < 64; i++)
        seen = exclude_tag(random_tag(plain, 0), seen);
    CHECK(seen & (seen - 1));

    // The store must come before the change of tag, and the load after it.
    plain[3] = 11;
    store_tag(five, plain);
    CHECK(five[3] == 11 && load_tag(plain, plain) == five);
    CHECK(faults(plain) && faults(five + 16));

    set_tags(seven, 1024);
    set_tags(five + 1024, 0);
    CHECK(seven[3] == 11 && !faults(seven + 1023) && !faults(plain + 1024));

    seven[40] = seven[48] = 1;
    set_tags_and_clear(five, 48);
    CHECK(five[3] == 0 && five[40] == 0 && seven[48] == 1);

    set_tag_and_store(five + 48, 2, 3);
    CHECK(five[48] == 2 && five[56] == 3 && faults(five + 64));
}
