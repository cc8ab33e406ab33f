// The debug information of one function: what the pipeline and the printer call.
#ifndef ISELC_DEBUG_FUNCTION_H
#define ISELC_DEBUG_FUNCTION_H

#include "emit/module.h"
#include "machine/machine.h"

// Gives the function a DebugTracker if it is to have debug information. Call the functions below
// only if it has one.
void start_debug_tracking(MachineFunction *machine, const Function *function);

// Works out the function's lines, scopes and variable locations. This comes before any of it is
// printed, since it decides which addresses need labels.
DebugCode *describe_code(MachineFunction *machine);

// Writes the label and the line record that are due at the next address, if any. Call it at the
// function's label, and then before each instruction and before each alignment of a block.
void write_debug_address(Object object, DebugCode *code);
// Writes the label of a return address, if the instruction just printed is a call that needs one.
void write_debug_return(Object object, const DebugCode *code);
// Writes the function's end label, and its range lists and location lists.
void write_debug_lists(Object object, DebugCode *code);

// Hands the function's debugging information entries over to the module, which prints them at its
// end.
void defer_debug_entries(DeferredDefinitions *deferred, const DebugCode *code);

#endif
