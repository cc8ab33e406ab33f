// What x86-64 tells the builder and the legaliser.
#include "x86_64/hooks.h"

static bool is_address_mode(ValueType type, int shift, int64_t offset) {
    (void)type;
    return shift <= 3 && fits_signed(offset, 32);
}

static AccessInstructions masked_access(ValueType type, FeatureSet features) {
    static const AccessInstructions accesses[2][2] = {
        {{I_MASKMOVPSm, I_MASKMOVPS_to}, {I_MASKMOVPDm, I_MASKMOVPD_to}},
        {{I_YMASKMOVPSm, I_YMASKMOVPS_to}, {I_YMASKMOVPDm, I_YMASKMOVPD_to}}};
    if (!(features & FEATURE_AVX) || vt_width(type) < 32)
        return (AccessInstructions){0, 0};
    return accesses[vt_bits(type) / 256][vt_width(type) / 64];
}

const LoweringHooks x86_64_lowering = {
    .float_predicates = (uint16_t) ~(1U << FLOAT_FALSE | 1U << FLOAT_TRUE),
    .atomic_operations = 1U << ATOMIC_XCHG | 1U << ATOMIC_ADD | 1U << ATOMIC_SUB |
                         1U << ATOMIC_AND | 1U << ATOMIC_OR | 1U << ATOMIC_XOR,
    .coded_trap = I_CODED_TRAP,
    .slow_indirect_jumps = FEATURE_RETPOLINE_INDIRECT_BRANCHES,
    .is_address_mode = is_address_mode,
    .masked_access = masked_access,
    .snippets = &x86_64_snippets,
};
