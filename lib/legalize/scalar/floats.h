// What the files that legalise floating point share.
#ifndef ISELC_LEGALIZE_SCALAR_FLOATS_H
#define ISELC_LEGALIZE_SCALAR_FLOATS_H

#include "dag/float_bits.h"
#include "legalize/legalize.h"

// An operation with a scalar half or bfloat operand or result.
NodeId expand_half_operation(Dag *dag, const Node *node);

// These take scalars, and give NO_NODE where a library routine is the way.
NodeId expand_float_to_integer(Dag *dag, const Node *node);
NodeId expand_integer_to_float(Dag *dag, const Node *node);

// sitofp or uitofp by way of the leading `kept` bits of the integer, which has more, rounded to
// odd. One of them is the sign, if there is one.
NodeId convert_leading_bits(Dag *dag, const Node *node, unsigned kept);

#endif
