// Intrinsics that reach frames and registers.
// cflags: -fno-omit-frame-pointer -Wno-frame-address
#include <stdint.h>

#include "check.h"

#define APART __attribute__((noinline, disable_tail_calls)) static

int set_jump(void **buffer) INTRINSIC("eh.sjlj.setjmp");
void long_jump(void **buffer) INTRINSIC("eh.sjlj.longjmp");
void *stack_save(void) INTRINSIC("stacksave.p0");
void **return_address_place(void) INTRINSIC("addressofreturnaddress.p0");

#ifdef __x86_64__
register uintptr_t stack_pointer __asm__("rsp");
#elif defined __powerpc__
register uintptr_t stack_pointer __asm__("r1");
#else
register uintptr_t stack_pointer __asm__("sp");
#endif

static void *buffer[5];
static volatile int seed = 3;

APART void *callers_return_address(void) {
    return __builtin_return_address(1);
}

APART void test_return_addresses(void) {
    CHECK(__builtin_return_address(0) == *return_address_place());
#ifdef _WIN32 // whose frames form no chain
    CHECK(callers_return_address() == NULL);
#else
    CHECK(__builtin_return_address(0) == callers_return_address());
#endif
}

// Fills the registers that a call preserves, and leaves without putting them back.
APART void jump_back(void) {
    int a = seed, b = seed * 5, c = seed * 7, d = seed * 11;
    double e = seed * 1.5;
    fflush(stdout);
    seed = (int)((a ^ b ^ c ^ d) * e) & 0;
    long_jump(buffer);
}

APART int test_jump(void) {
    int before = seed;
    buffer[0] = __builtin_frame_address(0);
    buffer[2] = stack_save();
    if (set_jump(buffer))
        return before;
    jump_back();
    return -1;
}

APART void test_registers(void) {
    char local;
    __builtin_unwind_init();
    CHECK(stack_pointer == (uintptr_t)stack_save() && (uintptr_t)&local - stack_pointer < 1000);
#ifndef _WIN32
    static _Thread_local char thread_byte;
    CHECK(labs((char *)__builtin_thread_pointer() - &thread_byte) < 0x10000);
#endif
    uint64_t start = __builtin_readcyclecounter();
    CHECK(__builtin_readcyclecounter() >= start);
}

int main(void) {
    int a = seed * 13, b = seed * 17;
    double c = seed * 0.5;
    test_return_addresses();
    CHECK(test_jump() == 3 && a == 39 && b == 51 && c == 1.5);
    test_registers();
    return 0;
}
