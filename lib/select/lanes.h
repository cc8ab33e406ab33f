// Questions about vector nodes that the rules of several targets ask.
#ifndef ISELC_SELECT_LANES_H
#define ISELC_SELECT_LANES_H

#include "select/select.h"

// Whether every lane is known to be less than 2 to the power of `width`.
bool select_fits_unsigned(const Selector *selector, NodeId node, unsigned width);
// The node, or a simpler one that agrees with it in the low bits of each lane.
NodeId select_low_bits(const Selector *selector, NodeId node, unsigned width);

// The lane of its first operand that a shuffle copies into all, or -1.
int select_splat_lane(const Selector *selector, NodeId shuffle);

// The node's value in a new register of a class that overlaps its own.
MachineOperand select_copy(Selector *selector, ClassId class_id, NodeId node);
MachineOperand select_copy_of(Selector *selector, ClassId class_id, MachineOperand from);

#endif
