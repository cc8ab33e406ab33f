// Which constants an instruction can hold, and how the others are put together.
#ifndef ISELC_AARCH64_IMMEDIATE_H
#define ISELC_AARCH64_IMMEDIATE_H

#include "aarch64/tables.h"
#include "arm_common/immediate.h"
#include "support/bits.h"

static inline uint64_t magnitude(int64_t value) {
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

// Twelve bits, perhaps shifted by twelve. A negative one goes with the opposite operation.
static inline bool is_arithmetic_immediate(int64_t value) {
    return !(magnitude(value) & ~UINT64_C(0xfff)) || !(magnitude(value) & ~UINT64_C(0xfff000));
}

// Whether the word repeats an element that is a rotated run of ones.
bool aarch64_is_logical_immediate(uint64_t value);

static inline bool is_logical_immediate32(int64_t value) {
    return aarch64_is_logical_immediate(replicate((uint64_t)value, 32));
}

static inline bool is_logical_immediate64(int64_t value) {
    return aarch64_is_logical_immediate((uint64_t)value);
}

// How many of the word's four 16-bit pieces are not zero.
static inline unsigned count_pieces(uint64_t value) {
    return !!(value & 0xffff) + !!(value >> 16 & 0xffff) + !!(value >> 32 & 0xffff) +
           !!(value >> 48);
}

// Whether one `mov` can make it.
static inline bool is_move_immediate32(int64_t value) {
    return count_pieces((uint32_t)value) <= 1 || count_pieces(~(uint32_t)value) <= 1 ||
           is_logical_immediate32(value);
}

static inline bool is_move_immediate64(int64_t value) {
    return count_pieces((uint64_t)value) <= 1 || count_pieces(~(uint64_t)value) <= 1 ||
           is_logical_immediate64(value);
}

// The word that one `mov` can make and that differs from `value` in the fewest pieces.
uint64_t aarch64_nearest_move_immediate(uint64_t value);

// How one instruction fills a vector with a repeated word.
typedef struct VectorImmediate {
    MachineOpcode opcode; // 0 if none can
    uint64_t value;       // for `fmov`, as float_immediate_code gives it
    unsigned shift;       // of the value, to the left
} VectorImmediate;

VectorImmediate aarch64_vector_immediate(uint64_t word);

#endif
