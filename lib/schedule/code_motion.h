// Global code motion, on machine code in SSA form. It chooses the block of each instruction that is
// free to move, and leaves the order within a block to list.h. It removes dead code, sinks
// instructions to blocks that run less often, eliminates common subexpressions (CSE) and moves
// loop-invariant code out of its loops (LICM).
//
// The IR has had all that done to it already, so this concerns mostly what selection has made:
// constants, addresses and compares.
#ifndef ISELC_SCHEDULE_CODE_MOTION_H
#define ISELC_SCHEDULE_CODE_MOTION_H

#include "machine/machine.h"

// An instruction that has moved or gone leaves a MACHINE_DELETED in its place.
void move_code_globally(MachineFunction *machine);

#endif
