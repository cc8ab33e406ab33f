// The comparisons, atomic operations and address modes that x86-64 has.
#include "x86_64/hooks.h"

static bool is_address_mode(ValueType type, int shift, int64_t offset) {
    (void)type;
    return shift <= 3 && fits_signed(offset, 32);
}

const LoweringHooks x86_64_lowering = {
    .float_predicates = (uint16_t) ~(1U << FLOAT_FALSE | 1U << FLOAT_TRUE),
    .atomic_operations = 1U << ATOMIC_XCHG | 1U << ATOMIC_ADD | 1U << ATOMIC_SUB |
                         1U << ATOMIC_AND | 1U << ATOMIC_OR | 1U << ATOMIC_XOR,
    .is_address_mode = is_address_mode,
};
