// Splitting a bundle that has no register.
//
// Given the points where the bundle cannot be in a register, the conflicts, this chooses where it
// should be. Within a block, uses with no conflict between them form a run that stays in the
// register. Between blocks it is a matter of odds: a block receives the value in the register if
// the share of its executions that would have to reload on the way in is less than the chance that
// a use comes before the next conflict. Runs that edges connect become one new bundle, and what is
// left is another.
//
// The conflicts are either those of one register, which the new bundles can then have, or else all
// that is far from the uses, which leaves bundles dense enough to evict others.
#include <math.h>

#include "regalloc/stack_maps.h"

enum { MOST_SPLITS = 4, CANDIDATE_COUNT = 2, LONGEST_IDLE_SPAN = 48 };
// A reload on an edge may need a jump too, so it must save this much.
static const float EDGE_DISCOUNT = 0.7F;
// If the best register leaves more than this share of the cost, eviction may do better.
static const float POOR_SAVING = 0.25F;

#define USE_POINTS UINT64_C(0x5555555555555555)

// What comes first from one end of a block.
typedef enum Event { EVENT_CONFLICT, EVENT_USE, EVENT_OTHER_END } Event;

// How often some edges bring the value to a block, and how often they bring it in memory.
typedef struct Inflow {
    float all, in_memory;
} Inflow;

typedef struct Link Link;

// The part of the bundle in one block.
typedef struct Segment {
    BlockId block;
    Point entry, exit;
    float frequency;
    uint32_t first_use, end_use;
    struct {
        Link *items;
        uint32_t count;
    } links;
    bool is_live_in, is_live_out, is_header, is_landing_pad;

    uint8_t head, tail; // Event
    bool enters_in_register, leaves_in_register;
    float want;                 // the chance, on entry, that a use comes before a conflict
    Inflow arriving, returning; // by forward and back edges
    uint32_t entry_run, exit_run;
} Segment;

// An edge along which the bundle is live. Each plan follows these several times.
struct Link {
    Segment *next;
    Inflow *inflow; // of `next`: the one that the edge adds to
    float probability, frequency;
};

typedef struct Run {
    Point first, last;
    uint32_t parent; // runs that edges connect form a tree
    Bundle *piece;   // of a root
} Run;

struct Splitter {
    Allocator *allocator;
    Bundle *bundle;
    uint64_t *inside, *used, *conflicts; // dense sets, empty between splits
    Segment **block_segments;            // of each block, or NULL
    const Bundle **loop_users; // of each loop, the latest bundle seen to have a use directly in it
    ARRAY(Segment) segments;   // with room for every block, so they never move
    Link *links;               // with room for every edge
    bool has_back_edges;
    float *step_frequencies;
    ARRAY(Run) runs;
};

static bool is_inside(const Splitter *splitter, Point point) {
    return splitter->inside[point / 64] & point_bit(point);
}

static bool is_clear(const Splitter *splitter, Point first, Point last) {
    return !points_any(splitter->conflicts, first, last);
}

// ---- Segments ----

static Segment *add_segment(Splitter *splitter, BlockId id) {
    const Allocator *allocator = splitter->allocator;
    const MachineBlock *block = block_of(allocator, id);
    Point entry = entry_point(allocator, id), exit = exit_point(allocator, id);
    Segment *segment = &splitter->segments.items[splitter->segments.count++];
    splitter->block_segments[id] = segment;
    *segment = (Segment){.block = id,
                         .entry = entry,
                         .exit = exit,
                         .frequency = block->frequency,
                         .is_live_in = is_inside(splitter, entry),
                         .is_live_out = is_inside(splitter, exit),
                         .is_header = allocator->flow->blocks[id].loop == id,
                         .is_landing_pad = block->landing_pad};
    return segment;
}

