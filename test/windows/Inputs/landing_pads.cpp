// Leaves frames by longjmp and by exceptions, both of which Windows' unwinder carries out.
#include <setjmp.h>
#include <stdio.h>

static jmp_buf buffer;

struct Noisy {
    ~Noisy() {
        printf("destroyed, ");
    }
};

__attribute__((noinline)) static void descend(int depth) {
    volatile char large[5000];
    large[0] = 3;
    if (depth == 0)
        longjmp(buffer, large[0]);
    descend(depth - 1);
    large[1] = 0;
}

template <class T> __attribute__((noinline)) void fail(T value) {
    Noisy noisy;
    throw value;
}

int main() {
    switch (setjmp(buffer)) {
    case 0: descend(4); break;
    case 3: printf("jumped 3, ");
    }
    try {
        try {
            fail(7);
        } catch (int number) {
            Noisy noisy;
            printf("caught %d, ", number);
            throw;
        }
    } catch (int number) {
        printf("again %d\n", number);
    }
}
