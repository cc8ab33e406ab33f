// Calls of any kind: of a function, of an intrinsic or of inline assembly.
#ifndef ISELC_LOWER_INSTRUCTIONS_CALLS_H
#define ISELC_LOWER_INSTRUCTIONS_CALLS_H

#include "lower/instructions/tail_calls.h"

// Also an invoke or callbr, without its terminator.
void build_call(Builder *builder, const Instruction *instruction);
// Leaves the function as a return would, and jumps. For JUMP_ON_CONDITION, a block is left open for
// the ordinary call.
void build_tail_call(Builder *builder, const CallDescription *call, Jump jump, NodeId callee,
                     const NodeId *arguments);

#endif
