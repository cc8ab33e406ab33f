// The scheduler chooses the block of each instruction that is free to move, and shares equal ones.
// The input is already optimised, so this concerns mostly what selection has made: constants,
// addresses and compares.
#ifndef ISELC_SCHEDULE_SCHEDULE_H
#define ISELC_SCHEDULE_SCHEDULE_H

#include "machine/machine.h"

// The pass.
void schedule(MachineFunction *machine);

#endif
