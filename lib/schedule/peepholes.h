// The target's peephole optimisations of machine code that is still in SSA form.
#ifndef ISELC_SCHEDULE_PEEPHOLES_H
#define ISELC_SCHEDULE_PEEPHOLES_H

#include "machine/machine.h"

// Also drops every MACHINE_DELETED, whether a peephole or code motion left it.
void run_ssa_peepholes(MachineFunction *machine);

#endif
