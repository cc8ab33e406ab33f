// targets: x86_64
// Every kind of access through a pointer of address space 256 reaches memory by way of gs. The
// offsets are small, so one that lost its segment would fault.
#include <asm/prctl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#pragma clang diagnostic ignored "-Watomic-alignment" // it overlooks the function's own cx16

#define CHECK(condition) ((condition) ? (void)0 : exit(__LINE__))
#define APART __attribute__((noinline))

typedef int Lanes __attribute__((vector_size(16)));
typedef int WideLanes __attribute__((vector_size(32), aligned(16)));
typedef struct Large {
    char bytes[301];
} Large;

typedef struct Area {
    unsigned __int128 pair;
    Lanes lanes;
    WideLanes wide;
    long double extended;
    int64_t words[64];
    int32_t low, high;
    int16_t half;
    int8_t byte;
    float single;
    Large first, second;
} Area;

static Area area;
Area __seg_gs *volatile hidden; // null, but not known to be

APART static void scalars(Area __seg_gs *in) {
    in->low = 1;
    in->high = 2;
    in->half = -3;
    in->byte += 4;
    in->single = (float)in->half;
    in->extended = (long double)in->high * 3;
    in->pair = (unsigned __int128)in->byte << 70;
}

APART static void vectors(Area __seg_gs *in) {
    in->lanes += (Lanes){1, 2, 3, 4};
    in->wide = in->wide * 2 + in->lanes[2];
}

APART static int64_t loops(Area __seg_gs *in, int count) {
    for (int i = 0; i < count; i++)
        in->words[i] = i;
    int64_t sum = 0;
    for (int i = count - 1; i >= 0; i -= 3)
        sum += in->words[i] * in->words[i / 2];
    return sum;
}

APART static void blocks(Area __seg_gs *in, const Large *outside, Large *copy) {
    in->first = *outside;
    in->second = in->first;
    *copy = in->second;
    in->first = (Large){0};
}

APART __attribute__((target("cx16"))) static void atomics(Area __seg_gs *in) {
    __atomic_store_n(&in->low, 12, __ATOMIC_SEQ_CST);
    CHECK(__atomic_fetch_add(&in->low, 2, __ATOMIC_SEQ_CST) == 12);
    CHECK(__atomic_fetch_and(&in->low, 7, __ATOMIC_SEQ_CST) == 14);
    CHECK(__atomic_fetch_max(&in->low, 9, __ATOMIC_SEQ_CST) == 6);
    __atomic_fetch_or(&in->low, 16, __ATOMIC_RELAXED);
    CHECK(__atomic_exchange_n(&in->byte, 5, __ATOMIC_SEQ_CST) == 4);
    CHECK(__sync_bool_compare_and_swap(&in->half, -3, 8));
    CHECK(__atomic_load_n(&in->low, __ATOMIC_ACQUIRE) == 25);
    CHECK(__atomic_fetch_add(&in->pair, 1, __ATOMIC_SEQ_CST) >> 70 == 4);
    CHECK((int)__atomic_load_n(&in->pair, __ATOMIC_ACQUIRE) == 1);
}

// The same number is another place outside the segment.
APART static int both(int32_t __seg_gs *in) {
    return *in + *(int32_t *)((uintptr_t)in + (uintptr_t)&area);
}

int main(void) {
    CHECK(syscall(SYS_arch_prctl, ARCH_SET_GS, &area) == 0);
    scalars(hidden);
    CHECK(area.low == 1 && area.high == 2 && area.half == -3 && area.byte == 4);
    CHECK(area.single == -3 && area.extended == 6 && area.pair >> 70 == 4);
    vectors(hidden);
    CHECK(area.lanes[3] == 4 && area.wide[7] == 3);
    CHECK(loops(hidden, 61) == 12765 && area.words[60] == 60);
    Large outside, copy;
    memset(&outside, 7, sizeof outside);
    blocks(hidden, &outside, &copy);
    CHECK(copy.bytes[300] == 7 && area.second.bytes[0] == 7 && area.first.bytes[300] == 0);
    atomics(hidden);
    CHECK(area.low == 25 && area.byte == 5 && area.half == 8 && both(&hidden->low) == 50);
    return 0;
}
