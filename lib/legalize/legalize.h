// The legaliser leaves only the types and operations that the target has rules for.
//
// It is total by construction. There is a round, which is one copy of the graph, for each kind of
// illegal thing, and each round can break down every operation: vectors become legal vectors or
// scalars, floats become legal floats or integers, integers become legal integers, and operations
// become simpler operations or library calls. A round may leave work of any kind behind, for
// another round.
#ifndef ISELC_LEGALIZE_LEGALIZE_H
#define ISELC_LEGALIZE_LEGALIZE_H

#include "dag/rewrite.h"

// The pass.
void legalize(Dag *dag);

// The round that comes first, in a function that has scalable vectors.
void legalize_scalable_vectors(Dag *dag);
// The other rounds. The first is due when a node has an illegal vector type, or is an operation on
// legal vectors that the target lacks or that is not in its legal form (see opcodes.def).
void legalize_vectors(Dag *dag);
void legalize_floats(Dag *dag);
// Also expands operations, as it creates them.
void legalize_integers(Dag *dag);
// Only where dag_needs_alignment, and once the others are done.
bool has_misaligned_access(const Dag *dag);
void legalize_alignment(Dag *dag);

// An operation in terms of simpler ones on the same type, whatever that is, vectors included. The
// operands are nodes of the new graph. NO_NODE if there is no such way.
NodeId expand_integer_operation(Dag *dag, const Node *node);
// The same for floating point and conversions; on scalars it may call the library.
NodeId expand_float_operation(Dag *dag, const Node *node);

// Calls the routine of libgcc or libm that does the operation. NO_NODE if there is none.
NodeId expand_to_library_call(Dag *dag, const Node *node);

#endif
