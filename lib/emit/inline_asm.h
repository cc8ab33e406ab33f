// Printing inline assembly.
#ifndef ISELC_EMIT_INLINE_ASM_H
#define ISELC_EMIT_INLINE_ASM_H

#include "emit/printer.h"

void print_inline_asm(Printer *printer, const MachineInstruction *instruction);

#endif
