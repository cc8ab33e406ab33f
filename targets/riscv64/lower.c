// The comparisons, atomic operations and address modes that RISC-V has.
#include "riscv64/hooks.h"

static bool is_address_mode(ValueType type, int shift, int64_t offset) {
    (void)type;
    return shift < 0 && is_immediate(offset);
}

const LoweringHooks riscv64_lowering = {
    .float_predicates = UINT16_MAX & ~(1 << FLOAT_FALSE | 1 << FLOAT_TRUE),
    .atomic_operations = 1 << ATOMIC_XCHG | 1 << ATOMIC_ADD | 1 << ATOMIC_SUB | 1 << ATOMIC_AND |
                         1 << ATOMIC_OR | 1 << ATOMIC_XOR | 1 << ATOMIC_MAX | 1 << ATOMIC_MIN |
                         1 << ATOMIC_UMAX | 1 << ATOMIC_UMIN,
    .has_only_word_atomics = true,
    .prefers_sign_extension = true,
    .is_address_mode = is_address_mode,
};
