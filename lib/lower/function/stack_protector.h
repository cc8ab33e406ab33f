// The stack protector's part in a function's entry, its allocas and its exits.
#ifndef ISELC_LOWER_FUNCTION_STACK_PROTECTOR_H
#define ISELC_LOWER_FUNCTION_STACK_PROTECTOR_H

#include "lower/values/builder.h"

NodeId dag_load_stack_guard(Dag *dag);
// In the entry block: sets the guard, if the function needs one.
void protect_stack(Builder *builder);
// Before leaving a function that has a guard.
void check_stack_guard(Builder *builder);
// The same, if the call can leave it only by unwinding. `flags` are the call's FunctionFlags.
void check_guard_before_throw(Builder *builder, const CallDescription *call, uint32_t flags);
// EXPOSURE_NONE unless the function's protection is against an overflow of the alloca.
Exposure alloca_exposure(const Builder *builder, const Instruction *alloca);

#endif
