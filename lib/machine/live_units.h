// Liveness of physical registers, after allocation.
#ifndef ISELC_MACHINE_LIVE_UNITS_H
#define ISELC_MACHINE_LIVE_UNITS_H

#include "machine/machine.h"

typedef struct LiveUnits {
    const MachineFunction *machine;
    UnitSet at_exits; // what a return or a tail call reads besides its operands
    UnitSet *live_in; // of each block
} LiveUnits;

LiveUnits find_live_units(const MachineFunction *machine, UnitSet at_exits);

// Entry n is what is live after the block's instruction n.
UnitSet *live_units_after_each(const LiveUnits *liveness, const MachineBlock *block);

#endif
