// The `frame` pass. machine/frame.h describes the frame that it builds.
#ifndef ISELC_FRAME_LOWER_FRAME_H
#define ISELC_FRAME_LOWER_FRAME_H

#include "machine/machine.h"

// Emits an instruction, once the frame is laid out, with a register and an offset for each slot.
void emit_with_slots_resolved(MachineFunction *machine, MachineInstruction *instruction);

// The pass: lays out the frame, adds the prologue and epilogues, and resolves every slot.
void lower_frame(MachineFunction *machine);

#endif
