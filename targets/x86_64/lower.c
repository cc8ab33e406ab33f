// What x86-64 tells the builder and the legaliser.
#include "dag/target_intrinsics.h"
#include "x86_64/hooks.h"

static NodeId find_return_address(Dag *dag) {
    return dag_slot(dag, SLOT_INCOMING, -8);
}

static NodeId load_stack_guard(Dag *dag) {
    return dag_instruction(dag, I_STACK_GUARD, VT_I64, NULL, 0);
}

static bool is_address_mode(ValueType type, int shift, int64_t offset) {
    (void)type;
    return shift <= 3 && fits_signed(offset, 32);
}

const LoweringHooks x86_64_lowering = {
    .float_predicates = (uint16_t) ~(1U << FLOAT_FALSE | 1U << FLOAT_TRUE),
    .atomic_operations = 1U << ATOMIC_XCHG | 1U << ATOMIC_ADD | 1U << ATOMIC_SUB |
                         1U << ATOMIC_AND | 1U << ATOMIC_OR | 1U << ATOMIC_XOR,
    .long_double = VT_F80,
    .find_return_address = find_return_address,
    .load_stack_guard = load_stack_guard,
    .saved_frame_pointer_offset = 0,
    .saved_return_address_offset = 8,
    .is_address_mode = is_address_mode,
    .snippets = &x86_64_snippets,
};
