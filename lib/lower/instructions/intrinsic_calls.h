// Calls of intrinsics.
#ifndef ISELC_LOWER_INSTRUCTIONS_INTRINSIC_CALLS_H
#define ISELC_LOWER_INSTRUCTIONS_INTRINSIC_CALLS_H

#include "lower/values/builder.h"

// `results` gets a node for each leaf of the result.
void build_intrinsic(Builder *builder, const Instruction *instruction, const Global *callee,
                     NodeId *results);

#endif
