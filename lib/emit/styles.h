// Printing for a reader rather than for speed: with comments, or in the target's alternate syntax.
#ifndef ISELC_EMIT_STYLES_H
#define ISELC_EMIT_STYLES_H

#include "emit/printer.h"

// A printer in the style that the options ask for. The other functions here have something to do
// only if it `has_style`.
Printer start_printer(Object object, MachineFunction *machine);

// Before the instructions of Printer.block.
void annotate_block(Printer *printer);
// In place of print_instruction: for an instruction of a block, and for a step of an expansion.
void print_styled_instruction(Printer *printer, const MachineInstruction *instruction);
void print_styled_step(Printer *printer, const MachineInstruction *instruction);
// After the last block, since all else is printed in the usual syntax.
void restore_usual_syntax(Printer *printer);

#endif
