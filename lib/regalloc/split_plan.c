// Plans a split: given the points at which a bundle cannot have a register, chooses the runs in
// which it should have one. split.c explains the method, with an example.
#include "regalloc/splitter.h"

// A reload on an edge may need a jump as well, so the chance of a use is discounted by this factor
// before it is weighed against that reload.
static const float EDGE_DISCOUNT = 0.7F;

// Whether there is no conflict from `first` to `last`.
static bool is_clear(const Splitter *splitter, Point first, Point last) {
    return !points_any(splitter->conflicts, first, last);
}

// ---- Deciding at the ends of blocks ----

// 1 or 0. The sweeps run for every plan, and their conditions are too irregular for the processor
// to predict. So they multiply by this in place of an `if`, and write `&` and `|` for `&&` and
// `||`.
static inline float weight_if(bool condition) {
    return (float)condition;
}

// Finds what the value meets first from each end of the block, and resets the segment for a new
// plan.
static void find_events(const Splitter *splitter, Segment *segment) {
    const Use *uses = splitter->bundle->uses.items;
    Point entry = segment->entry, exit = segment->exit;
    if (segment->first_use == segment->end_use) {
        bool passes =
            segment->is_live_in && segment->is_live_out && is_clear(splitter, entry, exit);
        segment->head = segment->tail = passes ? EVENT_OTHER_END : EVENT_CONFLICT;
    } else {
        bool use_comes_first =
            segment->is_live_in && is_clear(splitter, entry, uses[segment->first_use].point);
        bool use_comes_last =
            segment->is_live_out && is_clear(splitter, uses[segment->end_use - 1].point, exit);
        segment->head = use_comes_first ? EVENT_USE : EVENT_CONFLICT;
        segment->tail = use_comes_last ? EVENT_USE : EVENT_CONFLICT;
    }
    // A landing pad always receives the value in memory, as if its entry were a conflict.
    if (segment->is_landing_pad) {
        segment->head = EVENT_CONFLICT;
        if (segment->tail == EVENT_OTHER_END)
            segment->tail = EVENT_CONFLICT;
    }
    segment->use_chance = weight_if(segment->head == EVENT_USE);
    segment->returning = (Inflow){0};
}

// A backward sweep. A block that the value only passes through gets the average of its successors'
// chances, weighted by the probabilities of its edges.
static void find_use_chances(Splitter *splitter) {
    for (uint32_t i = splitter->segments.count; i-- > 0;) {
        Segment *segment = &splitter->segments.items[i];
        if (segment->head != EVENT_OTHER_END)
            continue;
        float use_chance = 0;
        array_for_each (link, &segment->links)
            use_chance += link->next->use_chance * link->probability;
        segment->use_chance = use_chance;
    }
}

// A forward sweep, which decides whether each block receives the value in a register. It does if
// the share of its entries that would need a reload is small beside the chance of a use. The back
// edges of a loop have not been seen when its header is decided, so the sweep uses what the
// previous sweep found for them.
static void choose_entries(Splitter *splitter) {
    array_for_each (segment, &splitter->segments) {
        // A header's total includes its back edges even in the first sweep, which so assumes that
        // they bring the value in a register.
        float total = segment->is_header ? segment->frequency
                                         : segment->arriving.all + segment->returning.all;
        float in_memory = segment->arriving.in_memory + segment->returning.in_memory;
        bool enters =
            (segment->use_chance > 0) & (in_memory <= total * segment->use_chance * EDGE_DISCOUNT);
        bool leaves = (segment->tail == EVENT_USE) | ((segment->tail == EVENT_OTHER_END) & enters);
        segment->enters_in_register = enters;
        segment->leaves_in_register = leaves;
        segment->arriving = segment->returning = (Inflow){0};
        array_for_each (link, &segment->links) {
            link->inflow->all += link->frequency;
            link->inflow->in_memory += link->frequency * weight_if(!leaves);
        }
    }
}

// A backward sweep. A block gives up the register if no successor receives the value in it, and a
// block that only passes the value on then need not receive it there either. Returns the cost of
// the reloads on edges.
static float choose_exits(Splitter *splitter) {
    float cost = 0;
    for (uint32_t i = splitter->segments.count; i-- > 0;) {
        Segment *segment = &splitter->segments.items[i];
        float taken = 0;
        bool is_taken = false;
        array_for_each (link, &segment->links) {
            taken += link->probability * weight_if(link->next->enters_in_register);
            is_taken |= link->next->enters_in_register;
        }
        segment->leaves_in_register &= is_taken;
        segment->enters_in_register &=
            (segment->head != EVENT_OTHER_END) | segment->leaves_in_register;
        cost += segment->frequency * taken * weight_if(!segment->leaves_in_register);
    }
    return cost;
}

// ---- Runs ----

static uint32_t add_run(Splitter *splitter, Point first, Point last) {
    uint32_t number = splitter->runs.count;
    array_push(splitter->allocator->arena, &splitter->runs,
               (Run){step_start(first), step_end(last), number, NULL});
    return number;
}

// Groups the uses in a block into runs, and returns the cost of the block's loads and stores. A run
// ends at a conflict. It extends to the block's entry or exit if the value is in a register there.
// A use that would be alone in its run gets none, and costs one access to memory.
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
        bool stores = defines && !leaves && is_inside(splitter, step_end(uses[last].point) + 1);
        cost += (float)(reloads + stores) * segment->frequency;
    }
    return cost;
}

float plan_runs(Splitter *splitter) {
    array_for_each (segment, &splitter->segments)
        find_events(splitter, segment);
    find_use_chances(splitter);
    choose_entries(splitter);
    if (splitter->has_back_edges) {
        find_use_chances(splitter);
        choose_entries(splitter);
    }
    float cost = choose_exits(splitter);
    splitter->runs.count = 0;
    array_for_each (segment, &splitter->segments)
        cost += find_runs(splitter, segment);
    return cost;
}
