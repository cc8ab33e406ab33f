// Keeping a function off the registers that its features rule out or reserve.
//
// A type whose registers are absent is not legal, and the allocator is given neither kind, so the
// only way to reach one is to name it: in an ABI, or in an instruction's fixed operand. That is an
// error, which these find.
#ifndef ISELC_REGALLOC_RESERVED_H
#define ISELC_REGALLOC_RESERVED_H

#include "machine/machine.h"

// Before allocation. Fails if anything but inline assembly would overwrite a reserved register.
void respect_reserved_registers(const MachineFunction *machine);

#endif
