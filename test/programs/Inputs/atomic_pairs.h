// Threads add to both words of one atomic number, and never see the two differ.
#include <pthread.h>

#include "expect.h"

enum { THREADS = 3, ROUNDS = 5001 };

typedef unsigned __int128 Pair;

static const Pair one_each = (Pair)1 << 64 | 1;
static Pair shared;

static void *work(void *unused) {
    for (int round = 0; round < ROUNDS; round++) {
        __atomic_fetch_add(&shared, one_each, __ATOMIC_SEQ_CST);
        Pair seen = __atomic_load_n(&shared, __ATOMIC_ACQUIRE);
        EXPECT(seen >> 64 == (unsigned long)seen);
    }
    return unused;
}

int main(void) {
    __atomic_store_n(&shared, 7 * one_each, __ATOMIC_SEQ_CST);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        EXPECT(pthread_create(&threads[i], NULL, work, NULL) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);

    const Pair total = (THREADS * ROUNDS + 7) * one_each;
    for (int word = 0; word < 2; word++) {
        Pair guess = total ^ (Pair)1 << 64 * word;
        EXPECT(!__atomic_compare_exchange_n(&shared, &guess, 0, 0, __ATOMIC_SEQ_CST,
                                            __ATOMIC_SEQ_CST));
        EXPECT(guess == total);
    }
    EXPECT(__atomic_exchange_n(&shared, 5, __ATOMIC_SEQ_CST) == total);
    EXPECT(shared == 5);
}
