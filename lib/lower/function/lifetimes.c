// Stack slot colouring. An alloca with a lifetime.start is dead until then, and again after a
// lifetime.end. Two conflict if one starts where the other may be alive. From the largest down,
// each joins the first group in which it conflicts with none.
//
// The markers at which a conflict can arise are numbered, and called points. An alloca has two
// sparse sets of them: its own, and those at which it may be alive. The second is found by walking
// forwards from its starts to its ends, so a short life costs little in a function of any size.
//
// That reasoning needs every path to be in the flow graph. The path by which setjmp returns again
// is not, so a function that calls it shares nothing.
#include "lower/function/lifetimes.h"
#include "lower/helpers/block_memory.h"
#include "lower/values/values.h"
#include "machine/hardening.h"
#include "support/limits.h"
#include "support/range.h"
#include "support/sort.h"

// The budget for the walks, in edges followed and words of points. Once it is spent, an alloca
// whose walk takes more than SHORT_WALK keeps memory of its own.
enum { EFFORT_FOR_EACH_INSTRUCTION = 16, SPARE_EFFORT = 500000, SHORT_WALK = 64 };
// An alloca tries to join this many groups, and otherwise starts a new one.
enum { GROUPS_TRIED = 64 };

#define NONE UINT32_MAX

typedef struct Marker {
    BlockId block;
    Point point;   // its own if it is one, or else the next
    uint32_t next; // the alloca's next marker, or NONE
    bool starts;
} Marker;

// The life of an alloca, or those of a group.
typedef struct Life {
    Range own, alive;
} Life;

typedef struct Alloca {
    ValueId id;
    uint32_t first_marker, last_marker; // NONE if it has none
} Alloca;

// What the walk of one alloca knows of a block. The first two are alloca numbers.
typedef struct Visit {
    uint32_t entered_by, marked_by;
    uint32_t first_marker; // of `marked_by` in the block
} Visit;

typedef struct Lifetimes {
    const Function *function;
    Arena *arena;
    bool ends_write; // so that they conflict with whatever is alive, as starts do
    ARRAY(Alloca) allocas;
    uint32_t *numbers; // of the entry block's instructions, or NONE
    ARRAY(Marker) markers;
    Point point_count;
    Point *first_points; // of each block, and one more

    Visit *visits;         // of each block
    IndexArray leaving;    // the blocks whose ends the walk has reached and not yet gone on from
    ARRAY(SortItem) spans; // of the walk: the first point and the last
    int64_t effort_left;
} Lifetimes;

// ---- Markers ----

// UINT64_MAX if it is not fixed.
static uint64_t size_of(const Function *function, const Instruction *alloca) {
    const Constant *count = value_constant(function, instruction_operands(function, alloca)[0]);
    uint64_t size;
    if (!count || count->kind != CONSTANT_SCALAR || count->type->bits > 64 ||
        alloca->element_type->has_scalable_size ||
        __builtin_mul_overflow(count->bits, alloca->element_type->size, &size))
        return UINT64_MAX;
    return size;
}

static void number_allocas(Lifetimes *lifetimes, uint32_t alignment) {
    const Function *function = lifetimes->function;
    const Block *entry = function->blocks.items;
    lifetimes->numbers = arena_indices(lifetimes->arena, entry->end_instruction);
    for (ValueId id = entry->first_instruction; id < entry->end_instruction; id++) {
        const Instruction *alloca = &function->instructions.items[id];
        if (alloca->opcode != IR_ALLOCA || alloca->alignment_log2 > floor_log2(alignment) ||
            size_of(function, alloca) > INT32_MAX)
            continue;
        lifetimes->numbers[id] = lifetimes->allocas.count;
        array_push(lifetimes->arena, &lifetimes->allocas, (Alloca){id, NONE, NONE});
    }
}

static bool is_marker(const Global *callee) {
    return callee && (callee->intrinsic == INTRINSIC_LIFETIME_START ||
                      callee->intrinsic == INTRINSIC_LIFETIME_END);
}

void fill_marked_alloca_with_junk(Builder *builder, const Instruction *call) {
    enum { JUNK = 0xa5 };
    const Function *function = builder->function;
    const Global *callee = call_direct_callee(function, call);
    // The runtime of funclets fills a catch's object before its life starts.
    if (!is_marker(callee) ||
        (function->has_funclets && callee->intrinsic == INTRINSIC_LIFETIME_START))
        return;
    ValueId marked = operand_id(builder, call, 1);
    if (value_is_constant(marked) || function->instructions.items[marked].opcode != IR_ALLOCA)
        return;
    uint64_t size = size_of(function, &function->instructions.items[marked]);
    Dag *dag = builder->dag;
    if (size <= INT32_MAX)
        dag_fill_memory(dag, access_aligned(build_value(builder, marked), 1),
                        dag_constant(dag, VT_I8, JUNK),
                        dag_constant(dag, dag->pointer_type, (int64_t)size), INLINE_ALWAYS);
}

