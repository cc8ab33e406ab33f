// Follows the saved frame pointers, wherever the target keeps them.
#include "lower/helpers/frames.h"
#include "lower/helpers/target_nodes.h"
#include "machine/hardening.h"

enum { DEEPEST_FRAME = 4096 };

static NodeId load_from_frame(Dag *dag, NodeId frame, int offset) {
    Access record = access_aligned(frame, vt_bytes(dag->pointer_type));
    return dag_load(dag, dag->pointer_type, dag_access_at(dag, record, offset));
}

NodeId dag_frame_address(Dag *dag, uint64_t depth) {
    if (depth > 0 && dag->abi->lacks_frame_chain)
        return dag_constant(dag, dag->pointer_type, 0);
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

// Where the target signs return addresses, the signature is stripped. Any caller may have signed
// its own, even if this function does not.
NodeId dag_return_address(Dag *dag, uint64_t depth) {
    const Abi *abi = dag->abi;
    if (depth > 0 && abi->lacks_frame_chain)
        return dag_constant(dag, dag->pointer_type, 0);
    MachineOpcode strip = find_own_instruction(dag, "strip_signature", dag->pointer_type);
    NodeId address =
        depth == 0
            ? load_from_frame(dag, abi->find_return_address(dag), 0)
            : load_from_frame(dag,
                              dag_frame_address(dag, depth + abi->saves_return_address_in_caller),
                              abi->saved_return_address_offset);
    if (!strip || (depth == 0 && !machine_hardening(dag->machine)->signing))
        return address;
    return dag_instruction(dag, strip, dag->pointer_type, &address, 1);
}
