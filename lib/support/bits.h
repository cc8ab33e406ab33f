// Small operations on 64-bit words.
#ifndef ISELC_SUPPORT_BITS_H
#define ISELC_SUPPORT_BITS_H

#include <stdbool.h>
#include <stdint.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define SWAP(a, b)                    \
    do {                              \
        __typeof__(a) swapped_ = (a); \
        (a) = (b);                    \
        (b) = swapped_;               \
    } while (0)

// The lowest `width` bits set; all of them from 64 on.
static inline uint64_t low_mask(unsigned width) {
    return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}

static inline int64_t sign_extend(uint64_t value, unsigned width) {
    return width >= 64 ? (int64_t)value : (int64_t)(value << (64 - width)) >> (64 - width);
}

static inline bool fits_signed(int64_t value, unsigned width) {
    return sign_extend((uint64_t)value, width) == value;
}

static inline bool fits_unsigned(int64_t value, unsigned width) {
    return ((uint64_t)value & ~low_mask(width)) == 0;
}

static inline unsigned trailing_zeros(uint64_t value) {
    return value ? (unsigned)__builtin_ctzll(value) : 64;
}

static inline unsigned leading_zeros(uint64_t value) {
    return value ? (unsigned)__builtin_clzll(value) : 64;
}

static inline unsigned count_ones(uint64_t value) {
    return (unsigned)__builtin_popcountll(value);
}

static inline bool is_power_of_two(uint64_t value) {
    return value && !(value & (value - 1));
}

// Whether the value is 2^n - 1 for some n > 0.
static inline bool is_low_mask(uint64_t value) {
    return value && !(value & (value + 1));
}

// Whether the set bits form one unbroken run.
static inline bool is_run_of_ones(uint64_t value) {
    return value && is_low_mask(value | (value - 1));
}

// The value must not be zero.
static inline unsigned floor_log2(uint64_t value) {
    return 63 - (unsigned)__builtin_clzll(value);
}

static inline unsigned ceil_log2(uint64_t value) {
    return value <= 1 ? 0 : floor_log2(value - 1) + 1;
}

static inline uint64_t round_up_to_power_of_two(uint64_t value) {
    return UINT64_C(1) << ceil_log2(value);
}

// The alignment is a power of two.
static inline uint64_t align_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline uint64_t divide_rounding_up(uint64_t value, uint64_t divisor) {
    return (value + divisor - 1) / divisor;
}

// `condition ? value : 0`, computed with a mask. It is for conditions that the processor cannot
// predict, such as those of a binary search, where a compiler might otherwise emit a branch.
static inline uint32_t branchless_or_zero(bool condition, uint32_t value) {
    return value & -(uint32_t)condition;
}

// Folds a word into a hash. The high bits of the result are the well mixed ones.
static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    return (((hash << 23) | (hash >> 41)) ^ word) * UINT64_C(0x9e3779b97f4a7c15);
}

// Bits `start` to `start + width` of a little-endian array of words, for a width of at most 64.
static inline uint64_t words_extract(const uint64_t *words, uint64_t start, unsigned width) {
    unsigned shift = start % 64;
    uint64_t bits = words[start / 64] >> shift;
    if (shift + width > 64)
        bits |= words[start / 64 + 1] << (64 - shift);
    return bits & low_mask(width);
}

// The inverse of words_extract, for a field that is still zero.
static inline void words_deposit(uint64_t *words, uint64_t start, unsigned width, uint64_t bits) {
    unsigned shift = start % 64;
    bits &= low_mask(width);
    words[start / 64] |= bits << shift;
    if (shift + width > 64)
        words[start / 64 + 1] |= bits >> (64 - shift);
}

#endif
