// Choosing the part of a function that runs with its frame.
#ifndef ISELC_FRAME_SHRINK_WRAP_H
#define ISELC_FRAME_SHRINK_WRAP_H

#include "machine/machine.h"

typedef struct FramePlan {
    BlockId prologue_block; // NO_BLOCK if there is no prologue
    BlockId first_exit;     // the blocks from here on are jumps that need an epilogue first
} FramePlan;

// For a frame that is laid out, and whose prologue is made. Sets each block's `has_frame`.
FramePlan plan_frame(MachineFunction *machine);

#endif
