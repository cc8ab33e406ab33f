// Parallel moves, and the record of the code that the checker replays.
#ifndef ISELC_REGALLOC_MOVES_H
#define ISELC_REGALLOC_MOVES_H

#include "regalloc/allocator.h"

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

typedef struct Move {
    Place to, from;      // from NOWHERE, the source is remade
    VReg result, source; // what the places hold; the source is NO_VREG for a reserved register
    bool is_argument;    // the result is a parameter of the block that its edge leads to
    uint32_t next;       // in its gap or on its edge; 0 ends the list
} Move;

// A value going from one place to another.
static inline Move move_of(VReg value, Place to, Place from) {
    return (Move){.to = to, .from = from, .result = value, .source = value};
}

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

typedef struct Span {
    uint32_t first, end;
} Span;

typedef struct Record {
    ARRAY(Action) actions;
    Span *blocks, *edges; // their actions
} Record;

// Reports an internal error unless each read finds its value on every path.
void check_allocation(const Allocator *allocator, const Record *record);

// ---- Ordering ----

typedef struct Mover {
    Allocator *allocator;
    Record *record;      // or NULL
    ARRAY(Move) moves;   // to be made as if at once
    Point before, after; // the registers occupied at these points must be left alone
    uint32_t unit_readers[MAX_UNITS];
    IndexArray slot_readers;
    IndexArray spare_slots;
    UnitSet filled;
} Mover;

static inline void record_action(Mover *mover, ActionKind kind, Place place, VReg value) {
    if (UNLIKELY(mover->record))
        array_push(mover->allocator->arena, &mover->record->actions, (Action){kind, place, value});
}

static inline void record_write(Mover *mover, const Move *move) {
    record_action(mover, move->is_argument ? ACTION_PASS : ACTION_WRITE, move->to, move->result);
}

// Emits the moves, and empties the list.
void emit_moves(Mover *mover);

#endif
