// Printing for a reader rather than for speed: with comments, or in the target's other spelling.
#ifndef ISELC_EMIT_STYLES_H
#define ISELC_EMIT_STYLES_H

#include "emit/printer.h"

// Whether the functions below have anything to do.
static inline bool printer_has_style(const Printer *printer) {
    const Options *options = printer->machine->compilation->options;
    return printer->machine->explanation || options->annotates_assembly ||
           options->assembly_syntax != SYNTAX_USUAL || options->names_registers;
}

// Before the instructions of Printer.block.
void annotate_block(Printer *printer);
// In place of print_instruction.
void print_styled_instruction(Printer *printer, const MachineInstruction *instruction);
// Whatever else is printed is in the usual syntax.
void restore_usual_syntax(Printer *printer);

#endif
