// An operand may be in a register that compiled code has its own use for, and a clobber may name
// one. The operand arrives intact, and the code afterwards finds its frame and its globals.
// cflags: -Wno-inline-asm
#include <stdint.h>

#include "../intrinsics/check.h"

#if defined __x86_64__
#define FRAME "rbp"
#define SCRATCH "r11"
#define MOVE(to, from) "mov " from ", " to "\n"
#define CLEAR_FRAME "xor %%ebp, %%ebp\n"
#define JUMP "jmp"
#elif defined __aarch64__
#define FRAME "x29"
#define SCRATCH "x16"
#define MOVE(to, from) "mov " to ", " from "\n"
#define CLEAR_FRAME "mov x29, #0\n"
#define JUMP "b"
#elif defined __arm__
#define FRAME "r11"
#define SCRATCH "r12"
#define MOVE(to, from) "mov " to ", " from "\n"
#define CLEAR_FRAME "mov r11, #0\n"
#define JUMP "b"
#elif defined __riscv
#define FRAME "s0"
#define SCRATCH "t1"
#define MOVE(to, from) "mv " to ", " from "\n"
#define CLEAR_FRAME "li s0, 0\n"
#define JUMP "j"
#else
#define FRAME "r31"
#define SCRATCH "r0"
#define MOVE(to, from) "mr " to ", " from "\n"
#define CLEAR_FRAME "li 31, 0\n"
#define JUMP "b"
#endif

#define SEPARATE __attribute__((noinline))

static volatile intptr_t length = 24;

// With an array of unknown size, locals are found by the frame pointer.
static SEPARATE intptr_t clobber_frame_pointer(intptr_t value) {
    volatile intptr_t kept = value;
    volatile char array[length];
    array[0] = 1;
    __asm__ volatile(CLEAR_FRAME ::: FRAME, "cc");
    return kept + array[0];
}

static SEPARATE intptr_t through_frame_pointer(intptr_t value) {
    volatile intptr_t kept = 100;
    volatile char array[length];
    array[0] = 1;
    intptr_t seen, local = 5;
    register intptr_t operand __asm__(FRAME) = value;
    __asm__ volatile(MOVE("%0", "%1") MOVE("%1", "%2")
                     : "=&r"(seen), "+r"(operand)
                     : "r"((intptr_t)1000), "m"(local));
    intptr_t result = operand;
    return seen + result + kept + array[0];
}

static SEPARATE intptr_t jump_without_frame_pointer(intptr_t value) {
    volatile intptr_t kept = value;
    volatile char array[length];
    array[0] = 1;
    __asm__ goto(CLEAR_FRAME JUMP " %l0" ::: FRAME, "cc" : taken);
    return 0;
taken:
    return kept + array[0];
}

// The addresses and the output are too far up the frame to be reached without a scratch register.
static SEPARATE intptr_t through_scratch_register(intptr_t value) {
    char buffer[70000];
    volatile intptr_t far[9000];
    intptr_t seen, address;
    register intptr_t operand __asm__(SCRATCH) = value;
    __asm__ volatile(MOVE("%0", "%2") MOVE("%1", "%3") MOVE("%2", "%4")
                     : "=&r"(seen), "=&r"(address), "+r"(operand)
                     : "r"(buffer + 40000), "r"(buffer + 50000)
                     : "memory");
    intptr_t result = operand;
    far[8999] = seen;
    return far[8999] + (result - address);
}

static SEPARATE intptr_t scratch_output_at_label(intptr_t value) {
    register intptr_t operand __asm__(SCRATCH);
    __asm__ goto(MOVE("%0", "%1") JUMP " %l2" : "=r"(operand) : "r"(value) : : taken);
    return 0;
taken:
    return operand;
}

#ifdef __powerpc64__
static __thread volatile intptr_t per_thread = 3;

static SEPARATE intptr_t clobber_pointers_to_data(void) {
    __asm__ volatile("li 2, 0\nli 13, 0" ::: "r2", "r13", "memory");
    return length + per_thread;
}
#endif

int main(void) {
    CHECK(clobber_frame_pointer(6) == 7);
    CHECK(through_frame_pointer(10) == 1111);
    CHECK(jump_without_frame_pointer(6) == 7);
    CHECK(through_scratch_register(3) == 10003);
    CHECK(scratch_output_at_label(42) == 42);
#ifdef __powerpc64__
    CHECK(clobber_pointers_to_data() == 27);
#endif
    return 0;
}