// Puts the segment's links at `next`, and returns their end.
static Link *link_segment(Splitter *splitter, Segment *segment, Link *next) {
    segment->links.items = next;
    for_each_edge (edge, block_of(splitter->allocator, segment->block)) {
        Segment *target = splitter->block_segments[edge->target];
        if (!target || !target->is_live_in)
            continue;
        bool is_back = target <= segment;
        splitter->has_back_edges |= is_back;
        *next++ = (Link){target, is_back ? &target->returning : &target->arriving,
                         edge->probability, segment->frequency * edge->probability + SIZE_COST / 4};
    }
    segment->links.count = (uint32_t)(next - segment->links.items);
    return next;
}

static void begin_split(Splitter *splitter, Bundle *bundle) {
    const Allocator *allocator = splitter->allocator;
    splitter->bundle = bundle;
    array_for_each (chunk, &bundle->range)
        splitter->inside[chunk->word] = chunk->mask;
    Point done = 0; // the points before this have their segments
    uint32_t use = 0;
    array_for_each (chunk, &bundle->range) {
        while (done / 64 <= chunk->word) {
            uint64_t left =
                chunk->mask & (done / 64 == chunk->word ? UINT64_MAX << done % 64 : UINT64_MAX);
            if (!left)
                break;
            BlockId id = allocator->step_blocks[(chunk->word * 64 + trailing_zeros(left)) / 2];
            Segment *segment = add_segment(splitter, id);
            done = segment->exit + 1;
            segment->first_use = use;
            while (use < bundle->uses.count && bundle->uses.items[use].point < done)
                use++;
            segment->end_use = use;
        }
    }
    array_for_each (each, &bundle->uses)
        splitter->used[each->point / 64] |= point_bit(each->point);
    Link *next = splitter->links;
    array_for_each (segment, &splitter->segments)
        if (segment->is_live_out)
            next = link_segment(splitter, segment, next);
}

static void end_split(Splitter *splitter) {
    array_for_each (chunk, &splitter->bundle->range)
        splitter->inside[chunk->word] = splitter->used[chunk->word] =
            splitter->conflicts[chunk->word] = 0;
    array_for_each (segment, &splitter->segments)
        splitter->block_segments[segment->block] = NULL;
    splitter->segments.count = 0;
    splitter->has_back_edges = false;
}

// ---- Conflicts ----

// Moves come only between steps, so a conflict at either point of a step is one at both.
static uint64_t whole_steps(uint64_t points) {
    return ((points | points >> 1) & USE_POINTS) * 3;
}

static void conflict_with_register(Splitter *splitter, Register reg) {
    const Allocator *allocator = splitter->allocator;
    array_for_each (chunk, &splitter->bundle->range)
        splitter->conflicts[chunk->word] = whole_steps(
            register_points(allocator, allocator->occupied, chunk->word, reg) & chunk->mask);
}

// Leaves the loops that have a use in them whole, and elsewhere the uses that are close together.
static void conflict_with_distance(Splitter *splitter) {
    const Allocator *allocator = splitter->allocator;
    const Bundle *bundle = splitter->bundle;
    array_for_each (chunk, &bundle->range)
        splitter->conflicts[chunk->word] = whole_steps(chunk->mask);
    array_for_each (segment, &splitter->segments)
        if (segment->first_use != segment->end_use &&
            allocator->flow->blocks[segment->block].loop != NO_BLOCK)
            splitter->loop_users[allocator->flow->blocks[segment->block].loop] = bundle;
    array_for_each (segment, &splitter->segments) {
        BlockId loop = allocator->flow->blocks[segment->block].loop;
        if (loop != NO_BLOCK && splitter->loop_users[loop] == bundle) {
            points_remove(splitter->conflicts, segment->entry, segment->exit);
            continue;
        }
        for (uint32_t i = segment->first_use; i + 1 < segment->end_use; i++) {
            Point first = bundle->uses.items[i].point & ~1U,
                  last = bundle->uses.items[i + 1].point | 1;
            if (last - first <= LONGEST_IDLE_SPAN &&
                (last - first < 2 || !points_any(allocator->calls, first, last - 2)))
                points_remove(splitter->conflicts, first, last);
        }
    }
}

