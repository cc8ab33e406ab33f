// Live range splitting: cuts a bundle that found no register into pieces that can find one.
//
// The method is region splitting, as in LLVM's greedy allocator. It goes back to Bergner and
// others, "Spill Code Minimization via Interference Region Spilling" (1997): a value should leave
// its register only in the region where something else needs that register. LLVM finds the region
// by iterating until its blocks agree. Here a fixed number of sweeps over the blocks decides by
// probabilities, so a split takes time in proportion to the size of the bundle.
//
// The planner, in split_plan.c, is given the *conflicts*: the points at which the bundle cannot be
// in a register. It chooses *runs*: the stretches of each block in which the bundle should be in
// one.
//
//   - Within a block, uses with no conflict between them form one run.
//   - Between blocks it compares two chances. One is that the value, if it enters the block in a
//     register, is used before it meets a conflict. The other is that it arrives in memory, and
//     would have to be reloaded on the edge. If the first is clearly the greater, the block
//     receives the value in a register.
//
// Runs that edges connect become one new bundle. What is left of the old bundle is split again
// later, or else is spilled. This file tries two kinds of conflict:
//
//   - The points at which one particular register is taken. The new bundles then fit in that
//     register. Only the two most promising registers are planned for.
//   - Every point that is far from a use. This is *compaction*. The new bundles are short and busy,
//     so they are heavy enough to evict others. It is tried if no register saves enough.
//
// An example, on x86-64. The double v0 is used in a loop, which now and then makes a call. A call
// clobbers every xmm register, so no register is free for the whole of v0. These are excerpts from
// -print-after=schedule and -print-after=regalloc:
//
//   b0: frequency=1                                b0:
//       v0:xmm@xmm0, ... = INCOMING                    %xmm1 = MOVAPS %xmm0
//       -> b1(v9)
//   b1(v3:gpr): frequency=52.7                     b1:
//       v8:xmm = MULSDm v0~0, v7, v3, 8, 0             %xmm0 = MOVAPS %xmm1
//       -> b2 probability=0.0149                       %xmm0 = MULSDm %xmm0, %r14, %r15, 8, 0
//       -> b3 probability=0.985
//   b2: frequency=0.782                            b2:
//       CALL report+0, clobbers(...)                   MOVUPS_to s3+0, none, 1, 0, %xmm1
//       -> b3                                          CALL report+0, clobbers(...)
//                                                      %xmm1 = MOVUPSm s3+0, none, 1, 0
//   b3: frequency=52.7                             b3:
//       -> b4 probability=0.019
//       -> b1(v4) probability=0.981
//   b4: frequency=1                                b4:
//       RET v0@xmm0                                    %xmm0 = MOVAPS %xmm1
//                                                      RET %xmm0
//
// Against xmm1, the only conflict is the call. In b1 and b4 a use comes before any conflict, so the
// chance of a use is 1. In b2 the conflict comes first, so it is 0. b3 has neither a use nor a
// conflict, and takes the average of its successors, which is 1. The value reaches b3 in memory
// only from b2, which is 1.5% of the time, so b3 receives it in the register.
//
// So b0, b1, b3 and b4 each have a run, and the edges join the four into one bundle, which gets
// xmm1. The rest, b2, has no use and stays in the slot s3. The plan costs one reload at a frequency
// of 0.782, where leaving all of v0 in memory would cost 1 + 52.7 + 1 accesses. The splitter
// inserts no code itself: resolve.c sees the value change places on the edges into and out of b2,
// and adds the store and the reload.
#include <math.h>

#include "regalloc/splitter.h"
#include "regalloc/stack_maps.h"

enum {
    MOST_SPLITS = 4,     // a bundle that comes of this many splits is spilled, not split again
    CANDIDATE_COUNT = 2, // how many registers get a full plan
    // A bundle with this many blocks for each of its uses is only compacted. A register would be
    // idle in nearly all of them, and each plan for one would have to visit them all.
    MOST_BLOCKS_FOR_A_USE = 256,
};
// The cost of splitting against a callee-saved register that is not yet saved: a store and a load.
static const float SAVE_AND_RESTORE = 2;
// If the best register's plan still costs more than this share of keeping the bundle in memory,
// compaction is tried instead.
static const float POOR_SAVING = 0.25F;

// The first point of every step in a word.
#define USE_POINTS UINT64_C(0x5555555555555555)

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

// Makes a link for each edge on which the bundle stays live, writing them from `next` on. Returns
// the end of what it wrote.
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

// Loads a bundle into the splitter: its points and uses as dense sets, a segment for each block
// that it touches, and the links between those.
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

// Clears only what this bundle touched, so that the cost does not depend on the function's size.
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

// Widens a mask of points to whole steps. A move can go only between two steps, so a conflict at
// either point of a step is a conflict at both.
static uint64_t whole_steps(uint64_t points) {
    uint64_t first_points = (points | points >> 1) & USE_POINTS;
    return first_points * 3; // each bit and the one above it
}

// Sets the conflicts to the steps at which something else holds the register.
static void conflict_with_register(Splitter *splitter, Register reg) {
    const Allocator *allocator = splitter->allocator;
    array_for_each (chunk, &splitter->bundle->range)
        splitter->conflicts[chunk->word] = whole_steps(
            register_points(allocator, allocator->occupied, chunk->word, reg) & chunk->mask);
}

// Sets the conflicts for compaction. Every point is a conflict, with two exceptions: the blocks of
// a loop that uses the value, and the stretch between two uses in one block that are close together
// and have no call between them.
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
            Point first = step_start(bundle->uses.items[i].point),
                  last = step_end(bundle->uses.items[i + 1].point);
            if (last - first <= LONGEST_IDLE_SPAN &&
                (last - first < 2 || !points_any(allocator->calls, first, last - 2)))
                points_remove(splitter->conflicts, first, last);
        }
    }
}

