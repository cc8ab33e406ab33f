// The leaves of a value: the scalars and vectors that an aggregate is made of, in order. Any other
// value is its own one leaf.
#ifndef ISELC_LOWER_VALUES_LEAVES_H
#define ISELC_LOWER_VALUES_LEAVES_H

#include "lower/values/builder.h"

// The leaves of a type, or a diagnostic if it has too many.
Leaf *builder_find_leaves(Builder *builder, const Type *type);
// `nodes` has an entry for each leaf.
void load_leaves(Builder *builder, const Type *type, Access from, NodeId *nodes);
void store_leaves(Builder *builder, const Type *type, Access to, const NodeId *nodes);

#endif
