// Parallel moves: sets of moves that take effect as if all at once. moves.c explains how they are
// put in order.
#ifndef ISELC_REGALLOC_MOVES_H
#define ISELC_REGALLOC_MOVES_H

#include "regalloc/allocator.h"
#include "regalloc/record.h"

typedef struct Move {
    Place to, from;      // if `from` is NOWHERE, the source is rematerialised
    VReg result, source; // what the places hold; the source is NO_VREG for a reserved register
    bool is_argument;    // the result is a parameter of the block that its edge leads to
    uint32_t next;       // the next move of the same gap or edge; 0 ends the list
} Move;

// A value going from one place to another.
static inline Move move_of(VReg value, Place to, Place from) {
    return (Move){.to = to, .from = from, .result = value, .source = value};
}

// ---- Ordering ----

typedef struct Mover {
    Allocator *allocator;
    Record *record;                   // or NULL
    ARRAY(Move) moves;                // the pending ones; no two destinations overlap
    Point after;                      // the registers occupied at this point must be left alone
    uint32_t unit_readers[MAX_UNITS]; // how many pending moves read each unit
    IndexArray slot_readers;          // and each slot
    IndexArray spare_slots;           // the places of the slots that were made for temporaries
    UnitSet filled; // the destinations that this parallel move has already written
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
