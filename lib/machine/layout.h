// Putting blocks in order, and making the jumps between them.
#ifndef ISELC_MACHINE_LAYOUT_H
#define ISELC_MACHINE_LAYOUT_H

#include "machine/machine.h"

// The pass.
void lay_out_blocks(MachineFunction *machine);

// Its steps, in order. The second fills in machine->layout.
void merge_tails(MachineFunction *machine);
void order_blocks(MachineFunction *machine);
void relax_branches(MachineFunction *machine);

#endif
