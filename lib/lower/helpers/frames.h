// Walking the chain of stack frames. Depth 0 is this function, depth 1 its caller, and so on.
#ifndef ISELC_LOWER_HELPERS_FRAMES_H
#define ISELC_LOWER_HELPERS_FRAMES_H

#include "dag/nodes.h"

NodeId dag_frame_address(Dag *dag, uint64_t depth);
NodeId dag_return_address(Dag *dag, uint64_t depth);

#endif
