// Constants and undefined values. There is nothing to fold in them, so they lie below the folds.
#ifndef ISELC_DAG_CONSTANTS_H
#define ISELC_DAG_CONSTANTS_H

#include "dag/dag.h"

// `value` is sign-extended or truncated to the width of a lane.
NodeId dag_constant(Dag *dag, ValueType type, int64_t value);
// From the bits as they would lie in memory. The words are copied if they are needed.
NodeId dag_constant_words(Dag *dag, ValueType type, const uint64_t *words);
// In each lane, the bits from `start` up to `end` set and the others clear.
NodeId dag_bit_range(Dag *dag, ValueType type, unsigned start, unsigned end);
// vscale times the factor, as wide as a pointer. Only where the processor chooses vscale.
NodeId dag_vscale(Dag *dag, int64_t factor);
NodeId dag_undefined(Dag *dag, ValueType type);
// The node, or zero if it is `undef`.
NodeId dag_defined(Dag *dag, NodeId node);

#endif
