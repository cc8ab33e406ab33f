// A target's own intrinsics, such as llvm.x86.sse2.pause. It lists them in LoweringHooks.
#ifndef ISELC_DAG_TARGET_INTRINSICS_H
#define ISELC_DAG_TARGET_INTRINSICS_H

#include "dag/intrinsics.h"

enum { MOST_TARGET_PARAMETERS = 2 };

struct TargetIntrinsic {
    const char *name; // in full
    ValueType result, parameters[MOST_TARGET_PARAMETERS];
    IntrinsicLowering *lowering;
    int variant;
};

#endif
