// Refuses code that needs a register which the program has reserved.
//
// The allocator is never offered such a register, so the only way to reach one is to name it, as a
// fixed operand or a clobber of an instruction. That is an error, which this finds.
#ifndef ISELC_REGALLOC_RESERVED_H
#define ISELC_REGALLOC_RESERVED_H

#include "machine/machine.h"

// Before allocation. Fails if anything but inline assembly would overwrite a reserved register.
void respect_reserved_registers(const MachineFunction *machine);

#endif
