// What the builder and the legaliser need to know of AArch64.
#include "aarch64/hooks.h"

static bool is_address_mode(ValueType type, int shift, int64_t offset) {
    unsigned size = (unsigned)MIN(round_up_to_power_of_two(vt_bytes(type)), 16);
    if (shift < 0)
        return is_access_offset(offset, size);
    return offset == 0 && (shift == 0 || shift == (int)floor_log2(size));
}

static Writeback writeback(ValueType type, int64_t step) {
    return vt_bytes(type) <= 16 && fits_signed(step, 9) ? WRITEBACK_EITHER : WRITEBACK_NONE;
}

static AccessInstructions interleaved_access(ValueType field, unsigned count) {
#define ACCESS(n, lanes) \
    { I_LD##n##_##lanes, I_ST##n##_##lanes }
#define COUNTS(lanes) \
    { ACCESS(2, lanes), ACCESS(3, lanes), ACCESS(4, lanes) }
    static const AccessInstructions accesses[2][4][3] = {
        {COUNTS(8b), COUNTS(4h), COUNTS(2s)}, {COUNTS(16b), COUNTS(8h), COUNTS(4s), COUNTS(2d)}};
    return accesses[vt_bits(field) / 128][floor_log2(vt_width(field) / 8)][count - 2];
}

const LoweringHooks aarch64_lowering = {
    .float_predicates =
        (uint16_t) ~(1 << FLOAT_FALSE | 1 << FLOAT_TRUE | 1 << FLOAT_ONE | 1 << FLOAT_UEQ),
    .atomic_operations = 1 << ATOMIC_XCHG | 1 << ATOMIC_ADD | 1 << ATOMIC_SUB | 1 << ATOMIC_AND |
                         1 << ATOMIC_OR | 1 << ATOMIC_XOR,
    .coded_trap = I_CODED_TRAP,
    .strip_signature = I_XPACLRI,
    .is_address_mode = is_address_mode,
    .writeback = writeback,
    .interleaved_access = interleaved_access,
    .snippets = &aarch64_snippets,
};
