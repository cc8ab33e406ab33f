// DWARF call frame information, from the notes of the prologue and the epilogues.
#ifndef ISELC_EMIT_UNWIND_H
#define ISELC_EMIT_UNWIND_H

#include "emit/printer.h"

// What the unwinder has been told.
typedef struct FrameState {
    Register base; // the caller's stack pointer is this plus `offset`
    int64_t offset;
    UnitSet saved;   // the first unit of each saved register
    bool is_signed;  // the return address
    Register pushed; // the pointer of a shadow call stack, while it has this function's entry
} FrameState;

typedef struct Unwinder {
    Printer *printer;
    FrameState state, at_entry, framed;
    bool remembers_framed; // with CFI_REMEMBER_STATE
} Unwinder;

// Writes CFI_START.
Unwinder unwind_start(Printer *printer);
// Makes the state that of the printer's block, whichever block was printed before it.
void unwind_enter_block(Unwinder *unwinder);
// Writes the records for a MACHINE_UNWIND of the printer's block. `is_last_block` saves undoing it
// afterwards.
void unwind_note(Unwinder *unwinder, const MachineInstruction *note, bool is_last_block);

#endif
