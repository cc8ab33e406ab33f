// Counting the uses of virtual registers.
#ifndef ISELC_MACHINE_USES_H
#define ISELC_MACHINE_USES_H

#include "machine/machine.h"

// How often each virtual register is read, by instructions and as an argument of an edge.
uint32_t *machine_count_uses(const MachineFunction *machine);

#endif
