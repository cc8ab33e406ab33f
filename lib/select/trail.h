// Taking the values that a debugger may ask for from nodes to virtual registers.
#ifndef ISELC_SELECT_TRAIL_H
#define ISELC_SELECT_TRAIL_H

#include "dag/trail.h"
#include "select/select.h"

// The function must have a trail.
void trail_selected(const Selector *selector);

#endif
