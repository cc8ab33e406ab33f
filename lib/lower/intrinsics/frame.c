// Intrinsics that reach into stack frames: this function's, its callers', and its parent's.
#include "lower/intrinsics/target_intrinsics.h"
#include "machine/hardening.h"
#include "target/symbols.h"

enum { DEEPEST_FRAME = 4096 };

NodeId intrinsic_stack_save(const IntrinsicCall *call) {
    return dag_read_register(call->dag, call->dag->abi->frame->stack_pointer);
}

NodeId intrinsic_stack_restore(const IntrinsicCall *call) {
    Frame *frame = &call->dag->machine->frame;
    frame->has_dynamic_size = frame->keeps_frame_pointer = true;
    return dag_unary(call->dag, OP_SET_STACK_POINTER, VT_VOID, call->arguments[0]);
}

static NodeId load_from_frame(Dag *dag, NodeId frame, int offset) {
    Access record = access_aligned(frame, vt_bytes(dag->pointer_type));
    return dag_load(dag, dag->pointer_type, dag_access_at(dag, record, offset));
}

static NodeId frame_at_depth(Dag *dag, uint64_t depth) {
    if (depth > DEEPEST_FRAME)
        dag_unsupported(dag, "the address of so distant a frame");
    dag->machine->frame.keeps_frame_pointer = true;
    NodeId frame = dag_read_register(dag, dag->abi->frame->frame_pointer);
    // A back chain moves with the stack pointer, and an alloca may lie where it was.
    if (depth > 0 && dag->abi->saves_return_address_in_caller) {
        frame = dag_slot(dag, SLOT_INCOMING, 0);
        depth--;
    }
    for (; depth > 0; depth--)
        frame = load_from_frame(dag, frame, dag->abi->saved_frame_pointer_offset);
    return frame;
}

NodeId intrinsic_frame_address(const IntrinsicCall *call) {
    return frame_at_depth(call->dag, intrinsic_literal(call, 0));
}

NodeId intrinsic_return_address_place(const IntrinsicCall *call) {
    return call->dag->abi->find_return_address(call->dag);
}

// Any caller may have signed its own.
NodeId dag_return_address(Dag *dag, uint64_t depth) {
    const Abi *abi = dag->abi;
    MachineOpcode strip = find_own_instruction(dag, "strip_signature", dag->pointer_type);
    NodeId address =
        depth == 0
            ? load_from_frame(dag, abi->find_return_address(dag), 0)
            : load_from_frame(dag, frame_at_depth(dag, depth + abi->saves_return_address_in_caller),
                              abi->saved_return_address_offset);
    if (!strip || (depth == 0 && !machine_hardening(dag->machine)->signing))
        return address;
    return dag_instruction(dag, strip, dag->pointer_type, &address, 1);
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
    return frame_at_depth(call->dag, 0);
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

// ---- For unwinders ----

// The unwinder writes the handler's registers where this function's prologue saved its own.
NodeId intrinsic_return_to_handler(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    intrinsic_save_all_registers(call);
    dag->machine->frame.returns_to_handler = true;
    NodeId offset = dag_resize(dag, OP_SEXT, dag->pointer_type, call->arguments[0]);
    dag_add(dag, (Node){.opcode = OP_RETURN_TO_HANDLER, .operands = {offset, call->arguments[1]}});
    call->builder->block_has_ended = true;
    return NO_NODE;
}