// ---- Deciding at the ends of blocks ----

static void find_events(const Splitter *splitter, Segment *segment) {
    const Use *uses = splitter->bundle->uses.items;
    Point entry = segment->entry, exit = segment->exit;
    if (segment->first_use == segment->end_use) {
        bool passes =
            segment->is_live_in && segment->is_live_out && is_clear(splitter, entry, exit);
        segment->head = segment->tail = passes ? EVENT_OTHER_END : EVENT_CONFLICT;
    } else {
        segment->head =
            segment->is_live_in && is_clear(splitter, entry, uses[segment->first_use].point);
        segment->tail =
            segment->is_live_out && is_clear(splitter, uses[segment->end_use - 1].point, exit);
    }
    if (segment->is_landing_pad) {
        segment->head = EVENT_CONFLICT;
        segment->tail = segment->tail == EVENT_USE;
    }
    segment->want = segment->head == EVENT_USE;
    segment->returning = (Inflow){0};
}

static void find_wants(Splitter *splitter) {
    for (uint32_t i = splitter->segments.count; i-- > 0;) {
        Segment *segment = &splitter->segments.items[i];
        if (segment->head != EVENT_OTHER_END)
            continue;
        float want = 0;
        array_for_each (link, &segment->links)
            want += link->next->want * link->probability;
        segment->want = want;
    }
}

// What comes by back edges is known from the round before. Here and in choose_exits, a sum
// multiplies by a truth value, since a branch on it would be hard to predict.
static void choose_entries(Splitter *splitter) {
    array_for_each (segment, &splitter->segments) {
        // At first, the back edges are supposed to bring the value in the register.
        float total = segment->is_header ? segment->frequency
                                         : segment->arriving.all + segment->returning.all;
        float in_memory = segment->arriving.in_memory + segment->returning.in_memory;
        bool enters = (segment->want > 0) & (in_memory <= total * segment->want * EDGE_DISCOUNT);
        bool leaves = (segment->tail == EVENT_USE) | ((segment->tail == EVENT_OTHER_END) & enters);
        segment->enters_in_register = enters;
        segment->leaves_in_register = leaves;
        segment->arriving = segment->returning = (Inflow){0};
        array_for_each (link, &segment->links) {
            link->inflow->all += link->frequency;
            link->inflow->in_memory += link->frequency * (float)!leaves;
        }
    }
}

// Gives the register up where no successor takes it, and returns the cost of the moves on edges.
static float choose_exits(Splitter *splitter) {
    float cost = 0;
    for (uint32_t i = splitter->segments.count; i-- > 0;) {
        Segment *segment = &splitter->segments.items[i];
        float taken = 0;
        bool is_taken = false;
        array_for_each (link, &segment->links) {
            taken += link->probability * (float)link->next->enters_in_register;
            is_taken |= link->next->enters_in_register;
        }
        segment->leaves_in_register &= is_taken;
        segment->enters_in_register &=
            (segment->head != EVENT_OTHER_END) | segment->leaves_in_register;
        cost += segment->frequency * taken * (float)!segment->leaves_in_register;
    }
    return cost;
}

// ---- Runs ----

static uint32_t add_run(Splitter *splitter, Point first, Point last) {
    uint32_t number = splitter->runs.count;
    array_push(splitter->allocator->arena, &splitter->runs,
               (Run){first & ~1U, last | 1, number, NULL});
    return number;
}

