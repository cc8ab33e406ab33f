// Intrinsics that reach into stack frames: this function's, its callers', and its parent's.
#include "lower/helpers/frames.h"
#include "lower/intrinsics/intrinsics.h"
#include "machine/hardening.h"
#include "target/symbols.h"

NodeId intrinsic_stack_save(const IntrinsicCall *call) {
    return dag_read_register(call->dag, call->dag->abi->frame->stack_pointer);
}

NodeId intrinsic_stack_restore(const IntrinsicCall *call) {
    Frame *frame = &call->dag->machine->frame;
    frame->has_dynamic_size = frame->keeps_frame_pointer = true;
    return dag_unary(call->dag, OP_SET_STACK_POINTER, VT_VOID, call->arguments[0]);
}

NodeId intrinsic_frame_address(const IntrinsicCall *call) {
    return dag_frame_address(call->dag, intrinsic_literal(call, 0));
}

NodeId intrinsic_return_address_place(const IntrinsicCall *call) {
    return call->dag->abi->find_return_address(call->dag);
}

NodeId intrinsic_return_address(const IntrinsicCall *call) {
    return dag_return_address(call->dag, intrinsic_literal(call, 0));
}

NodeId intrinsic_dynamic_area_offset(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId area = dag_add(dag, (Node){.opcode = OP_DYNAMIC_AREA, .type = dag->pointer_type});
    return dag_resize(dag, OP_ZEXT, call->type,
                      dag_binary(dag, OP_SUB, area, intrinsic_stack_save(call)));
}

NodeId intrinsic_entry_stack_pointer(const IntrinsicCall *call) {
    return dag_slot(call->dag, SLOT_INCOMING, -call->dag->abi->frame->entry_frame_size);
}

NodeId intrinsic_canonical_frame_address(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    return dag_binary(dag, OP_ADD, dag_slot(dag, SLOT_INCOMING, 0),
                      dag_resize(dag, OP_SEXT, call->type, call->arguments[0]));
}

// ---- Locals that other functions reach, by way of a table of their offsets ----

NodeId intrinsic_local_address(const IntrinsicCall *call) {
    return dag_frame_address(call->dag, 0);
}

// A filter is given the frame that the unwinder knows its parent by, and that is the frame pointer.
NodeId intrinsic_recover_frame(const IntrinsicCall *call) {
    if (call->dag->target->platform->unwind_format != UNWIND_SEH)
        dag_unsupported(call->dag, "llvm.eh.recoverfp on this platform");
    return call->arguments[1];
}

NodeId intrinsic_exception_code(const IntrinsicCall *call) {
    ValueId token = operand_id(call->builder, call->instruction, 1);
    if (value_is_constant(token) ||
        call->builder->function->instructions.items[token].opcode != IR_CATCHPAD ||
        !call->builder->values[token])
        machine_fail_at(call->dag->machine, call->dag->origin,
                        "llvm.eh.exceptioncode needs a 'catchpad' under __C_specific_handler");
    return call->builder->values[token];
}

NodeId intrinsic_escape_locals(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    MachineFunction *machine = dag->machine;
    machine->frame.keeps_frame_pointer = true;
    if (machine->escaped_locals.count ||
        call->builder->block != call->builder->function->blocks.items)
        machine_fail_at(dag->machine, dag->origin,
                        "llvm.localescape may be called only once, in the entry block");
    for (uint32_t i = 0; i < call->argument_count; i++) {
        const Node *local = dag_at(dag, call->arguments[i]);
        bool is_null = dag_is_value(dag, call->arguments[i], 0); // where an alloca was deleted
        if (local->opcode != OP_SLOT && !is_null)
            dag_unsupported(
                dag,
                "escaping anything but a fixed alloca that is aligned to no more than the stack");
        array_push(dag->arena, &machine->escaped_locals,
                   is_null ? operand_none() : operand_slot((SlotId)local->value, local->offset));
    }
    return NO_NODE;
}

NodeId intrinsic_recover_local(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    const Constant *parent =
        value_constant(call->builder->function, operand_id(call->builder, call->instruction, 1));
    if (!parent || parent->kind != CONSTANT_GLOBAL || parent->global->kind != GLOBAL_FUNCTION ||
        !parent->global->is_definition)
        machine_fail_at(dag->machine, dag->origin,
                        "argument 1 of llvm.localrecover must be a function of this module");
    Access table =
        access_aligned(dag_symbol(dag, escaped_locals_label(dag->arena, parent->global), 0), 4);
    NodeId offset =
        dag_load(dag, VT_I32, dag_access_at(dag, table, 4 * (int64_t)intrinsic_literal(call, 2)));
    return dag_binary(dag, OP_ADD, call->arguments[1],
                      dag_resize(dag, OP_SEXT, call->type, offset));
}
