// Where a value lies once registers are allocated.
#ifndef ISELC_MACHINE_PLACE_H
#define ISELC_MACHINE_PLACE_H

#include "machine/machine.h"

// A register's number, or FIRST_SLOT_PLACE plus a slot's.
typedef uint32_t Place;
enum { NOWHERE = 0, FIRST_SLOT_PLACE = 256 };

static inline bool is_slot(Place place) {
    return place >= FIRST_SLOT_PLACE;
}

static inline MachineOperand place_operand(Place place) {
    return is_slot(place) ? operand_slot(place - FIRST_SLOT_PLACE, 0)
                          : operand_register((Register)place);
}

#endif
