// Printing inline assembly.
#ifndef ISELC_EMIT_INLINE_ASM_H
#define ISELC_EMIT_INLINE_ASM_H

#include "emit/printer.h"

void print_inline_asm(Printer *printer, const MachineInstruction *instruction);
// An upper bound on its size, in bytes.
uint32_t inline_asm_size(const MachineInstruction *instruction);

#endif
