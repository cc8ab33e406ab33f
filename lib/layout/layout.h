// Putting blocks in order, and making the jumps between them.
#ifndef ISELC_LAYOUT_LAYOUT_H
#define ISELC_LAYOUT_LAYOUT_H

#include "machine/machine.h"

// The pass.
void lay_out_blocks(MachineFunction *machine);

// Leads the block's edges past blocks that only jump.
void forward_edges(const MachineFunction *machine, MachineBlock *block);
// How often the block runs in each iteration of its loop, or in each call if it is in none.
float share_of_iterations(const MachineFunction *machine, const MachineBlock *block);

// Its steps, in order. The third fills in machine->layout.
void merge_tails(MachineFunction *machine);
void predicate_blocks(MachineFunction *machine);
void order_blocks(MachineFunction *machine);
void add_sleds(MachineFunction *machine);
void relax_branches(MachineFunction *machine);

#endif
