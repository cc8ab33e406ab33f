// Moving the stack pointer in the body of a function, and recognising it.
#ifndef ISELC_LOWER_HELPERS_STACK_POINTER_H
#define ISELC_LOWER_HELPERS_STACK_POINTER_H

#include "dag/nodes.h"

// These move the stack pointer down, probing if the function asks for that. Aligning by no more
// than LARGEST_STACK_ALIGNMENT stays within the block.
void dag_lower_stack(Dag *dag, NodeId bytes);
void dag_align_stack(Dag *dag, uint32_t alignment);

// Whether the node reads the stack pointer, and nothing since can have moved that.
bool dag_is_stack_pointer(const Dag *dag, NodeId node);

#endif
