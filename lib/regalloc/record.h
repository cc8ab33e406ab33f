// What the global and the local allocator share: a few helpers, and the record that each leaves for
// the checker. The record lists, in order, what every instruction and move reads and writes.
#ifndef ISELC_REGALLOC_RECORD_H
#define ISELC_REGALLOC_RECORD_H

#include "machine/place.h"

Place new_spill_slot(MachineFunction *machine, ClassId class_id);
void emit_move_between(MachineFunction *machine, ClassId class_id, Place to, Place from);
// The last step of either allocator. Notes which of the `written` units the prologue must save.
void finish_allocation(MachineFunction *machine, UnitSet written);

// ---- The record ----

typedef enum ActionKind {
    ACTION_READ,    // `place` must hold `value`
    ACTION_WRITE,   // `place` receives a copy of `value`
    ACTION_PASS,    // an edge puts the parameter's next value there; the old one is still valid
    ACTION_DEFINE,  // `value` is computed in `place`, and copies from an earlier time are stale
    ACTION_CLOBBER, // `place`, which is a unit here, is overwritten
    ACTION_BORROW,  // the register `place` is saved, to serve as a temporary
    ACTION_RETURN,  // the borrowed register is restored
    ACTION_LEAVE,   // a side exit: all of the block's edges but the first leave here
} ActionKind;

typedef struct Action {
    ActionKind kind;
    Place place;
    VReg value;
} Action;

typedef struct Record {
    ARRAY(Action) actions;
    Span *blocks, *edges; // the range of `actions` that each block and each edge performs
} Record;

// An empty record, or NULL unless the options ask for checks.
Record *start_record(const MachineFunction *machine);
// Reports an internal error unless each read finds its value on every path.
void check_allocation(const MachineFunction *machine, const Record *record);

#endif