static void add_marker(Lifetimes *lifetimes, Alloca *alloca, BlockId block, bool starts) {
    uint32_t index = lifetimes->markers.count;
    array_push(lifetimes->arena, &lifetimes->markers,
               (Marker){block, lifetimes->point_count, NONE, starts});
    lifetimes->point_count += starts || lifetimes->ends_write;
    if (alloca->first_marker == NONE)
        alloca->first_marker = index;
    else
        lifetimes->markers.items[alloca->last_marker].next = index;
    alloca->last_marker = index;
}

// False if the call is a marker that may stand for any alloca.
static bool note_marker(Lifetimes *lifetimes, BlockId block, const Instruction *call) {
    const Function *function = lifetimes->function;
    const Global *callee = call_direct_callee(function, call);
    if (!is_marker(callee))
        return true;
    ValueId marked = instruction_operands(function, call)[1];
    if (value_is_constant(marked))
        return true;
    if (marked < function->blocks.items[0].end_instruction && lifetimes->numbers[marked] != NONE &&
        flow_is_reachable(&function->flow, block))
        add_marker(lifetimes, &lifetimes->allocas.items[lifetimes->numbers[marked]], block,
                   callee->intrinsic == INTRINSIC_LIFETIME_START);
    return function->instructions.items[marked].opcode == IR_ALLOCA;
}

// False if they do not allow any sharing.
static bool find_markers(Lifetimes *lifetimes) {
    const Function *function = lifetimes->function;
    Point *first = lifetimes->first_points =
        arena_new(lifetimes->arena, Point, function->blocks.count + 1);
    array_for_each (block, &function->blocks) {
        *first++ = lifetimes->point_count;
        for (ValueId id = block->first_instruction; id < block->end_instruction; id++) {
            const Instruction *call = &function->instructions.items[id];
            if ((call->opcode == IR_CALL || call->opcode == IR_INVOKE) &&
                (call_may_return_twice(function, call) ||
                 !note_marker(lifetimes, (BlockId)(block - function->blocks.items), call)))
                return false;
        }
    }
    *first = lifetimes->point_count;
    return lifetimes->markers.count > 2;
}

// ---- Lives ----

// The alloca is alive in the block from the point `first` on, until its marker `until`. If that is
// NONE, it is alive until the end of the block, and the walk is to go on from there.
static ALWAYS_INLINE void live_through(Lifetimes *lifetimes, BlockId block, Point first,
                                       uint32_t until) {
    Point end =
        until == NONE ? lifetimes->first_points[block + 1] : lifetimes->markers.items[until].point;
    if (first < end) {
        array_push(lifetimes->arena, &lifetimes->spans, sort_item(first, end - 1));
        lifetimes->effort_left -= (end - first) / 64;
    }
    if (until == NONE)
        array_push(lifetimes->arena, &lifetimes->leaving, block);
}

// Begins the alloca's walk at each of its starts, and notes where its markers are.
static void begin_walk(Lifetimes *lifetimes, uint32_t number, Range *own) {
    const Marker *markers = lifetimes->markers.items;
    lifetimes->spans.count = lifetimes->leaving.count = 0;
    for (uint32_t at = lifetimes->allocas.items[number].first_marker; at != NONE;
         at = markers[at].next) {
        Marker marker = markers[at];
        Visit *visit = &lifetimes->visits[marker.block];
        if (visit->marked_by != number)
            *visit = (Visit){NONE, number, at};
        if (marker.starts || lifetimes->ends_write)
            range_append(lifetimes->arena, own, marker.point / 64, point_bit(marker.point));
        bool is_last = marker.next == NONE || markers[marker.next].block != marker.block;
        if (marker.starts)
            live_through(lifetimes, marker.block, marker.point, is_last ? NONE : marker.next);
    }
}

static void enter_successors(Lifetimes *lifetimes, uint32_t number, BlockId block) {
    const FlowGraph *flow = &lifetimes->function->flow;
    for (uint32_t edge = flow->first_edge[block]; edge < flow->first_edge[block + 1]; edge++) {
        BlockId target = flow->edge_targets[edge];
        Visit *visit = &lifetimes->visits[target];
        if (visit->entered_by == number)
            continue;
        visit->entered_by = number;
        live_through(lifetimes, target, lifetimes->first_points[target],
                     visit->marked_by == number ? visit->first_marker : NONE);
    }
}

