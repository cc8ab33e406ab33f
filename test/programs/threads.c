// Threads contend for atomic counters of every width, and keep thread-local ones to themselves.
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

#include "Inputs/expect.h"

enum { THREADS = 4, ROUNDS = 5001, TOTAL = THREADS * ROUNDS };

// The narrow ones share a word, which a careless update would damage.
static struct {
    _Atomic uint8_t up, down;
    _Atomic uint16_t half;
    _Atomic uint32_t word;
    _Atomic uint64_t wide;
    _Atomic double real;
} counters;
static atomic_flag lock = ATOMIC_FLAG_INIT;
static int guarded;

_Thread_local int own_count = 7;
static _Thread_local long long own_sum;

static void *work(void *result) {
    for (int round = 0; round < ROUNDS; round++) {
        counters.up++;
        counters.down--;
        counters.half += 3;
        counters.wide += UINT32_MAX;
        counters.real += 0.5;
        uint32_t seen = atomic_load_explicit(&counters.word, memory_order_relaxed);
        while (!atomic_compare_exchange_weak(&counters.word, &seen, seen + 2))
            continue;
        while (atomic_flag_test_and_set_explicit(&lock, memory_order_acquire))
            sched_yield();
        guarded++;
        atomic_flag_clear_explicit(&lock, memory_order_release);
        own_sum += ++own_count;
    }
    *(long long *)result = own_sum;
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    long long sums[THREADS];
    for (int i = 0; i < THREADS; i++)
        EXPECT(pthread_create(&threads[i], NULL, work, &sums[i]) == 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        EXPECT(sums[i] == 7 * ROUNDS + ROUNDS * (ROUNDS + 1) / 2);
    }
    EXPECT(own_count == 7 && own_sum == 0 && guarded == TOTAL);
    EXPECT(counters.up == (uint8_t)TOTAL && counters.down == (uint8_t)-TOTAL);
    EXPECT(counters.half == (uint16_t)(3 * TOTAL) && counters.word == 2 * TOTAL);
    EXPECT(counters.wide == (uint64_t)UINT32_MAX * TOTAL && counters.real == TOTAL / 2.0);
    return 0;
}
