// Gives each slot its offset in the frame. A target calls this from its `lay_out` hook.
#ifndef ISELC_FRAME_PLACE_SLOTS_H
#define ISELC_FRAME_PLACE_SLOTS_H

#include "machine/machine.h"

// Places the slots above the outgoing arguments, busy ones first, and returns their end. A target
// that keeps them in a red zone lowers each offset afterwards.
uint64_t frame_place_slots(MachineFunction *machine);

#endif
