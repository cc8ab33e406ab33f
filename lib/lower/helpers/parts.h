// Cutting a value into the parts that it travels as, and joining them again. See AbiValue.
#ifndef ISELC_LOWER_HELPERS_PARTS_H
#define ISELC_LOWER_HELPERS_PARTS_H

#include "dag/nodes.h"
#include "target/abi_common.h"

// `parts` and `nodes` have an entry for each of the value's parts.
void cut_into_parts(Dag *dag, const AbiValue *value, NodeId whole, const AbiPart *parts,
                    NodeId *nodes);
NodeId join_parts(Dag *dag, const AbiValue *value, const AbiPart *parts, const NodeId *nodes);

// va_arg of a value that the target has cut, and whose parts are passed as if each were an
// argument.
NodeId take_parts_from_list(Dag *dag, NodeId list, AbiValue value, AbiParts cut);

#endif
