// What the allocator does only for functions with stack maps.
#ifndef ISELC_REGALLOC_STACK_MAPS_H
#define ISELC_REGALLOC_STACK_MAPS_H

#include "regalloc/moves.h"

// Runs before liveness. Forbids rematerialising a value that a stack map records, since the runtime
// must find it in a real place. Also sets `recorded_count`.
void keep_recorded_values(Allocator *allocator);

// Before assignment. Splits each web that an operand needs in its slot, so that no bundle covers
// those steps.
void confine_stack_operands(Allocator *allocator);
// Splits a bundle so that it is in its slot at each of the steps, which are sorted. It is in
// split.c.
void split_around_steps(Allocator *allocator, Bundle *bundle, const Step *steps, uint32_t count);

// Tells the checker that the values of a stack map must still be in their places after the call.
void record_survivors(Mover *mover, const MachineInstruction *instruction, Step step);

#endif