// False if the alloca never starts, or if its walk is too long for what is left of the budget.
static bool find_life(Lifetimes *lifetimes, uint32_t number, Life *life) {
    const uint32_t *first_edge = lifetimes->function->flow.first_edge;
    lifetimes->effort_left = MAX(lifetimes->effort_left, SHORT_WALK);
    begin_walk(lifetimes, number, &life->own);
    while (lifetimes->leaving.count && lifetimes->effort_left >= 0) {
        BlockId block = array_pop(&lifetimes->leaving);
        lifetimes->effort_left -= first_edge[block + 1] - first_edge[block];
        if (lifetimes->effort_left >= 0)
            enter_successors(lifetimes, number, block);
    }
    if (lifetimes->effort_left < 0) {
        note_limit(LIMIT_LIFETIMES);
        return false;
    }
    sort_items(lifetimes->spans.items, lifetimes->spans.count, lifetimes->arena);
    array_for_each (span, &lifetimes->spans) {
        Point first = sort_key(*span), last = sort_value(*span);
        for (uint32_t word = first / 64; word <= last / 64; word++)
            range_append(lifetimes->arena, &life->alive, word, span_mask(word, first, last));
    }
    return life->alive.count;
}

// ---- Groups ----

typedef struct Group {
    ValueId leader;
    Life life;
} Group;

typedef ARRAY(Group) Groups;

// The index of a group that the life does not conflict with, or else the count of groups. If there
// are too many to try, the search starts at the one that the last alloca joined, since allocas that
// are alive together tend to be declared together.
static uint32_t find_group(const Groups *groups, const Life *life, uint32_t latest) {
    uint32_t at = groups->count > GROUPS_TRIED ? latest : 0;
    for (uint32_t left = MIN(groups->count, GROUPS_TRIED); left; left--) {
        const Life *taken = &groups->items[at].life;
        if (!ranges_overlap(&taken->alive, &life->own) &&
            !ranges_overlap(&taken->own, &life->alive))
            return at;
        at = at + 1 == groups->count ? 0 : at + 1;
    }
    return groups->count;
}

// Greedy colouring of the conflict graph, largest alloca first. Returns the leader of each alloca's
// group, or NULL if no group has two members.
static const ValueId *form_groups(Lifetimes *lifetimes) {
    const Function *function = lifetimes->function;
    Arena *arena = lifetimes->arena;
    uint32_t count = lifetimes->allocas.count;
    SortItem *order = arena_new(arena, SortItem, count);
    for (uint32_t number = 0; number < count; number++) {
        ValueId id = lifetimes->allocas.items[number].id;
        order[number] =
            sort_item(~(uint32_t)size_of(function, &function->instructions.items[id]), number);
    }
    sort_items(order, count, arena);

    lifetimes->visits = arena_new(arena, Visit, function->blocks.count);
    for (BlockId id = 0; id < function->blocks.count; id++)
        lifetimes->visits[id] = (Visit){NONE, NONE, NONE};
    lifetimes->effort_left =
        (int64_t)function->instructions.count * EFFORT_FOR_EACH_INSTRUCTION + SPARE_EFFORT;
    ValueId *leaders = arena_indices(arena, function->blocks.items[0].end_instruction);
    Groups groups = {0};
    bool shares = false;
    for (uint32_t i = 0, at = 0; i < count; i++) {
        ValueId id = lifetimes->allocas.items[sort_value(order[i])].id;
        Life life = {0};
        if (!find_life(lifetimes, sort_value(order[i]), &life))
            continue;
        at = find_group(&groups, &life, at);
        if (at == groups.count) {
            array_push(arena, &groups, (Group){id, life});
        } else {
            range_unite(arena, &groups.items[at].life.own, &life.own);
            range_unite(arena, &groups.items[at].life.alive, &life.alive);
            shares = true;
        }
        leaders[id] = groups.items[at].leader;
    }
    return shares ? leaders : NULL;
}

const ValueId *share_allocas(const Builder *builder) {
    const Dag *dag = builder->dag;
    Lifetimes lifetimes = {.function = builder->function,
                           .arena = dag->arena,
                           .ends_write = dag->machine->compilation->options->fills_junk};
    number_allocas(&lifetimes, machine_hardening(dag->machine)->slot_alignment);
    return lifetimes.allocas.count > 1 && find_markers(&lifetimes) ? form_groups(&lifetimes) : NULL;
}
