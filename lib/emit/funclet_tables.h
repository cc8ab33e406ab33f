// The tables of the two personalities that run funclets. machine/funclets.h has the plan.
#ifndef ISELC_EMIT_FUNCLET_TABLES_H
#define ISELC_EMIT_FUNCLET_TABLES_H

#include "emit/exceptions.h"
#include "machine/funclets.h"

// What follows the personality in the unwind data of a function's body or of a catch funclet. The
// ranges include all of the body's.
void write_funclet_handler_data(Printer *printer, const CallSiteRange *ranges, uint32_t count);

// The tables of __CxxFrameHandler3, which that data leads to. The ranges are all the function's.
void write_state_tables(Printer *printer, const CallSiteRange *ranges, uint32_t count);

#endif