// Returns the cost of the block's reloads and stores. A use on its own is left out of the runs.
static float find_runs(Splitter *splitter, Segment *segment) {
    const Use *uses = splitter->bundle->uses.items;
    Point entry = segment->entry, exit = segment->exit;
    if (segment->first_use == segment->end_use && segment->enters_in_register)
        segment->entry_run = segment->exit_run = add_run(splitter, entry, exit);
    float cost = 0;
    for (uint32_t first = segment->first_use, last; first < segment->end_use; first = last + 1) {
        bool defines = uses[first].defines;
        for (last = first; last + 1 < segment->end_use &&
                           is_clear(splitter, uses[last].point, uses[last + 1].point);)
            defines |= uses[++last].defines;
        bool enters = first == segment->first_use && segment->enters_in_register;
        bool leaves = last + 1 == segment->end_use && segment->leaves_in_register;
        if (first == last && !enters && !leaves) {
            cost += uses[first].frequency;
            continue;
        }
        uint32_t run =
            add_run(splitter, enters ? entry : uses[first].point, leaves ? exit : uses[last].point);
        segment->entry_run = enters ? run : segment->entry_run;
        segment->exit_run = run;
        bool reloads = !enters && !uses[first].defines;
        bool stores = defines && !leaves && is_inside(splitter, (uses[last].point | 1) + 1);
        cost += (float)(reloads + stores) * segment->frequency;
    }
    return cost;
}

// Chooses the runs for the conflicts, and returns what the bundle would then cost.
static float plan(Splitter *splitter) {
    array_for_each (segment, &splitter->segments)
        find_events(splitter, segment);
    find_wants(splitter);
    choose_entries(splitter);
    if (splitter->has_back_edges) {
        find_wants(splitter);
        choose_entries(splitter);
    }
    float cost = choose_exits(splitter);
    splitter->runs.count = 0;
    array_for_each (segment, &splitter->segments)
        cost += find_runs(splitter, segment);
    return cost;
}

// ---- Choosing the register to split against ----

// A quick guess at how much the register is in the way: at uses above all.
static float obstruction(const Splitter *splitter, Register reg, float limit) {
    const Allocator *allocator = splitter->allocator;
    const Bundle *bundle = splitter->bundle;
    const Use *use = bundle->uses.items, *end = use + bundle->uses.count;
    float total = needs_saving(allocator, reg) ? 2 : 0;
    array_for_each (chunk, &bundle->range) {
        uint64_t taken = whole_steps(
            register_points(allocator, allocator->occupied, chunk->word, reg) & chunk->mask);
        if (!taken)
            continue;
        const float *frequencies = &splitter->step_frequencies[chunk->word * 32];
        total += (frequencies[trailing_zeros(taken) / 2] + frequencies[floor_log2(taken) / 2]) / 4;
        uint64_t taken_uses = taken & splitter->used[chunk->word];
        for (; taken_uses && use != end && use->point / 64 <= chunk->word; use++)
            if (use->point / 64 == chunk->word && (taken_uses & point_bit(use->point)))
                total += use->frequency;
        if (total >= limit)
            break;
    }
    return total;
}

// Leaves the plan for the best register, if any does better than `cost`, and lowers that.
static Register plan_for_best_register(Splitter *splitter, float *cost) {
    const Allocator *allocator = splitter->allocator;
    const RegisterClass *class = class_of_web(allocator, splitter->bundle->web);
    Register candidates[CANDIDATE_COUNT] = {NO_REGISTER};
    float scores[CANDIDATE_COUNT] = {INFINITY, INFINITY};
    for (const Register *reg = class->order; reg != class->order + class->register_count; reg++) {
        float score = obstruction(splitter, *reg, scores[CANDIDATE_COUNT - 1]);
        for (unsigned at = CANDIDATE_COUNT; at-- > 0 && score < scores[at];) {
            if (at + 1 < CANDIDATE_COUNT) {
                scores[at + 1] = scores[at];
                candidates[at + 1] = candidates[at];
            }
            scores[at] = score;
            candidates[at] = *reg;
        }
    }
    Register best = NO_REGISTER, planned = NO_REGISTER;
    for (unsigned at = CANDIDATE_COUNT; at-- > 0;) {
        if (!candidates[at] || (at > 0 && scores[at] == scores[at - 1]))
            continue;
        conflict_with_register(splitter, planned = candidates[at]);
        float planned_cost = plan(splitter) + (needs_saving(allocator, planned) ? 2 : 0);
        if (planned_cost < *cost && splitter->runs.count) {
            best = planned;
            *cost = planned_cost;
        }
    }
    if (best && best != planned) {
        conflict_with_register(splitter, best);
        plan(splitter);
    }
    return best;
}

