// The IR's binary operators and casts as nodes.
#ifndef ISELC_LOWER_VALUES_OPERATORS_H
#define ISELC_LOWER_VALUES_OPERATORS_H

#include "dag/nodes.h"

// A binary operator or a cast, as in an instruction or a constant expression.
NodeId build_operator(Dag *dag, IrOpcode opcode, unsigned flags, ValueType type, NodeId a,
                      NodeId b);

#endif
