// XRay: places at a function's entry and exits that a tracer can patch into calls of itself.
#ifndef ISELC_MACHINE_SLEDS_H
#define ISELC_MACHINE_SLEDS_H

#include "machine/machine.h"

// The attribute that gives the fewest instructions that a traced function may have.
#define XRAY_THRESHOLD "xray-instruction-threshold"

// Whether the attribute "function-instrument" has the value, such as "xray-always".
bool machine_has_xray_mark(const MachineFunction *machine, const char *value);
// Whether its attributes may give the function sleds.
bool machine_may_be_traced(const MachineFunction *machine);
// Notes a sled, and gives the label that it must begin with.
const Symbol *machine_new_sled(MachineFunction *machine, SledKind kind);

#endif
