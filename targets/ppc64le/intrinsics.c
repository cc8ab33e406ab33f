// The intrinsics of PowerPC that are more than an instruction.
#include "lower/intrinsics/intrinsics.h"
#include "lower/helpers/call.h"
#include "ppc64le/tables.h"

// The last two arguments are the count of the rotation and the mask.
NodeId ppc64le_rotate_and_mask(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    const NodeId *last = &call->arguments[call->argument_count - 1];
    NodeId count = dag_resize(dag, OP_ZEXT, call->type, last[-1]);
    return dag_binary(dag, OP_AND, dag_binary(dag, OP_ROTL, call->arguments[0], count), *last);
}

NodeId ppc64le_rotate_and_insert(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId kept = dag_binary(dag, OP_AND, call->arguments[1], dag_not(dag, call->arguments[3]));
    return dag_binary(dag, OP_OR, ppc64le_rotate_and_mask(call), kept);
}

NodeId ppc64le_join_doubles(const IntrinsicCall *call) {
    return dag_join_doubles(call->dag, call->arguments[0], call->arguments[1]);
}

// To LLVM, unlike GCC, the trailing double is number 0.
NodeId ppc64le_take_double(const IntrinsicCall *call) {
    return intrinsic_literal_in(call, 1, 0, 1) ? dag_leading_double(call->dag, call->arguments[0])
                                               : dag_trailing_double(call->dag, call->arguments[0]);
}

// To libgcc, the double-double is the wider of the two.
NodeId ppc64le_convert_quad(const IntrinsicCall *call) {
    return dag_call_routine(call->dag, call->type == VT_F128 ? "__trunctfkf2" : "__extendkftf2",
                            call->type, call->arguments[0]);
}
