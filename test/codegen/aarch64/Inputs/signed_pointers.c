// Compares iselc's build of signed_pointers.ll with llc's, in one process and so with the same
// keys.

#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) \
    ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))
#define BOTH(name, ...) uint64_t our_##name(__VA_ARGS__), their_##name(__VA_ARGS__)
#define AGREE(name, ...) CHECK(our_##name(__VA_ARGS__) == their_##name(__VA_ARGS__))

BOTH(sign, int, uint64_t, uint64_t);
BOTH(others, int, uint64_t, uint64_t);
BOTH(authenticate, uint64_t, uint64_t);
BOTH(authenticate_or_trap, uint64_t, uint64_t);
BOTH(resign, uint64_t, uint64_t);
BOTH(resign_or_trap, uint64_t, uint64_t);
BOTH(constant, int);
BOTH(local_constant, void);
BOTH(call, uint64_t, uint64_t);
BOTH(call_plainly, uint64_t, uint64_t);
BOTH(call_constant, void);

uint64_t variable[8];
static sigjmp_buf escape;

static void leave(int signal) {
    siglongjmp(escape, signal);
}

static uint64_t add_ten(uint64_t x) {
    return x + 10;
}

#define SIGN(key, pointer, discriminator)                               \
    ({                                                                  \
        uint64_t bits = (uint64_t)(pointer);                            \
        __asm__("pac" key " %0, %1" : "+r"(bits) : "r"(discriminator)); \
        bits;                                                           \
    })

// The signal that the function raises, or 0.
static int outcome(uint64_t (*function)(uint64_t, uint64_t), uint64_t a, uint64_t b) {
    int signal = sigsetjmp(escape, 1);
    if (!signal)
        function(a, b);
    return signal;
}

int main(void) {
    signal(SIGTRAP, leave);
    signal(SIGSEGV, leave);
    uint64_t pointer = (uint64_t)variable, changed = 0;
    for (uint64_t address = 0x1000; address < 0x1040; address += 8) {
        uint64_t blend = address | (uint64_t)42 << 48;
        for (int i = 0; i < 6; i++)
            AGREE(sign, i, pointer + address, address);
        uint64_t by_address = SIGN("da", pointer, address), by_blend = SIGN("db", pointer, blend);
        changed |= by_address ^ pointer;
        for (int i = 0; i < 4; i++)
            AGREE(others, i, by_address, address);
        CHECK(our_authenticate(by_blend, address) == pointer);
        CHECK(our_resign(by_address, address) == by_blend);
        CHECK(outcome(our_authenticate_or_trap, by_address, address) == 0);
        AGREE(resign_or_trap, by_address, address);

        uint64_t forged = by_address ^ (uint64_t)1 << 50;
        AGREE(authenticate, by_blend ^ (uint64_t)1 << 50, address);
        CHECK(our_resign(forged, address) == pointer);
        CHECK(outcome(our_authenticate_or_trap, forged, address) == SIGTRAP);
        CHECK(outcome(our_resign_or_trap, forged, address) == SIGTRAP);

        uint64_t callee = SIGN("ib", add_ten, blend);
        CHECK(our_call(callee, address) == 21);
        CHECK(outcome(our_call, callee ^ (uint64_t)1 << 50, address) == SIGSEGV);
    }
    CHECK(changed); // or the processor does not sign
    for (int i = 0; i < 4; i++)
        AGREE(constant, i);
    CHECK(our_local_constant() == 70000);
    CHECK(our_call_plainly(SIGN("ia", add_ten, 0L), SIGN("ia", add_ten, 1234L)) == 21);
    CHECK(our_call_constant() == 42);
}
