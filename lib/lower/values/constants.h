// The IR's constants as nodes.
#ifndef ISELC_LOWER_VALUES_CONSTANTS_H
#define ISELC_LOWER_VALUES_CONSTANTS_H

#include "lower/values/builder.h"

// Of a scalar or a vector.
NodeId build_constant(Builder *builder, const Constant *constant);
// Appends a node for each leaf of a constant of any type.
void build_constant_leaves(Builder *builder, const Constant *constant, IndexArray *nodes);

#endif