// ---- Carrying out a plan ----

static Run *root_of(const Splitter *splitter, uint32_t number) {
    Run *runs = splitter->runs.items;
    while (runs[number].parent != number)
        number = runs[number].parent = runs[runs[number].parent].parent;
    return &runs[number];
}

static void connect_runs(Splitter *splitter) {
    array_for_each (segment, &splitter->segments) {
        if (!segment->leaves_in_register)
            continue;
        array_for_each (link, &segment->links)
            if (link->next->enters_in_register)
                root_of(splitter, link->next->entry_run)->parent =
                    root_of(splitter, segment->exit_run)->parent;
    }
}

static Bundle *new_piece(Allocator *allocator, const Bundle *whole) {
    Bundle piece = {.web = whole->web,
                    .split_count = (uint8_t)(whole->split_count + 1),
                    .is_compacted = whole->is_compacted};
    return arena_copy(allocator->arena, Bundle, &piece, 1);
}

// Makes a waiting bundle of each tree of runs, and returns the rest.
static Bundle *carve(Splitter *splitter) {
    Allocator *allocator = splitter->allocator;
    Arena *arena = allocator->arena;
    const Bundle *bundle = splitter->bundle;
    Bundle *rest = new_piece(allocator, bundle);
    const Use *use = bundle->uses.items, *end = use + bundle->uses.count;
    connect_runs(splitter);
    for (uint32_t number = 0; number < splitter->runs.count; number++) {
        Run run = splitter->runs.items[number], *root = root_of(splitter, number);
        if (!root->piece)
            root->piece = new_piece(allocator, bundle);
        for (uint32_t word = run.first / 64; word <= run.last / 64; word++)
            range_append(arena, &root->piece->range, word,
                         splitter->inside[word] & span_mask(word, run.first, run.last));
        points_remove(splitter->inside, run.first, run.last);
        for (; use != end && use->point <= run.last; use++) {
            Bundle *owner = use->point < run.first ? rest : root->piece;
            array_push(arena, &owner->uses, *use);
        }
    }
    for (; use != end; use++)
        array_push(arena, &rest->uses, *use);
    array_for_each (chunk, &bundle->range)
        range_append(arena, &rest->range, chunk->word, splitter->inside[chunk->word]);
    array_for_each (run, &splitter->runs) {
        if (run->piece) {
            adopt_bundle(run->piece);
            array_push(arena, &allocator->waiting, run->piece);
        }
    }
    return rest;
}

// Leaves the bundle in its slot, except for the moments when an instruction needs a register.
static void spill(Allocator *allocator, const Bundle *bundle) {
    Bundle *latest = NULL;
    array_for_each (use, &bundle->uses) {
        if (use->kind == USE_ANYWHERE)
            continue;
        if (!latest || range_last(&latest->range) < use->point) {
            latest = new_piece(allocator, bundle);
            latest->range = range_of_span(allocator->arena, use->point,
                                          use->point + (use->kind == USE_REGISTER_EARLY));
            adopt_bundle(latest);
            latest->weight = INFINITY;
            array_push(allocator->arena, &allocator->waiting, latest);
        }
    }
}

static Splitter *get_splitter(Allocator *allocator) {
    Arena *arena = allocator->arena;
    if (!allocator->splitter) {
        uint32_t block_count = allocator->flow->block_count;
        allocator->splitter = arena_new(arena, Splitter, 1);
        *allocator->splitter =
            (Splitter){.allocator = allocator,
                       .inside = arena_zeroed(arena, uint64_t, allocator->word_count),
                       .conflicts = arena_zeroed(arena, uint64_t, allocator->word_count),
                       .used = arena_zeroed(arena, uint64_t, allocator->word_count),
                       .block_segments = arena_zeroed(arena, Segment *, block_count),
                       .loop_users = arena_zeroed(arena, const Bundle *, block_count),
                       .links = arena_new(arena, Link, allocator->flow->first_edge[block_count])};
        array_reserve(arena, &allocator->splitter->segments, block_count);
        allocator->splitter->step_frequencies = arena_new(arena, float, allocator->step_count);
        for (Step step = 0; step < allocator->step_count; step++)
            allocator->splitter->step_frequencies[step] = frequency_at(allocator, use_point(step));
    }
    return allocator->splitter;
}

