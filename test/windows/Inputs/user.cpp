// Uses library.cpp. It is compiled twice, and only the copy with MAIN has a main function.
#define SHARED __declspec(dllimport)
#include "shared.h"

// Both objects have a copy of each of these, of which one must serve.
inline Announcer shared_announcer("shared");
inline thread_local int per_thread = 5;

inline int &shared_count() {
    static int count;
    return count;
}

struct Triangle : Shape {
    int sides() const override {
        return 3;
    }
};

int other_object();

#ifdef MAIN
extern "C" {
void *CreateThread(void *, __SIZE_TYPE__, unsigned (*)(void *), void *, unsigned, unsigned *);
unsigned WaitForSingleObject(void *, unsigned);
__attribute__((weak)) int missing();
extern int undeclared;
}

__attribute__((weak, noinline)) int overridden() {
    return 1;
}

__attribute__((weak, noinline)) int left_alone() {
    return 2;
}

static Announcer first("first"), second("second");
__attribute__((init_priority(500))) static Announcer earlier("earlier");
__attribute__((init_priority(300))) static Announcer earliest("earliest");

static unsigned in_thread(void *) {
    return (unsigned)printf("thread %d %d\n", count_calls(), per_thread);
}

int main() {
    shared_count()++, per_thread++, counter++;
    int other = other_object();
    printf("\nshared %d %d %d\n", other, counter, count_calls());
    WaitForSingleObject(CreateThread(nullptr, 0, in_thread, nullptr, 0, nullptr), -1U);
    printf("weak %d %d %d\n", missing ? missing() : 0, overridden(), left_alone());

    Shape square;
    Triangle triangle;
    Shape *volatile shapes[] = {&square, &triangle};
    int (Shape::*volatile member)() const = &Shape::sides;
    printf("sides %d %d\n", shapes[0]->sides(), (shapes[1]->*member)());

    Floats one = {1, 2, 3, 4};
    Pair pair = vectors(1, {one, one * 2}, one * 3, {one * 4, one * 5}, 6, 7, one * 8, 9);
    printf("calls %g %g %g %g %d\n", mix(1, 2, {{3, 4, 5}}, 6, 7, 8),
           sum(3, 1.5, 2, 2.5, 4, 3.5, 6), pair.first[1], pair.second[3],
           (int)quotient((__int128)21 << 70, (__int128)7 << 70));
#ifdef __MINGW32__
    printf("imported automatically %d\n", undeclared);
#endif
}
#else
int overridden() {
    return 10;
}

int other_object() {
    return ++shared_count() * 100 + per_thread;
}
#endif
