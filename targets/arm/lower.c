// The comparisons, atomic operations and address modes that ARM has.
#include "arm/hooks.h"
#include "arm/rules.h"

static bool is_address_mode(ValueType type, int shift, int64_t offset) {
    if (vt_is_vector(type))
        return shift < 0 && offset == 0;
    AddressMode mode = vt_is_float(type)                 ? MODE_FLOAT
                       : type == VT_I8 || type == VT_I32 ? MODE_WORD
                                                         : MODE_HALF;
    if (shift < 0)
        return mode_reaches(mode, offset);
    return offset == 0 && (mode == MODE_WORD || (type == VT_I16 && shift == 0));
}

static Writeback writeback(ValueType type, int64_t step) {
    return type <= VT_I32 && vt_is_integer(type) && is_address_mode(type, -1, step)
               ? WRITEBACK_EITHER
               : WRITEBACK_NONE;
}

const LoweringHooks arm_lowering = {
    .float_predicates = TESTABLE_FLOAT_PREDICATES,
    .atomic_operations = 1 << ATOMIC_XCHG | 1 << ATOMIC_ADD | 1 << ATOMIC_SUB | 1 << ATOMIC_AND |
                         1 << ATOMIC_OR | 1 << ATOMIC_XOR,
    .float_access_alignment = 4,
    .is_address_mode = is_address_mode,
    .writeback = writeback,
};
