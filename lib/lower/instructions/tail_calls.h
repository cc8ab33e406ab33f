// Choosing the calls that become jumps.
#ifndef ISELC_LOWER_INSTRUCTIONS_TAIL_CALLS_H
#define ISELC_LOWER_INSTRUCTIONS_TAIL_CALLS_H

#include "lower/values/builder.h"

typedef enum Jump { JUMP_NEVER, JUMP_ALWAYS, JUMP_ON_CONDITION } Jump;

// Whether the call takes the place of this function. The condition is the target's.
Jump choose_jump(Builder *builder, const Instruction *instruction, const CallDescription *call,
                 NodeId callee, const NodeId *arguments);
// Whether a variadic function passes its arguments on by musttail, and never reads them. Such a
// thunk must not save their registers. It may be called as the function that it leads to, and then
// on PowerPC its caller has left no room for them.
bool only_forwards_variadic_arguments(const Function *function);
// In the entry block of a variadic function, and at each of its musttail calls.
void receive_variadic_registers(Builder *builder);
void forward_variadic_registers(Builder *builder, CallDescription *call, IndexArray *arguments);

#endif
