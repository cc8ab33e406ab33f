// Making the blocks of a DAG. A block is begun, given its parameters, filled, given its terminator
// and then its edges.
#ifndef ISELC_DAG_BLOCKS_H
#define ISELC_DAG_BLOCKS_H

#include "dag/dag.h"

BlockId dag_new_block(Dag *dag);
void dag_begin_block(Dag *dag, BlockId block);
NodeId dag_parameter(Dag *dag, ValueType type);
// One whose high bits are known: `extension` is its variant, as EXTENDED_BY_SIGN describes.
NodeId dag_extended_parameter(Dag *dag, ValueType type, uint8_t extension);

// An edge takes the arguments that were added since the last edge. Create them before the
// terminator.
void dag_add_argument(Dag *dag, NodeId value);
void dag_add_edge(Dag *dag, BlockId target, EdgeKind kind, float probability);

#endif
