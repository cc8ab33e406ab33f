// Keeping a function off the registers that its features rule out or reserve.
//
// A type whose registers are absent is not legal, and the allocator is given neither kind, so the
// only way to reach one is to name it: in an ABI, or in an instruction's fixed operand. That is an
// error, which these find.
#ifndef ISELC_MACHINE_KEPT_REGISTERS_H
#define ISELC_MACHINE_KEPT_REGISTERS_H

#include "machine/machine.h"

// Fails if an argument or result travels in an absent register. `what` begins the message.
void require_abi_registers(const MachineFunction *machine, const CallDescription *call,
                           const char *what, Location location);

// Before allocation. Fails if anything but inline assembly would overwrite a reserved register.
void respect_reserved_registers(const MachineFunction *machine);

#endif
