// Choosing the calls that become jumps.
#ifndef ISELC_LOWER_INSTRUCTIONS_TAIL_CALLS_H
#define ISELC_LOWER_INSTRUCTIONS_TAIL_CALLS_H

#include "lower/values/builder.h"

typedef enum Jump { JUMP_NEVER, JUMP_ALWAYS, JUMP_ON_CONDITION } Jump;

// Whether the call takes the place of this function. The condition is the target's.
Jump choose_jump(Builder *builder, const Instruction *instruction, const CallDescription *call,
                 NodeId callee, const NodeId *arguments);
bool has_required_tail_call(const Function *function);
// In the entry block of a variadic function that has musttail calls, and at each of those.
void receive_variadic_registers(Builder *builder);
void forward_variadic_registers(Builder *builder, CallDescription *call, IndexArray *arguments);

#endif