// Whether the plan leaves anything out.
static bool plan_compaction(Splitter *splitter) {
    conflict_with_distance(splitter);
    bool leaves_out = false;
    array_for_each (chunk, &splitter->bundle->range)
        leaves_out |= splitter->conflicts[chunk->word] != 0;
    if (leaves_out)
        plan(splitter);
    return leaves_out && splitter->runs.count;
}

void split_bundle(Allocator *allocator, Bundle *bundle) {
    if (bundle->split_count >= MOST_SPLITS || bundle->uses.count == 0 ||
        !machine_applies(allocator->machine, OPTIMIZE_SPLITTING)) {
        spill(allocator, bundle);
        return;
    }
    Splitter *splitter = get_splitter(allocator);
    begin_split(splitter, bundle);
    float in_memory = 0;
    array_for_each (use, &bundle->uses)
        in_memory += use->frequency;
    float cost = in_memory;
    Register reg = plan_for_best_register(splitter, &cost);
    bool compacts = false;
    if (!bundle->is_compacted && cost > in_memory * POOR_SAVING && !bundle->declines_saving) {
        bundle->is_compacted = true;
        compacts = plan_compaction(splitter);
        if (!compacts && reg) {
            conflict_with_register(splitter, reg);
            plan(splitter);
        }
    }
    Bundle *rest = compacts || reg ? carve(splitter) : bundle;
    end_split(splitter);
    if (compacts || !reg || rest->uses.count < 2) {
        spill(allocator, rest);
    } else {
        adopt_bundle(rest);
        array_push(allocator->arena, &allocator->deferred, rest);
    }
}

// ---- Webs that stack maps need in their slots ----

// Whether the block is in no loop, or in one that has any of the steps.
static bool shares_loop_with(const Allocator *allocator, BlockId id, const uint64_t *steps) {
    const FlowGraph *flow = allocator->flow;
    BlockId loop = flow->blocks[id].loop;
    return loop == NO_BLOCK ||
           points_any(steps, entry_point(allocator, loop),
                      exit_point(allocator, flow->order[flow->blocks[loop].loop_end - 1]));
}

// The steps are conflicts, and so are the phis on the way from one to the next: a parameter that
// arrived in a register would have to be stored again.
void split_around_steps(Allocator *allocator, Bundle *bundle, const Step *steps, uint32_t count) {
    if (!machine_optimizes(allocator->machine)) {
        spill(allocator, bundle);
        return;
    }
    Splitter *splitter = get_splitter(allocator);
    begin_split(splitter, bundle);
    for (uint32_t i = 0; i < count; i++)
        points_add(splitter->conflicts, use_point(steps[i]), result_point(steps[i]));
    IndexArray barred = {0};
    array_for_each (segment, &splitter->segments)
        if (segment->is_live_in && block_of(allocator, segment->block)->parameter_count &&
            shares_loop_with(allocator, segment->block, splitter->conflicts))
            array_push(allocator->arena, &barred, allocator->entry_steps[segment->block]);
    for (uint32_t i = 0; i < count; i++)
        array_push(allocator->arena, &barred, steps[i]);

    bundle->is_compacted = true;
    conflict_with_distance(splitter);
    array_for_each (step, &barred)
        points_add(splitter->conflicts, use_point(*step), result_point(*step));
    plan(splitter);
    Bundle *rest = carve(splitter);
    end_split(splitter);
    spill(allocator, rest);
}
