// What the two allocators share, and the record of allocated code that the checker replays.
#ifndef ISELC_REGALLOC_RECORD_H
#define ISELC_REGALLOC_RECORD_H

#include "machine/place.h"

Place new_spill_slot(MachineFunction *machine, ClassId class_id);
void emit_move_between(MachineFunction *machine, ClassId class_id, Place to, Place from);
// The last step of either allocator.
void finish_allocation(MachineFunction *machine, UnitSet written);

// ---- The record ----

typedef enum ActionKind {
    ACTION_READ,    // `place` must hold `value`
    ACTION_WRITE,   // it now does
    ACTION_PASS,    // it holds the new value of a parameter, whose old one may yet be read
    ACTION_DEFINE,  // it does, and no other place holds that value any more
    ACTION_CLOBBER, // the unit `place` holds nothing
    ACTION_BORROW,  // the register `place` is set aside
    ACTION_RETURN,  // and brought back
    ACTION_LEAVE,   // the block's edges after the first leave here
} ActionKind;

typedef struct Action {
    ActionKind kind;
    Place place;
    VReg value;
} Action;

typedef struct Record {
    ARRAY(Action) actions;
    Span *blocks, *edges; // their actions
} Record;

// An empty record, or NULL unless the options ask for checks.
Record *start_record(const MachineFunction *machine);
// Reports an internal error unless each read finds its value on every path.
void check_allocation(const MachineFunction *machine, const Record *record);

#endif
