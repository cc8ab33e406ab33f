// Exceptions by setjmp and longjmp, under -exception-model=sjlj.
#ifndef ISELC_LOWER_INSTRUCTIONS_SJLJ_H
#define ISELC_LOWER_INSTRUCTIONS_SJLJ_H

#include "lower/values/edges.h"

// In the entry block. If the function has an invoke, this sets Builder.function_context.
void register_function_context(Builder *builder);

// The others are for a function that has a context.

// Before a return or a tail call.
void unregister_function_context(Builder *builder);
// Before a call that is no invoke: an exception from it is to pass through this frame.
void let_exceptions_pass(Builder *builder);
// Before an invoke whose landing pad is `pad`. Gives a new block, which it must unwind to instead.
Destination aim_exceptions(Builder *builder, Destination pad);
// Builds that block, once the invoke's own has ended.
void build_resumption(Builder *builder, BlockId resumption, Destination pad);

// What the personality routine has left for a landing pad: the exception, or else the selector.
NodeId load_landing_value(Builder *builder, uint32_t index);

#endif
