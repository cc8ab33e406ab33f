// The comparisons, atomic operations and address modes that PowerPC has.
#include "ppc64le/hooks.h"

static bool is_address_mode(ValueType type, int shift, int64_t offset) {
    if (offset == 0)
        return shift <= 0;
    AddressForm form = vt_bytes(type) == 16 ? FORM_X : type == VT_I64 ? FORM_DS : FORM_D;
    return shift < 0 && ppc64le_offset_fits(form, offset);
}

static Writeback writeback(ValueType type, int64_t step) {
    return !vt_is_vector(type) && is_address_mode(type, -1, step) ? WRITEBACK_BEFORE
                                                                  : WRITEBACK_NONE;
}

const LoweringHooks ppc64le_lowering = {
    .float_predicates = UINT16_MAX & ~(1 << FLOAT_FALSE | 1 << FLOAT_TRUE),
    .atomic_operations = 1 << ATOMIC_XCHG | 1 << ATOMIC_ADD | 1 << ATOMIC_SUB | 1 << ATOMIC_AND |
                         1 << ATOMIC_NAND | 1 << ATOMIC_OR | 1 << ATOMIC_XOR,
    .is_address_mode = is_address_mode,
    .writeback = writeback,
};
