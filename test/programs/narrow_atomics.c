// Threads that update neighbouring bytes and halfwords of one word lose none of each other's work,
// and an exchange never fails for a change to a neighbour.
// link: -pthread
#include <pthread.h>
#include <stdint.h>

#include "intrinsics/check.h"

enum { THREADS = 3, ROUNDS = 20001 };

static struct {
    _Alignas(4) uint8_t bytes[2];
    int16_t half;
} shared;

static void *count_in_byte(void *place) {
    uint8_t *byte = place;
    for (int round = 0; round < ROUNDS; round++) {
        uint8_t before = (uint8_t)round, after = before + 1;
        CHECK(__atomic_fetch_xor(byte, 0xf0, __ATOMIC_RELAXED) == before);
        CHECK(__atomic_fetch_or(byte, 0x81, __ATOMIC_ACQUIRE) == (before ^ 0xf0));
        CHECK(__atomic_fetch_and(byte, 0x01, __ATOMIC_RELEASE) == ((before ^ 0xf0) | 0x81));
        uint8_t expected = 0x80;
        CHECK(!__atomic_compare_exchange_n(byte, &expected, 0, 0, __ATOMIC_SEQ_CST,
                                           __ATOMIC_SEQ_CST));
        CHECK(__atomic_compare_exchange_n(byte, &expected, 0xff, 0, __ATOMIC_SEQ_CST,
                                          __ATOMIC_SEQ_CST));
        CHECK(__atomic_fetch_add(byte, 1, __ATOMIC_RELAXED) == 0xff); // the carry goes nowhere
        CHECK(__atomic_exchange_n(byte, after, __ATOMIC_ACQ_REL) == 0);
    }
    return NULL;
}

static void *count_in_half(void *place) {
    for (int round = 0; round < ROUNDS; round++)
        CHECK(__atomic_fetch_sub((int16_t *)place, 1, __ATOMIC_SEQ_CST) == -round);
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    CHECK(pthread_create(&threads[0], NULL, count_in_byte, &shared.bytes[0]) == 0);
    CHECK(pthread_create(&threads[1], NULL, count_in_byte, &shared.bytes[1]) == 0);
    CHECK(pthread_create(&threads[2], NULL, count_in_half, &shared.half) == 0);
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
    CHECK(shared.bytes[0] == (uint8_t)ROUNDS && shared.bytes[1] == (uint8_t)ROUNDS);
    CHECK(shared.half == -ROUNDS);
    return 0;
}
