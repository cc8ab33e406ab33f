// Side tables: small tables that some functions have beside their code.
#ifndef ISELC_EMIT_SIDE_TABLES_H
#define ISELC_EMIT_SIDE_TABLES_H

#include "emit/printer.h"

// The entries of xray_instr_map. They refer to the label with TAG_FUNCTION.
void write_sleds(Printer *printer);
// How far from the frame pointer each local of llvm.localescape is, in 32 bits.
void write_escaped_locals(Printer *printer);

// The entry in the section .stack_sizes.
void write_stack_size(Printer *printer);

// The entry in .kcfi_traps for the trap at the label, by which a kernel knows a failed check.
void list_type_trap(Printer *printer, MachineOperand label);

typedef enum TypeCheckPlace { PLACE_BEFORE_ENTRY, PLACE_AT_ENTRY } TypeCheckPlace;

// The two words of !func_sanitize, if they belong in this place.
void write_type_check(Printer *printer, TypeCheckPlace place);

#endif
