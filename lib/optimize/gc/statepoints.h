// -insert-statepoints: making a function that has plain calls safe for a moving collector.
//
// Until this pass, a reference names an object and not an address, so the optimiser may reuse or
// move it like any other value. It must only keep each reference a reference, with the same base,
// and never make one that the program would not have had, since that may be junk. The pass then
// makes each possible change of address explicit:
//
//     %p = getelementptr i8, %object, %i       %p = getelementptr i8, %object, %i
//     call void @f()                           %t = gc.statepoint @f [ "gc-live"(%p, %object) ]
//     store i8 0, %p                           %object.2 = gc.relocate %t, 1, 1
//                                              %p.2 = gc.relocate %t, 1, 0
//                                              store i8 0, %p.2
//
// There, %p is a derived pointer and %object is its base. The steps are these:
//
//  1. Allocas are promoted to values.
//  2. polls.c adds calls to the loops.
//  3. calls.c turns each call that may collect into a statepoint that lists nothing yet.
//  4. aggregates.c takes references out of structs and arrays, and bases.c computes constant
//     offsets from references again where they are used.
//  5. roots.c finds the references that are still in allocas.
//  6. liveness.c finds the derived pointers that are live across each statepoint, bases.c finds or
//     makes their bases, and liveness.c then does the bases.
//  7. relocate.c lists them all, and gives each later use the relocated value.
#ifndef ISELC_OPTIMIZE_GC_STATEPOINTS_H
#define ISELC_OPTIMIZE_GC_STATEPOINTS_H

#include "ir/passes/references.h"
#include "optimize/effects.h"

// The operands of gc.statepoint and gc.relocate. Operand 0 is the intrinsic itself.
enum { STATEPOINT_FIRST_ARGUMENT = 6 };
enum { RELOCATE_TOKEN = 1, RELOCATE_BASE, RELOCATE_DERIVED };

typedef struct LiveValue {
    ValueId value, base;
} LiveValue;

// A call across which a reference cannot simply stay where it is: a statepoint, or a setjmp.
typedef struct Site {
    ValueId call;
    ARRAY(LiveValue) live;
} Site;

// What is known of a value.
typedef enum Mark {
    MARK_DERIVED = 1 << 0,        // a reference that may not be its own base
    MARK_RAW = 1 << 1,            // a plain pointer that was cast from a reference
    MARK_IN_ROOT = 1 << 2,        // an address in an alloca that holds references
    MARK_IN_PLAIN_LOCAL = 1 << 3, // an address in any other alloca, or in a byval parameter
    MARK_LISTED = 1 << 4, // an address in an alloca that the input lists in a "gc-live" bundle
} Mark;

// An intrinsic, and the latest call of it, which serves for the next of the same type.
typedef struct Callee {
    const Constant *address;
    const CallSite *site;
} Callee;

typedef struct Inserter {
    Optimizer *optimizer;
    Editor *editor;
    Callee statepoint, result, relocate;
    ARRAY(Site) sites; // block by block in the flow's order, and in order within a block
    IndexArray roots;  // the slots that every statepoint lists

    // For the first `value_count` values. Those that are made later are all bases.
    uint32_t value_count;
    uint8_t *marks;       // Mark
    ValueId *bases;       // NO_VALUE until one is asked for
    uint32_t *first_user; // indexes `users`
    ValueId *users;
} Inserter;

static inline bool has_mark(const Inserter *inserter, ValueId value, Mark mark) {
    return value < inserter->value_count && (inserter->marks[value] & mark);
}

// Every instruction in turn, with each definition before its uses except those by phis. The body
// may do what that of for_each_in_block may.
#define for_each_in_flow(editor, id)                                                              \
    for (uint32_t id##_position = 0; id##_position < (editor)->flow.order_count; id##_position++) \
        for_each_in_block (editor, id, (editor)->flow.order[id##_position])

#define refuse(editor, id, ...) \
    fail_at((editor)->arena->failure, edit_at(editor, id)->location, __VA_ARGS__)

// ---- statepoints.c ----

// As intrinsic_of, but for an invoke too.
Intrinsic intrinsic_at(const Editor *editor, ValueId id);
// Gives the mark to each user of a marked value for which `inherits` holds, and so on from those.
void spread_mark(Inserter *inserter, Mark mark, bool (*inherits)(const Editor *, ValueId user));

// ---- polls.c ----

void add_polls(Inserter *inserter);

// ---- calls.c ----

bool is_guaranteed_jump(const Editor *editor, ValueId id);
void make_statepoints(Inserter *inserter);
// The first place at which the result of an instruction can be used.
ValueId place_after(const Editor *editor, ValueId id);
// A gc.relocate of two places in a "gc-live" bundle. `token` is a statepoint or its landing pad.
ValueId emit_relocate(Inserter *inserter, ValueId token, const Type *type, uint32_t base,
                      uint32_t derived);
// The value in the "gc-live" bundle that RELOCATE_BASE or RELOCATE_DERIVED names.
ValueId relocated_operand(const Editor *editor, ValueId relocate, uint32_t which);

// ---- aggregates.c ----

void split_aggregates(Editor *editor);

// ---- bases.c ----

void sink_constant_offsets(Editor *editor);
// Whether the result points into the same objects as the pointers among the operands.
bool passes_pointer_on(const Editor *editor, ValueId user);
// Sets MARK_DERIVED and MARK_RAW.
void mark_derived_pointers(Inserter *inserter);
// Whether a reference or a constant is its own base.
bool is_base(const Inserter *inserter, ValueId value);
// Fills in the base of each value that the sites list so far.
void find_bases(Inserter *inserter);

// ---- roots.c ----

void find_roots(Inserter *inserter);

// ---- liveness.c ----

// Adds to each site the references that are live across it: the derived ones, or else the bases.
typedef enum Kind { DERIVED_POINTERS, BASE_POINTERS } Kind;
void find_live_values(Inserter *inserter, Kind kind);

// ---- relocate.c ----

void relocate_live_values(Inserter *inserter);

#endif
