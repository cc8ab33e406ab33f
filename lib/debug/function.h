// What compiling and printing a function ask of debug information.
#ifndef ISELC_DEBUG_FUNCTION_H
#define ISELC_DEBUG_FUNCTION_H

#include "emit/module.h"
#include "machine/machine.h"

// Gives the function a trail if it is to have debug information. Call what follows only if it has
// one.
void start_debug_tracking(MachineFunction *machine, const Function *function);

// Works everything out, before any of the function is printed.
DebugCode *describe_code(MachineFunction *machine);

// At the function's label, and then before each instruction and each alignment of a block.
void print_debug_stop(Buffer *out, DebugCode *code);
// After each instruction.
void print_debug_return(Buffer *out, const DebugCode *code);
// After the last one.
void print_debug_lists(Buffer *out, DebugCode *code);

// Hands the function's entries over to the module.
void request_debug_entries(Requests *requests, const DebugCode *code);

#endif
