// Printing the assembly that a program supplies, which was written for LLVM's assembler.
#ifndef ISELC_EMIT_FOREIGN_TEXT_H
#define ISELC_EMIT_FOREIGN_TEXT_H

#include "emit/printer.h"

// A piece of inline assembly, with its operands filled in.
void print_function_assembly(Printer *printer, const MachineInstruction *instruction, Text text);
// What the module has outside its functions.
void print_module_assembly(Object object, const Compilation *compilation);

#endif
