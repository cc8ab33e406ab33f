// Library functions that need no call.
#ifndef ISELC_LOWER_INSTRUCTIONS_KNOWN_CALLS_H
#define ISELC_LOWER_INSTRUCTIONS_KNOWN_CALLS_H

#include "lower/values/builder.h"

// A call of a library function without the call, or NO_NODE.
NodeId build_known_call(Builder *builder, const Instruction *call, const Global *callee);

#endif
