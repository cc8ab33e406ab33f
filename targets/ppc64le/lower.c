// What the legaliser and the builder need to know of PowerPC.
#include "dag/dag.h"
#include "machine/hardening.h"
#include "ppc64le/hooks.h"

// The prologue saves the link register in the caller's frame, if the function has calls.
static NodeId find_return_address(Dag *dag) {
    dag->machine->frame.has_calls = true;
    return dag_slot(dag, SLOT_INCOMING, LINK_SAVE_OFFSET);
}

// glibc keeps it in the thread's control block.
static NodeId load_stack_guard(Dag *dag) {
    enum { USUAL_OFFSET = -0x7010 };
    const StackGuard *guard = &machine_hardening(dag->machine)->guard;
    if (guard->place == GUARD_SYSTEM_REGISTER || guard->symbol ||
        (guard->base.length && !text_is(guard->base, "r13")))
        refuse_stack_guard(dag->machine);
    Access base = {dag_read_register(dag, REG_R13), 3, NODE_VOLATILE};
    return dag_load(dag, VT_I64,
                    dag_access_at(dag, base, guard->has_offset ? guard->offset : USUAL_OFFSET));
}

static NodeId read_thread_pointer(Dag *dag) {
    return dag_read_register(dag, REG_R13);
}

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
    .long_double = VT_DOUBLE_DOUBLE,
    .find_return_address = find_return_address,
    .read_thread_pointer = read_thread_pointer,
    .load_stack_guard = load_stack_guard,
    .saved_frame_pointer_offset = BACK_CHAIN_OFFSET,
    .saved_return_address_offset = LINK_SAVE_OFFSET,
    .saves_return_address_in_caller = true,
    .is_address_mode = is_address_mode,
    .writeback = writeback,
    .snippets = &ppc64le_snippets,
};
