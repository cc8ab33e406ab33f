// Debug value tracking from nodes to virtual registers: see machine/debug_values.h.
#ifndef ISELC_SELECT_DEBUG_VALUES_H
#define ISELC_SELECT_DEBUG_VALUES_H

#include "dag/debug_values.h"
#include "select/select.h"

// Call this once all instructions are selected, and only if the function has a tracker.
void track_selection(const Selector *selector);

#endif
