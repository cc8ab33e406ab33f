// -stress-junk: whatever the code has no right to read is overwritten, so that a program which
// reads it goes wrong every time and not only by bad luck. lower/function/lifetimes.h does the same
// to allocas.
//
// A target takes part by having, for each class of registers, an instruction whose name starts with
// JUNK. Its operands are a definition and a number from 1 to 15 to vary the value by. It must leave
// the flags alone.
#ifndef ISELC_FRAME_JUNK_H
#define ISELC_FRAME_JUNK_H

#include "machine/machine.h"

// Before allocation: each use of an undefined value gets junk of its own.
void fill_undefined_with_junk(MachineFunction *machine);

// Once the frame is lowered: fills each register as it dies or is clobbered, and the stack below
// the red zone, as a signal handler might. The blocks from `first_exit` on give up the frame.
void fill_dead_places_with_junk(MachineFunction *machine, BlockId first_exit);

#endif
