// The blocks of a machine function, made from those of its DAG.
#ifndef ISELC_SELECT_BLOCKS_H
#define ISELC_SELECT_BLOCKS_H

#include "dag/dag.h"

// Makes block n from the nth of the DAG's order, with its edges but no code. So each block comes
// after those that dominate it.
void create_machine_blocks(const Dag *dag);
// Finds their dominators, loops, probabilities and frequencies.
void find_machine_flow(const Dag *dag);

#endif
