// Small tables that some functions have beside their code.
#ifndef ISELC_EMIT_ANNEXES_H
#define ISELC_EMIT_ANNEXES_H

#include "emit/printer.h"

// The entries of xray_instr_map. They refer to the label with TAG_FUNCTION.
void print_sleds(Printer *printer);
// How far from the frame pointer each local of llvm.localescape is, in 32 bits.
void print_escaped_locals(Printer *printer);

#endif
