// Functions that need an aligned stack, and a way to call them with a misaligned one.
#include <stdarg.h>
#include <stdint.h>

typedef int Vector __attribute__((vector_size(16)));
#define APART __attribute__((noinline))

static volatile Vector input = {1, 2, 3, 4};

static uintptr_t hidden(void *address) {
    __asm__ volatile("" : "+r"(address) : : "memory");
    return (uintptr_t)address;
}

APART static int local_is_aligned(void) {
    _Alignas(16) char local[16];
    return hidden(local) % 16 == 0;
}

APART static int spills_vectors(void) {
    Vector kept = input, other = input;
    local_is_aligned();
    return (input + kept - other)[3] == 4;
}

APART static Vector sum_of(int count, ...) {
    va_list list;
    va_start(list, count);
    Vector sum = {0};
    while (count--)
        sum += va_arg(list, Vector);
    va_end(list);
    return sum;
}

APART static int passes_vectors(void) {
    Vector v = input;
    return sum_of(10, v, v, v, v, v, v, v, v, v, v)[1] == 20;
}

// Calls the function with the stack pointer this far below a multiple of 16.
APART static int call_at(long offset, int (*function)(void)) {
    int result;
    __asm__ volatile("movq %%rsp, %%rbx; subq $256, %%rsp; andq $-16, %%rsp; subq %%rsi, %%rsp;"
                     "callq *%%rdi; movq %%rbx, %%rsp"
                     : "=a"(result), "+S"(offset), "+D"(function)
                     :
                     : "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "memory");
    return result;
}

// The number of the first check that fails, or 0.
static int check_either_alignment(void) {
    int (*const checks[])(void) = {local_is_aligned, spills_vectors, passes_vectors};
    for (int i = 0; i < 3; i++)
        if (!call_at(0, checks[i]) || !call_at(8, checks[i]))
            return 1 + i;
    return 0;
}
