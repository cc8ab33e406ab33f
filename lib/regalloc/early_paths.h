// Live range splitting for the sake of shrink-wrapping.
#ifndef ISELC_REGALLOC_EARLY_PATHS_H
#define ISELC_REGALLOC_EARLY_PATHS_H

#include "machine/machine.h"

// For the global allocator, before it starts.
void split_off_early_paths(MachineFunction *machine);

#endif
