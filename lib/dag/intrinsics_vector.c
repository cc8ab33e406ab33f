// Intrinsics on vectors.
#include "dag/intrinsics.h"

NodeId intrinsic_reduce(const IntrinsicCall *call) {
    return dag_add(call->dag, (Node){OP_REDUCE, (uint8_t)call->variant, 0, call->type,
                                     .operands = {call->arguments[call->argument_count - 1]}});
}

NodeId intrinsic_reduce_in_order(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId result = call->arguments[0];
    NodeId vector = call->arguments[1];
    if (call->instruction->flags & INSTRUCTION_REASSOCIATE)
        return dag_binary(dag, call->variant, result, intrinsic_reduce(call));
    for (unsigned lane = 0; lane < vt_lanes(dag_type(dag, vector)); lane++)
        result = dag_binary(dag, call->variant, result, dag_extract_lane(dag, vector, lane));
    return result;
}
