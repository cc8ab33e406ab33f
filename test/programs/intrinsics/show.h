// Prints an expression with a hash of what it gives for many `a`, `b` and `c`.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static volatile uint64_t inputs[] = {
    0,         3, 0x7fff80007fff8000, 0x8000000080008000, 0x123456789abcdef1, 0xfedcba9876543211,
    UINT64_MAX};
enum { INPUT_COUNT = sizeof inputs / sizeof *inputs };

static uint64_t mixed(uint64_t hash, const void *result, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)result)[i]) * 0x100000001b3;
    return hash;
}

#define SHOW(Type, expression)                                                         \
    do {                                                                               \
        uint64_t hash = 0;                                                             \
        for (int i = 0; i < INPUT_COUNT * INPUT_COUNT; i++) {                          \
            Type a = (Type)inputs[i / INPUT_COUNT], b = (Type)inputs[i % INPUT_COUNT]; \
            Type c = (Type)inputs[i * 3 % INPUT_COUNT];                                \
            (void)a, (void)b, (void)c;                                                 \
            __auto_type result = (expression);                                         \
            hash = mixed(hash, &result, sizeof result);                                \
        }                                                                              \
        printf("%016llx %s\n", (unsigned long long)hash, #expression);                 \
    } while (0)
