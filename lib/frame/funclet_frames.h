// Setting the funclets apart from their function, once registers are allocated.
#ifndef ISELC_FRAME_FUNCLET_FRAMES_H
#define ISELC_FRAME_FUNCLET_FRAMES_H

#include "machine/funclets.h"

// Finds the block of each pad, and the funclet of each block. A block that several of them reach,
// such as one that only aborts, is copied for each.
void assign_blocks_to_funclets(MachineFunction *machine);

// Once the function's own frame is laid out: adds their prologues and their returns.
void add_funclet_frames(MachineFunction *machine);

#endif
