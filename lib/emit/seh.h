// The unwind data of Windows' structured exception handling (SEH).
//
// It describes only the prologue, which must stand at the start of the code. The unwinder knows an
// epilogue by reading its instructions. A function's body and each of its funclets is a *region*
// with unwind data of its own, after which comes whatever the personality is to be given.
#ifndef ISELC_EMIT_SEH_H
#define ISELC_EMIT_SEH_H

#include "emit/exceptions.h"

typedef struct SehRegion {
    Printer *printer;
    const Pad *funclet; // NULL for the function's body
    int64_t depth;      // of the stack pointer below the caller's, as far as the prologue has got
    bool is_in_prologue;
} SehRegion;

// At the first byte of the function, or of a funclet.
SehRegion seh_start(Printer *printer, const Pad *funclet);
// Fails if, with so many bytes of no-ops or data before it, the prologue might end out of reach.
void seh_check_room(const MachineFunction *machine, uint64_t before_prologue);
// Writes the record, if any, for a MACHINE_UNWIND of the printer's block.
void seh_note(SehRegion *region, const MachineInstruction *note);
// After the region's last byte. The ranges are all those of the function so far.
void seh_end(const SehRegion *region, const CallSiteRange *ranges, uint32_t count, bool is_last);

#endif
