// Moves the operands of inline assembly to and from the registers that the allocator does not
// manage.
#ifndef ISELC_FRAME_ASM_CARRIERS_H
#define ISELC_FRAME_ASM_CARRIERS_H

#include "machine/machine.h"

// Runs after allocation and before the frame is laid out, since it may add slots.
void move_asm_carriers(MachineFunction *machine);

#endif
