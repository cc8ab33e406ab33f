// What the allocator does only for functions with stack maps.
#ifndef ISELC_REGALLOC_STACK_MAPS_H
#define ISELC_REGALLOC_STACK_MAPS_H

#include "regalloc/moves.h"

// Before liveness. A recorded value needs a place at all times, so it cannot be left to be remade.
// Also counts them.
void keep_recorded_values(Allocator *allocator);

// Before assignment. Splits each web that an operand needs in its slot, so that no bundle covers
// those steps.
void confine_stack_operands(Allocator *allocator);
// In split.c. `steps` are in order.
void split_around_steps(Allocator *allocator, Bundle *bundle, const Step *steps, uint32_t count);

// For the checker: the recorded values must still be in their places.
void record_survivors(Mover *mover, const MachineInstruction *instruction, Step step);

#endif
