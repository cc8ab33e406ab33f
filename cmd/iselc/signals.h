// What the command does when a signal ends it.
#ifndef ISELC_COMMAND_SIGNALS_H
#define ISELC_COMMAND_SIGNALS_H

// From now on, a fatal signal removes the output's draft, and a fault is reported as an internal
// error. The signal then has its usual effect.
void handle_fatal_signals(void);

#endif
