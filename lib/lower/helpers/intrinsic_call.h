// What an IntrinsicLowering is given. An operation that a target's table supplies is lowered
// through one of these too, and then has no builder and no instruction.
#ifndef ISELC_LOWER_HELPERS_INTRINSIC_CALL_H
#define ISELC_LOWER_HELPERS_INTRINSIC_CALL_H

#include "dag/dag.h"

typedef struct Builder Builder;

struct IntrinsicCall {
    Builder *builder;
    Dag *dag;
    const Instruction *instruction;
    Intrinsic intrinsic;
    const TargetIntrinsic *own; // if it is the target's
    int variant;                // from the table
    ValueType type;             // of the result, or of its first member
    const NodeId *arguments;    // NO_NODE for one that is not a scalar or vector
    uint32_t argument_count;
    NodeId *results; // for the members after the first
};

#endif
