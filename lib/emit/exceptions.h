// The tables that tell a personality routine where each call lands and what is caught there.
#ifndef ISELC_EMIT_EXCEPTIONS_H
#define ISELC_EMIT_EXCEPTIONS_H

#include "emit/module.h"
#include "emit/printer.h"

// The code between two of the function's labels with TAG_CALL_RANGE.
typedef struct CallSiteRange {
    uint32_t begin, end;
    BlockId landing_pad; // NO_BLOCK if an exception goes on to the caller
    BlockId funclet;     // that the calls are in, or 0
} CallSiteRange;

// Whether the unwinder is to find a table by way of the unwind records, as it never is with SjLj.
bool needs_exception_table(const MachineFunction *machine);

// For a function that needs the table, after its CFI_START.
void write_personality(Printer *printer);

// The ranges are in address order, and the function's first byte has the label with TAG_FUNCTION.
// The section is left as it was.
void write_exception_table(Printer *printer, const CallSiteRange *ranges, uint32_t count);
// The same, in the current section.
void write_exception_table_here(Printer *printer, const CallSiteRange *ranges, uint32_t count);
// For a function that has an SjLjTable. The section is left as it was.
void write_sjlj_table(Printer *printer);

// Asks for the pointers through which a function's table reaches its personality and its types.
void defer_exception_pointers(DeferredDefinitions *deferred, const MachineFunction *machine);
// Defines such a pointer, which in COFF is also the global's AddressPointer.
void write_pointer_to_global(Object object, const Compilation *compilation, const Global *global);

#endif
