// Which allocas can lie in the same memory, because their lifetime markers keep them apart.
#ifndef ISELC_DAG_LIFETIMES_H
#define ISELC_DAG_LIFETIMES_H

#include "ir/function.h"

// For each instruction of the entry block, the largest alloca that shares its memory, or
// UINT32_MAX. NULL if no two do. Those aligned to more than `alignment` are left out.
const ValueId *share_allocas(const Function *function, uint32_t alignment, Arena *arena);

#endif
