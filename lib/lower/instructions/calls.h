// Calls of any kind: of a function, of an intrinsic or of inline assembly.
#ifndef ISELC_LOWER_INSTRUCTIONS_CALLS_H
#define ISELC_LOWER_INSTRUCTIONS_CALLS_H

#include "lower/values/builder.h"

// Also an invoke or callbr, without its terminator.
void build_call(Builder *builder, const Instruction *instruction);

#endif
