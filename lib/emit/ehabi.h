// Unwind tables of Arm's Exception Handling ABI (EHABI).
#ifndef ISELC_EMIT_EHABI_H
#define ISELC_EMIT_EHABI_H

#include "emit/exceptions.h"

// After the function's label.
void write_ehabi_start(Printer *printer);
// After its last instruction. The ranges are as for write_exception_table.
void write_ehabi_end(Printer *printer, const CallSiteRange *ranges, uint32_t count);

#endif