// ---- Choosing the register to split against ----

// A quick estimate of how badly the register's occupants are in the bundle's way, by which to
// choose the registers that deserve a full plan. Each use at which the register is taken counts in
// full, and each word in which it is taken counts a little. The sum stops once it reaches `limit`.
static float obstruction(const Splitter *splitter, Register reg, float limit) {
    const Allocator *allocator = splitter->allocator;
    const Bundle *bundle = splitter->bundle;
    const Use *use = bundle->uses.items, *end = use + bundle->uses.count;
    float total = needs_saving(allocator, reg) ? SAVE_AND_RESTORE : 0;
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

// Ranks the registers by obstruction, and makes a plan for each of the best few. If the cheapest
// plan costs less than `*cost`, this lowers `*cost`, leaves that plan in the splitter, and returns
// its register. Otherwise it returns NO_REGISTER.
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
        float planned_cost =
            plan_runs(splitter) + (needs_saving(allocator, planned) ? SAVE_AND_RESTORE : 0);
        if (planned_cost < *cost && splitter->runs.count) {
            best = planned;
            *cost = planned_cost;
        }
    }
    if (best && best != planned) {
        conflict_with_register(splitter, best);
        plan_runs(splitter);
    }
    return best;
}

// ---- Carrying out a plan ----

// The `find` of union-find, with path halving.
static Run *root_of(const Splitter *splitter, uint32_t number) {
    Run *runs = splitter->runs.items;
    while (runs[number].parent != number)
        number = runs[number].parent = runs[runs[number].parent].parent;
    return &runs[number];
}

// Unites the runs on the two sides of each edge that carries the value in a register.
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

// Carries out the plan. Each set of connected runs becomes a new bundle, which takes the points and
// uses within those runs and waits for a register. Returns a bundle with the uses that are left
// over. Its points stay in `inside`, since it needs no range if it is spilled.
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
    array_for_each (run, &splitter->runs) {
        if (run->piece) {
            adopt_bundle(run->piece);
            array_push(arena, &allocator->waiting, run->piece);
        }
    }
    return rest;
}

// Gives what carve left over its range, and leaves it for the next round.
static void defer_rest(const Splitter *splitter, Bundle *rest) {
    Allocator *allocator = splitter->allocator;
    array_reserve(allocator->arena, &rest->range, splitter->bundle->range.count);
    array_for_each (chunk, &splitter->bundle->range)
        range_append(allocator->arena, &rest->range, chunk->word, splitter->inside[chunk->word]);
    adopt_bundle(rest);
    array_push(allocator->arena, &allocator->deferred, rest);
}

void spill_bundle(Allocator *allocator, const Bundle *bundle) {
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

// Most functions split nothing, so the splitter's arrays are made only when first needed.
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

// Plans a compaction. Returns whether it is of any use: it must drop some points and keep some.
static bool plan_compaction(Splitter *splitter) {
    conflict_with_distance(splitter);
    bool leaves_out = false;
    array_for_each (chunk, &splitter->bundle->range)
        leaves_out |= splitter->conflicts[chunk->word] != 0;
    if (leaves_out)
        plan_runs(splitter);
    return leaves_out && splitter->runs.count;
}

// Plans against the best register, and turns to compaction if that plan saves too little. The
// remainder is spilled, unless it comes of a plan for a register and still has several uses: then
// another register may suit it, so it is deferred to the next round.
void split_bundle(Allocator *allocator, Bundle *bundle) {
    if (bundle->split_count >= MOST_SPLITS || bundle->uses.count == 0 ||
        !machine_applies(allocator->machine, OPTIMIZE_SPLITTING)) {
        spill_bundle(allocator, bundle);
        return;
    }
    Splitter *splitter = get_splitter(allocator);
    begin_split(splitter, bundle);
    float in_memory = 0;
    array_for_each (use, &bundle->uses)
        in_memory += use->frequency;
    float cost = in_memory;
    bool is_sparse = splitter->segments.count / MOST_BLOCKS_FOR_A_USE >= bundle->uses.count;
    Register reg = is_sparse ? NO_REGISTER : plan_for_best_register(splitter, &cost);
    bool compacts = false;
    if (!bundle->is_compacted && cost > in_memory * POOR_SAVING && !bundle->declines_saving) {
        bundle->is_compacted = true;
        compacts = plan_compaction(splitter);
        if (!compacts && reg) {
            conflict_with_register(splitter, reg);
            plan_runs(splitter);
        }
    }
    Bundle *rest = compacts || reg ? carve(splitter) : bundle;
    if (compacts || !reg || rest->uses.count < 2)
        spill_bundle(allocator, rest);
    else
        defer_rest(splitter, rest);
    end_split(splitter);
}

// ---- Webs that stack maps need in their slots ----

// Whether the block is outside all loops, or its innermost loop contains one of the `steps`, which
// is a dense set of points.
static bool shares_loop_with(const Allocator *allocator, BlockId id, const uint64_t *steps) {
    BlockId loop = allocator->flow->blocks[id].loop;
    return loop == NO_BLOCK ||
           points_any(steps, entry_point(allocator, loop), loop_last_point(allocator, loop));
}

// A compaction in which the given steps are conflicts too. So is the entry of each block with
// parameters that may lie between two of those steps, since a parameter that arrived in a register
// would only have to be stored again.
void split_around_steps(Allocator *allocator, Bundle *bundle, const Step *steps, uint32_t count) {
    if (!machine_optimizes(allocator->machine)) {
        spill_bundle(allocator, bundle);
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
    plan_runs(splitter);
    Bundle *rest = carve(splitter);
    end_split(splitter);
    spill_bundle(allocator, rest);
}
