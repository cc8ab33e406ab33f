// Diagnostics that the input asks for in attributes. A function keeps its warnings until it is
// finished, so that they come out in the order of the source whichever thread compiled it.
#ifndef ISELC_MACHINE_WARNINGS_H
#define ISELC_MACHINE_WARNINGS_H

#include "machine/machine.h"

// At a call of a function that has "dontcall-error" or "dontcall-warn".
void diagnose_call(MachineFunction *machine, const Global *callee, Location location);
// Once the frame is laid out: for "warn-stack-size".
void diagnose_frame_size(MachineFunction *machine);
// Appends the function's warnings, sorted, with their messages copied to the arena.
void take_warnings(const MachineFunction *machine, Warnings *into, Arena *arena);

#endif
