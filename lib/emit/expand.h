// Expanding a pseudo-instruction into the real instructions and the labels that it stands for.
//
// That happens as it is about to be printed, so that every pass before, and the records of stack
// maps and debug information, treat it as one instruction. Each step is printed as it is made. The
// callers are the functions that iselc-gen makes of the tables, and those of a target's own that
// must choose their steps. They name instructions, and never spell one.
#ifndef ISELC_EMIT_EXPAND_H
#define ISELC_EMIT_EXPAND_H

#include "emit/printer.h"

// The step is exactly `opcode`, never one of its newer forms. It may be a pseudo-instruction too.
void expand_to_with(Printer *printer, MachineOpcode opcode, MachineOperand *operands);
#define expand_to(printer, opcode, ...) \
    expand_to_with(printer, opcode, (MachineOperand[]){__VA_ARGS__})
#define expand_to_bare(printer, opcode) expand_to_with(printer, opcode, NULL)

// An instruction that has no operands, `count` times.
void expand_repeatedly(Printer *printer, MachineOpcode opcode, uint32_t count);

// A label that no other expansion has, and the step that defines it.
MachineOperand expand_new_label(Printer *printer);
void expand_label(Printer *printer, MachineOperand label);

// A routine that the module need not declare, as an operand. The name is not copied.
MachineOperand expand_routine(Printer *printer, const char *name);

// Pads the code so that the next step lies at a multiple of 1 << log2.
void expand_alignment(Printer *printer, unsigned log2);
// The next steps go to this subsection of the function's section. The function itself is in 0.
void expand_subsection(Printer *printer, uint32_t number);

#endif
