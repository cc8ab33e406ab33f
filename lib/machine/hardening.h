// Requests to harden or instrument code. One that cannot be honoured is an error, never ignored.
#ifndef ISELC_MACHINE_HARDENING_H
#define ISELC_MACHINE_HARDENING_H

#include "machine/machine.h"

// Whether the function's attribute is on or, if it has none, the module flag of that name.
bool function_asks_for(const MachineFunction *machine, const char *key);

void refuse_module_requests(const Compilation *compilation, Failure *failure);
void refuse_function_requests(const Compilation *compilation, const Global *function,
                              Failure *failure);

// After layout: emits `marker` wherever an indirect jump may land, other than the function's entry.
void mark_jump_targets(MachineFunction *machine, MachineOpcode marker);
// The ELF note that tells the linker which protections all of the object's code has.
void print_property_note(Buffer *out, uint32_t property, uint32_t bits);

#endif
