// The tables that tell a personality routine where each call lands and what is caught there.
#ifndef ISELC_EMIT_EXCEPTIONS_H
#define ISELC_EMIT_EXCEPTIONS_H

#include "emit/module.h"
#include "emit/printer.h"

// The code between two of the function's labels with the tag 'E'.
typedef struct CallSiteRange {
    uint32_t begin, end;
    BlockId landing_pad; // NO_BLOCK if an exception goes on to the caller
} CallSiteRange;

bool needs_exception_table(const MachineFunction *machine);

// For a function that needs the table, after its .cfi_startproc.
void print_personality(Printer *printer);

// The ranges are in address order, and the function's first byte has the label ('F', 0). The table
// has the label ('X', 0), and uses other numbers of that tag. The section is left as it was.
void print_exception_table(Printer *printer, const CallSiteRange *ranges, uint32_t count);
// The same, in the current section.
void print_exception_table_here(Printer *printer, const CallSiteRange *ranges, uint32_t count);

// Asks for the pointers through which a function's table reaches its personality and its types.
void request_exception_pointers(Requests *requests, const MachineFunction *machine);
// Defines such a pointer.
void print_exception_pointer(Buffer *out, const Compilation *compilation, const Global *global);

#endif
