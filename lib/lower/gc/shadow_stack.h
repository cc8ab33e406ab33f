// The shadow-stack collector's frames. Builder.shadow_frame is NULL in a function without roots.
#ifndef ISELC_LOWER_GC_SHADOW_STACK_H
#define ISELC_LOWER_GC_SHADOW_STACK_H

#include "lower/values/builder.h"

// In the entry block: makes the frame, if the function has roots, and links it into the chain.
void enter_shadow_frame(Builder *builder);
// The address of an alloca that is a root, or NO_NODE.
NodeId shadow_root_address(const Builder *builder, const Instruction *alloca);
// Before the function returns or resumes unwinding.
void leave_shadow_frame(const Builder *builder);
// After a plain call that has been described as an invoke: ends the block, and begins the next.
void unwind_through_shadow_frame(Builder *builder);
// After all other blocks.
void build_shadow_frame_cleanup(Builder *builder);

#endif
