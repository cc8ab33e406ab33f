// The comparisons, atomic operations and address modes that AArch64 has.
#include "aarch64/hooks.h"

static bool is_address_mode(ValueType type, int shift, int64_t offset) {
    if (vt_is_scalable(type))
        return offset == 0 && (shift < 0 || UINT64_C(8) << shift == vt_width(type));
    unsigned size = (unsigned)MIN(round_up_to_power_of_two(vt_bytes(type)), 16);
    if (shift < 0)
        return is_access_offset(offset, size);
    return offset == 0 && (shift == 0 || shift == (int)floor_log2(size));
}

static Writeback writeback(ValueType type, int64_t step) {
    return !vt_is_scalable(type) && vt_bytes(type) <= 16 && fits_signed(step, 9) ? WRITEBACK_EITHER
                                                                                 : WRITEBACK_NONE;
}

const LoweringHooks aarch64_lowering = {
    .float_predicates = TESTABLE_FLOAT_PREDICATES,
    .atomic_operations = 1 << ATOMIC_XCHG | 1 << ATOMIC_ADD | 1 << ATOMIC_SUB | 1 << ATOMIC_AND |
                         1 << ATOMIC_OR | 1 << ATOMIC_XOR,
    .is_address_mode = is_address_mode,
    .writeback = writeback,
};
