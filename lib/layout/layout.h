// Putting blocks in order, and making the jumps between them.
#ifndef ISELC_LAYOUT_LAYOUT_H
#define ISELC_LAYOUT_LAYOUT_H

#include "machine/machine.h"

// The pass.
void lay_out_blocks(MachineFunction *machine);

// Jump threading: redirects the block's edges past any blocks that do nothing but jump.
void forward_edges(const MachineFunction *machine, MachineBlock *block);
// How often the block runs in each iteration of its loop, or in each call if it is in none.
float share_of_iterations(const MachineFunction *machine, const MachineBlock *block);

// The steps of the pass that have files of their own, in order. order_blocks fills in
// machine->layout.
void merge_tails(MachineFunction *machine);
void convert_ifs(MachineFunction *machine);
void order_blocks(MachineFunction *machine);
void add_sleds(MachineFunction *machine);
void relax_branches(MachineFunction *machine);

#endif
