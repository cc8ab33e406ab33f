// The intrinsics of x86-64 that are more than an instruction.
#include "lower/intrinsics/intrinsics.h"

#include "x86_64/tables.h"

// The variant is the operation. A count of the width or more shifts every bit out.
NodeId x86_64_shift(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId value = call->arguments[0], count = call->arguments[1];
    unsigned width = vt_width(call->type);
    NodeId fits = dag_compare_constant(dag, INT_ULT, count, width);
    if (call->variant == OP_ASHR_ALL)
        return dag_binary(dag, OP_ASHR_ALL, value,
                          dag_select(dag, fits, count, dag_constant(dag, VT_I32, width - 1)));
    NodeId shifted = dag_binary(dag, call->variant, value, count);
    return dag_select(dag, fits, shifted, dag_constant(dag, call->type, 0));
}
