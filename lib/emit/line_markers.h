// Line markers, which make the assembler report an error in a program's own assembly at the place
// that it came from. They are printed only if the job names its input.
#ifndef ISELC_EMIT_LINE_MARKERS_H
#define ISELC_EMIT_LINE_MARKERS_H

#include "machine/machine.h"

// Each marks the next line. `line` counts those of the module's assembly, from 0.
void mark_function_assembly(Buffer *out, const MachineFunction *machine,
                            const MachineInstruction *instruction);
void mark_module_assembly(Buffer *out, const Compilation *compilation, uint32_t line);
// What follows is the compiler's own again.
void end_line_markers(Buffer *out, const Compilation *compilation);

#endif
