// memcpy, memmove and memset, inline or as calls of the library.
#ifndef ISELC_LOWER_HELPERS_BLOCK_MEMORY_H
#define ISELC_LOWER_HELPERS_BLOCK_MEMORY_H

#include "lower/helpers/inline_memory.h"

// `size` is an unsigned integer of any width.
void dag_copy_memory(Dag *dag, Access to, Access from, NodeId size, Inlining inlining);
void dag_move_memory(Dag *dag, Access to, Access from, NodeId size, Inlining inlining);
void dag_fill_memory(Dag *dag, Access to, NodeId byte, NodeId size, Inlining inlining);

#endif
