// Frames of many shapes, which touch as little of the stack as they can. Each calls the next.
#include "probed_frames.h"

#define ESCAPE(address) __asm__ volatile("" : : "r"(address) : "memory")
#define CALL_NEXT() (next->run(next + 1, size))

// The sizes lie on either side of the limits that the targets have.
#define EACH_SIZE(X) X(8) X(120) X(400) X(1008) X(1040) X(3960) X(4088) X(4104) X(9000) X(45000)

#define DEFINE(bytes)                                            \
    static void fixed_##bytes(const Step *next, size_t size) {   \
        char buffer[bytes];                                      \
        ESCAPE(buffer);                                          \
        CALL_NEXT();                                             \
        ESCAPE(buffer);                                          \
    }                                                            \
    static void leaf_##bytes(const Step *next, size_t size) {    \
        (void)next, (void)size;                                  \
        char buffer[bytes];                                      \
        ESCAPE(buffer);                                          \
        *(volatile char *)buffer = 1;                            \
    }                                                            \
    static void dynamic_##bytes(const Step *next, size_t size) { \
        char buffer[bytes];                                      \
        char variable[size];                                     \
        ESCAPE(buffer);                                          \
        ESCAPE(variable);                                        \
        CALL_NEXT();                                             \
        ESCAPE(variable);                                        \
    }
EACH_SIZE(DEFINE)

typedef struct Large {
    _Alignas(8192) char bytes[8192];
} Large;

static Large large;

__attribute__((noinline)) void receive(const Step *next, size_t size, Large copy) {
    ESCAPE(&copy);
    CALL_NEXT();
}

static void passes_copy(const Step *next, size_t size) {
    receive(next, size, large);
    ESCAPE(next);
}

static void aligns_locals(const Step *next, size_t size) {
    _Alignas(8192) char buffer[16];
    ESCAPE(buffer);
    ESCAPE(__builtin_alloca_with_align(size, 8192 * 8));
    CALL_NEXT();
    ESCAPE(buffer);
}

// An alloca of nearly the whole address space must meet the guard too.
static void wraps_round(const Step *next, size_t size) {
    (void)next;
    volatile char *variable = __builtin_alloca(-size);
    ESCAPE(variable);
}

#define LIST(bytes) {fixed_##bytes}, {leaf_##bytes}, {dynamic_##bytes},
const Step frames[] = {EACH_SIZE(LIST){passes_copy}, {aligns_locals}, {0}};
const Step endless_frame = {wraps_round}, last_frame = {leaf_8};
