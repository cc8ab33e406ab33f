// Cutting a value into the parts that it travels as, and joining them again. See AbiValue.
#ifndef ISELC_LOWER_HELPERS_PARTS_H
#define ISELC_LOWER_HELPERS_PARTS_H

#include "dag/nodes.h"

// `parts` and `nodes` have an entry for each of the value's parts.
void cut_into_parts(Dag *dag, const AbiValue *value, NodeId whole, const AbiPart *parts,
                    NodeId *nodes);
NodeId join_parts(Dag *dag, const AbiValue *value, const AbiPart *parts, const NodeId *nodes);

#endif
