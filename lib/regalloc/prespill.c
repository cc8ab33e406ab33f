// Pre-spilling: what becomes of a value whose live range was too costly to find.
//
// When thousands of values are live across thousands of instructions, their ranges have a quadratic
// size, though nearly all of them will end up in memory. So liveness.c finds ranges only while its
// budget lasts, and marks the long values that are left as pre-spilled.
//
// Such a value has a slot that nothing else shares, and is stored there at its definition. That
// slot is valid at every point that the definition dominates, so there is no need to know where the
// value is live. It competes for a register only in small *neighbourhoods* of its uses:
//
//   - a short loop that uses the value and does not define it, or else
//   - a stretch of one block in which the uses are close together.
//
// Each neighbourhood becomes a bundle, and their union stands in for the live range. Outside its
// bundles a split web is always taken to be in its slot, so resolve.c adds the reloads on the way
// into a neighbourhood as it does after any split. The value is never coalesced, since nobody knows
// what it interferes with.
#include "regalloc/allocator.h"

// The greatest length of a loop that can be a neighbourhood, in points.
enum { LONGEST_LOOP = 1024 };

typedef struct Neighbourhood {
    Point first, last;
    uint32_t use_count;
    bool is_loop;
} Neighbourhood;

// The outermost short loop that holds the point but not the value's definition, or NO_BLOCK. The
// definition dominates such a loop's header, so the slot is valid throughout the loop.
static BlockId find_short_loop(const Allocator *allocator, const Value *value, Point point) {
    const FlowGraph *flow = allocator->flow;
    BlockId home = allocator->step_blocks[value->definition / 2], found = NO_BLOCK;
    for (BlockId loop = flow->blocks[allocator->step_blocks[point / 2]].loop;
         loop != NO_BLOCK && !flow_loop_contains(flow, loop, home) &&
         loop_last_point(allocator, loop) - entry_point(allocator, loop) < LONGEST_LOOP;
         loop = flow->blocks[loop].outer_loop)
        found = loop;
    return found;
}

// Whether a use at `next` belongs with the uses so far. Two neighbourhoods never share a step.
static bool extends(const Allocator *allocator, const Neighbourhood *around, Point next) {
    if (step_start(next) <= around->last)
        return true;
    return !around->is_loop &&
           allocator->step_blocks[next / 2] == allocator->step_blocks[around->last / 2] &&
           next - around->last <= LONGEST_IDLE_SPAN &&
           !points_any(allocator->calls, around->last + 1, next);
}

// The neighbourhood of the first of `count` uses. A reload goes between two steps, so unless the
// neighbourhood starts with the definition it starts at the first point of a step.
static Neighbourhood find_neighbourhood(const Allocator *allocator, const Value *value,
                                        const Use *uses, uint32_t count) {
    Neighbourhood around = {MAX(step_start(uses[0].point), range_first(&value->range)),
                            MAX(uses[0].point, range_last(&value->range)), 0, false};
    BlockId loop = find_short_loop(allocator, value, uses[0].point);
    if (loop != NO_BLOCK)
        around = (Neighbourhood){entry_point(allocator, loop), loop_last_point(allocator, loop), 0,
                                 true};
    for (; around.use_count < count && extends(allocator, &around, uses[around.use_count].point);
         around.use_count++)
        around.last = MAX(around.last, uses[around.use_count].point);
    return around;
}

// Makes a bundle of each neighbourhood. On entry the value's range is only that of its definition.
// Its new range is gathered in `range`, which serves one value after another.
static void split_into_neighbourhoods(Allocator *allocator, Value *value, Range *range) {
    Arena *arena = allocator->arena;
    Web *web = value->web;
    range->count = 0;
    // The definition is not among the uses if it is a copy of a reserved register.
    range_unite(arena, range, &value->range);
    for (uint32_t at = 0; at < web->whole.uses.count;) {
        Use *uses = &web->whole.uses.items[at];
        Neighbourhood around =
            find_neighbourhood(allocator, value, uses, web->whole.uses.count - at);
        at += around.use_count;
        Bundle piece = {
            .uses = {uses, around.use_count, around.use_count}, .web = web, .is_compacted = true};
        for (uint32_t word = around.first / 64; word <= around.last / 64; word++)
            range_append(arena, range, word, span_mask(word, around.first, around.last));
        if (web->is_confined || (around.use_count == 1 && !around.is_loop)) {
            spill_bundle(allocator, &piece);
        } else {
            piece.range = range_of_span(arena, around.first, around.last);
            array_push(arena, &allocator->waiting, arena_copy(arena, Bundle, &piece, 1));
            adopt_bundle(array_last(&allocator->waiting));
        }
    }
    value->range = web->whole.range =
        (Range){arena_copy(arena, RangeChunk, range->items, range->count), range->count, 0};
}

void split_prespilled_values(Allocator *allocator) {
    Range range = {0};
    array_for_each (reg, &allocator->prespilled)
        if (class_of_web(allocator, allocator->values[*reg].web)->register_count)
            split_into_neighbourhoods(allocator, &allocator->values[*reg], &range);
}
