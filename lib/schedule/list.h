// List scheduling: ordering the instructions of each block so that fewer wait for their operands.
#ifndef ISELC_SCHEDULE_LIST_H
#define ISELC_SCHEDULE_LIST_H

#include "machine/machine.h"

// On machine code in SSA form. It does nothing on a target that has no Timing.
void schedule_blocks(MachineFunction *machine);

#endif
