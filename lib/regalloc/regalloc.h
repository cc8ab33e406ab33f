// Register allocation. After either allocator, the function has no virtual registers, and its
// blocks and edges have no parameters or arguments.
#ifndef ISELC_REGALLOC_REGALLOC_H
#define ISELC_REGALLOC_REGALLOC_H

#include "machine/machine.h"

// The global allocator, for optimised code. allocator.h explains it.
void allocate_registers(MachineFunction *machine);
// The quick allocator, which looks at one block at a time. local.c explains it.
void allocate_locally(MachineFunction *machine);

#endif
