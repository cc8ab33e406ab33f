// Why a value left its register, for -explain.
#ifndef ISELC_REGALLOC_EXPLAIN_H
#define ISELC_REGALLOC_EXPLAIN_H

#include "regalloc/allocator.h"

// Call this after settle_places, since it names the slots.
void explain_splits(const Allocator *allocator);
void explain_local_spill(const MachineFunction *machine, VReg reg, SlotId slot);

#endif
