// Register allocation. allocator.h explains the method.
#ifndef ISELC_REGALLOC_REGALLOC_H
#define ISELC_REGALLOC_REGALLOC_H

#include "machine/machine.h"

// The pass. Afterwards there are no virtual registers, parameters or arguments.
void allocate_registers(MachineFunction *machine);
// The same, quickly and one block at a time.
void allocate_locally(MachineFunction *machine);

#endif
