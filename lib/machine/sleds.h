// XRay: places at a function's entry and exits that a tracer can patch into calls of itself.
#ifndef ISELC_MACHINE_SLEDS_H
#define ISELC_MACHINE_SLEDS_H

#include "machine/machine.h"

// Whether its attributes may give the function sleds.
bool machine_may_be_traced(const MachineFunction *machine);
// Notes a sled, and gives the label that it must begin with.
const Symbol *machine_new_sled(MachineFunction *machine, SledKind kind);
// Once the blocks are in their order.
void add_sleds(MachineFunction *machine);

#endif
