// What the command does when a signal ends it.
#ifndef ISELC_COMMAND_SIGNALS_H
#define ISELC_COMMAND_SIGNALS_H

#include "input.h"

// From now on, a fatal signal stops the assembler and removes the output's draft, and a fault is
// reported as an internal error. The signal then has its usual effect. But a fault that comes of
// the input's file having shrunk is an ordinary error.
void handle_fatal_signals(Input input);

#endif
