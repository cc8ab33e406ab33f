// What x86-64 tells the builder and the legaliser.
#include "dag/dag.h"
#include "x86_64/hooks.h"

static bool build_intrinsic(Dag *dag, Text name, const NodeId *arguments, NodeId *results) {
    static const struct {
        const char *name;
        uint32_t argument_count;
        ValueType result;
    } intrinsics[] = {
        [TARGET_PAUSE] = {"llvm.x86.sse2.pause", 0, VT_VOID},
        [TARGET_LFENCE] = {"llvm.x86.sse2.lfence", 0, VT_VOID},
        [TARGET_SFENCE] = {"llvm.x86.sse.sfence", 0, VT_VOID},
        [TARGET_MFENCE] = {"llvm.x86.sse2.mfence", 0, VT_VOID},
        [TARGET_RDTSC] = {"llvm.x86.rdtsc", 0, VT_I64},
        [TARGET_XGETBV] = {"llvm.x86.xgetbv", 1, VT_I64},
    };
    for (size_t which = 0; which < COUNT_OF(intrinsics); which++) {
        if (!text_is(name, intrinsics[which].name))
            continue;
        NodeList *list = dag_new_list(dag, intrinsics[which].argument_count);
        for (uint32_t index = 0; index < list->count; index++)
            list->items[index] = arguments[index];
        ValueType type = intrinsics[which].result;
        NodeId node = dag_add(
            dag,
            (Node){.opcode = OP_TARGET, .variant = (uint8_t)which, .type = type, .list = list});
        if (type != VT_VOID)
            results[0] = node;
        return true;
    }
    return false;
}

static NodeId find_return_address(Dag *dag) {
    return dag_slot(dag, SLOT_INCOMING, -8);
}

static NodeId load_stack_guard(Dag *dag) {
    return dag_add(dag,
                   (Node){OP_TARGET, TARGET_STACK_GUARD, 0, VT_I64, .list = dag_new_list(dag, 0)});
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
    .build_intrinsic = build_intrinsic,
    .find_return_address = find_return_address,
    .load_stack_guard = load_stack_guard,
    .saved_frame_pointer_offset = 0,
    .saved_return_address_offset = 8,
    .is_address_mode = is_address_mode,
    .snippets = &x86_64_snippets,
};
