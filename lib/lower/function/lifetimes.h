// Which allocas can lie in the same memory, because their lifetime markers keep them apart.
#ifndef ISELC_LOWER_FUNCTION_LIFETIMES_H
#define ISELC_LOWER_FUNCTION_LIFETIMES_H

#include "lower/values/builder.h"

// For each instruction of the entry block, the largest alloca that shares its memory, or
// UINT32_MAX. NULL if no two do. Those that need more than the stack's alignment are left out.
const ValueId *share_allocas(const Builder *builder);

// For -stress-junk: overwrites the alloca, if the call is a lifetime marker.
void fill_marked_alloca_with_junk(Builder *builder, const Instruction *call);

#endif
