// memcpy, memmove and memset without a call.
#ifndef ISELC_LOWER_HELPERS_INLINE_MEMORY_H
#define ISELC_LOWER_HELPERS_INLINE_MEMORY_H

#include "dag/nodes.h"

// A long block may be left to the library only if the IR asked for the operation by name. A copy of
// an aggregate or of an argument is always inline: the function may be memcpy itself, or part of a
// program that has none.
typedef enum Inlining { INLINE_IF_SHORT, INLINE_ALWAYS } Inlining;

// `size` has the pointer type. Each returns false, having done nothing, if the work is for the
// library. A long block takes a loop, which ends the current block.
bool dag_copy_inline(Dag *dag, Access to, Access from, NodeId size, Inlining inlining);
bool dag_move_inline(Dag *dag, Access to, Access from, NodeId size, Inlining inlining);
bool dag_fill_inline(Dag *dag, Access to, NodeId byte, NodeId size, Inlining inlining);

#endif
