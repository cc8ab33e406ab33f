// The intrinsics of AArch64 that are more than an instruction.
#include "aarch64/hooks.h"
#include "lower/intrinsics/target_intrinsics.h"

// The variant's low byte is the operation, and the next says how the result is extended.
NodeId aarch64_reduce(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    Node reduction = {.opcode = OP_REDUCE,
                      .variant = (uint8_t)call->variant,
                      .type = vt_element(dag_type(dag, call->arguments[0])),
                      .operands = {call->arguments[0]}};
    return dag_resize(dag, call->variant >> 8, call->type, dag_add(dag, reduction));
}
