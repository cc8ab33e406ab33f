// What x86-64 tells the builder and the legaliser.
#include "lower/intrinsics/target_intrinsics.h"
#include "machine/hardening.h"
#include "x86_64/hooks.h"

static NodeId find_return_address(Dag *dag) {
    return dag_slot(dag, SLOT_INCOMING, -8);
}

static NodeId load_stack_guard(Dag *dag) {
    const StackGuard *guard = &machine_hardening(dag->machine)->guard;
    if (guard->place == GUARD_SYSTEM_REGISTER ||
        (guard->base.length && !text_is(guard->base, "fs") && !text_is(guard->base, "gs")))
        refuse_stack_guard(dag->machine);
    return dag_instruction(dag, I_STACK_GUARD, VT_I64, NULL, 0);
}

static NodeId read_thread_pointer(Dag *dag) {
    return dag_instruction(dag, I_THREAD_POINTER, VT_I64, NULL, 0);
}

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
    .long_double = VT_F80,
    .find_return_address = find_return_address,
    .read_thread_pointer = read_thread_pointer,
    .load_stack_guard = load_stack_guard,
    .call_probe = I_CALL_PROBE,
    .coded_trap = I_CODED_TRAP,
    .slow_indirect_jumps = FEATURE_RETPOLINE_INDIRECT_BRANCHES,
    .saved_frame_pointer_offset = 0,
    .saved_return_address_offset = 8,
    .is_address_mode = is_address_mode,
    .masked_access = masked_access,
    .snippets = &x86_64_snippets,
};
