// Selecting a call that has a stack map.
#ifndef ISELC_SELECT_STACK_MAPS_H
#define ISELC_SELECT_STACK_MAPS_H

#include "select/select.h"

// The operands for attach_stack_map. They must be selected before the call is emitted.
MachineOperand *select_recorded_operands(Selector *selector, NodeId call);

#endif
