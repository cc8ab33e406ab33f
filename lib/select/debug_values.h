// Taking the values that a debugger may ask for from nodes to virtual registers.
#ifndef ISELC_SELECT_DEBUG_VALUES_H
#define ISELC_SELECT_DEBUG_VALUES_H

#include "dag/debug_values.h"
#include "select/select.h"

// The function must have a trail.
void track_selection(const Selector *selector);

#endif
