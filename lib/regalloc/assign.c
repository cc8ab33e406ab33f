// Assignment: gives registers to bundles, greedily and with eviction, as LLVM's greedy allocator
// and regalloc2 do.
//
// Long bundles go first, since short ones can fill the holes that they leave. A bundle takes a free
// register if there is one. Otherwise it looks for a register that only lighter bundles hold, and
// evicts those, which then try again. A bundle's weight is how often it is used for each point of
// its length. A bundle that can do neither is deferred until all the others have had their turn,
// and is then split around what they took.
//
// The process terminates for three reasons: a bundle evicts only lighter ones; each split makes
// smaller bundles, and only so many splits are allowed; and the smallest bundles, which serve a
// single instruction, have infinite weight.
#include <math.h>

#include "regalloc/stack_maps.h"
#include "support/sort.h"

// Added to a bundle's length when it is weighed, in points, so that short ones differ less.
enum { LENGTH_BIAS = 50, MOST_HINTS = 4 };
// What saving one more register costs, in instructions for each call of the function.
static const float SAVE_COST = 1.5F;

// The part of an assigned bundle that lies in one word of points.
typedef struct Occupant {
    uint64_t mask;
    Bundle *bundle;
    uint32_t eviction_count; // if the bundle's count differs, it was evicted and this is stale
} Occupant;

typedef ARRAY(Occupant) Occupants;

// An index from points to the bundles that hold registers there. Only eviction needs it, so it is
// brought up to date lazily.
struct Assignments {
    Bundles unlisted;     // assigned, but not yet in `occupants`
    Occupants *occupants; // for each word; made when a bundle first needs to evict
};

// ---- Who holds what ----

// Whether any unit of the register is marked in `sets` at any point of the range.
static inline bool overlaps(const Allocator *allocator, const uint64_t *sets, const Range *range,
                            Register reg) {
    const RegisterInfo *info = &allocator->tables->registers[reg];
    size_t row_length = allocator->unit_count;
    unsigned i = 0;
    do {
        array_for_each (chunk, range)
            if (sets[chunk->word * row_length + info->units[i]] & chunk->mask)
                return true;
    } while (++i < info->unit_count);
    return false;
}

typedef enum Change { CHANGE_ADD, CHANGE_REMOVE } Change;

static void change_points(const Allocator *allocator, uint64_t *sets, const Range *range,
                          Register reg, Change change) {
    const RegisterInfo *info = &allocator->tables->registers[reg];
    array_for_each (chunk, range) {
        uint64_t *row = sets + (size_t)chunk->word * allocator->unit_count;
        for (unsigned i = 0; i < info->unit_count; i++)
            row[info->units[i]] = change == CHANGE_ADD ? row[info->units[i]] | chunk->mask
                                                       : row[info->units[i]] & ~chunk->mask;
    }
}

// A bundle that can never be evicted reserves its register, and so needs no place in the index.
static void assign(Allocator *allocator, Bundle *bundle, Register reg) {
    bundle->reg = bundle->web->latest = reg;
    change_points(allocator, allocator->occupied, &bundle->range, reg, CHANGE_ADD);
    allocator->written = units_union(allocator->written, machine_units(allocator->machine, reg));
    if (bundle->weight == INFINITY)
        change_points(allocator, allocator->reserved, &bundle->range, reg, CHANGE_ADD);
    else
        array_push(allocator->arena, &allocator->assignments->unlisted, bundle);
}

static void evict(Allocator *allocator, Bundle *bundle) {
    change_points(allocator, allocator->occupied, &bundle->range, bundle->reg, CHANGE_REMOVE);
    bundle->reg = NO_REGISTER;
    bundle->eviction_count++;
    array_push(allocator->arena, &allocator->waiting, bundle);
}

// Adds the bundles that were assigned since the last call to the index.
static void list_occupants(Allocator *allocator) {
    Assignments *assignments = allocator->assignments;
    if (!assignments->occupants)
        assignments->occupants = arena_zeroed(allocator->arena, Occupants, allocator->word_count);
    array_for_each (bundle, &assignments->unlisted)
        array_for_each (chunk, &(*bundle)->range)
            array_push(allocator->arena, &assignments->occupants[chunk->word],
                       (Occupant){chunk->mask, *bundle, (*bundle)->eviction_count});
    assignments->unlisted.count = 0;
}

// ---- Hints ----

// The registers that would save a bundle some moves, each weighed by how often those moves run.
typedef struct Hints {
    Register registers[MOST_HINTS];
    float weights[MOST_HINTS];
    unsigned count;
} Hints;

// Adds weight to the hint for a register, or for the register of the web's class that overlaps it.
// The list stays sorted, heaviest first, and drops its lightest hint when it is full.
static void add_hint(const Allocator *allocator, const Web *web, Hints *hints, Register reg,
                     float weight) {
    if (reg == NO_REGISTER)
        return;
    reg = class_of_web(allocator, web)->containing[allocator->tables->registers[reg].units[0]];
    unsigned at = 0;
    while (at < hints->count && hints->registers[at] != reg)
        at++;
    if (reg == NO_REGISTER || (at == MOST_HINTS && weight <= hints->weights[at - 1]))
        return;
    if (at < hints->count)
        weight += hints->weights[at];
    else
        at = at == MOST_HINTS ? at - 1 : hints->count++;
    for (; at > 0 && hints->weights[at - 1] < weight; at--) {
        hints->registers[at] = hints->registers[at - 1];
        hints->weights[at] = hints->weights[at - 1];
    }
    hints->registers[at] = reg;
    hints->weights[at] = weight;
}

// Gathers the hints of a bundle's uses. A piece of a split web also has a slight preference for the
// register that another piece took.
static Hints find_hints(const Allocator *allocator, const Bundle *bundle) {
    Hints hints = {.count = 0};
    array_for_each (use, &bundle->uses) {
        if (use->hint)
            add_hint(allocator, bundle->web, &hints, use->hint, use->frequency);
        else if (use->partner != NO_VREG)
            add_hint(allocator, bundle->web, &hints, allocator->values[use->partner].web->latest,
                     use->frequency);
    }
    if (bundle != &bundle->web->whole)
        add_hint(allocator, bundle->web, &hints, bundle->web->latest, 0);
    return hints;
}

// ---- Choosing a register ----

// What the bundle would cost if it did not get a callee-saved register: the cheaper of keeping it
// in memory, and of storing and reloading it around each call that it crosses. The cost is infinite
// if it crosses no call, since it is then short of registers for another reason.
static float cost_without_saved_register(const Allocator *allocator, const Bundle *bundle) {
    float in_memory = 0, around_calls = 0;
    array_for_each (use, &bundle->uses)
        in_memory +=
            use->defines && bundle->web->is_rematerializable ? 0 : use->frequency + SIZE_COST;
    array_for_each (chunk, &bundle->range)
        for (uint64_t calls = chunk->mask & allocator->calls[chunk->word];
             calls && around_calls < SAVE_COST; calls &= calls - 1)
            around_calls +=
                (frequency_at(allocator, chunk->word * 64 + trailing_zeros(calls)) + SIZE_COST) *
                (bundle->web->is_rematerializable ? 1 : 2);
    return around_calls > 0 ? MIN(in_memory, around_calls) : INFINITY;
}

// Finds a register that is free throughout the bundle, or NO_REGISTER. In order of preference: a
// hinted one; one that no other web wants; one that another does want; and last a callee-saved one
// that the function does not yet save.
static Register find_free_register(const Allocator *allocator, const Bundle *bundle) {
    Hints hints = find_hints(allocator, bundle);
    for (unsigned i = 0; i < hints.count; i++)
        if (!overlaps(allocator, allocator->occupied, &bundle->range, hints.registers[i]) &&
            !needs_saving(allocator, hints.registers[i]))
            return hints.registers[i];

    const RegisterClass *class = class_of_web(allocator, bundle->web);
    Register wanted = NO_REGISTER, unsaved = NO_REGISTER;
    for (const Register *reg = class->order; reg != class->order + class->register_count; reg++) {
        bool is_unsaved = needs_saving(allocator, *reg);
        if ((is_unsaved && (unsaved || wanted)) ||
            overlaps(allocator, allocator->occupied, &bundle->range, *reg))
            continue;
        if (is_unsaved)
            unsaved = *reg;
        else if (!overlaps(allocator, allocator->wanted, &bundle->range, *reg))
            return *reg;
        else
            wanted = *reg;
    }
    return wanted ? wanted : unsaved;
}

// Assigns a free register to the bundle, unless saving that register would cost more than it gains.
// Returns whether the bundle now has a register.
static bool take_free_register(Allocator *allocator, Bundle *bundle) {
    Register reg = find_free_register(allocator, bundle);
    bundle->declines_saving = reg && needs_saving(allocator, reg) && bundle->weight != INFINITY &&
                              cost_without_saved_register(allocator, bundle) < SAVE_COST;
    if (reg && !bundle->declines_saving)
        assign(allocator, bundle, reg);
    return bundle->reg;
}

// ---- Eviction ----

// Finds, for each unit, the weight of the heaviest bundle that holds it where this one is live.
static void weigh_occupants(Allocator *allocator, const Bundle *bundle, float *heaviest) {
    array_for_each (chunk, &bundle->range) {
        Occupants *occupants = &allocator->assignments->occupants[chunk->word];
        for (uint32_t i = occupants->count; i-- > 0;) {
            Occupant *occupant = &occupants->items[i];
            if (!(occupant->mask & chunk->mask))
                continue;
            const Bundle *other = occupant->bundle;
            if (occupant->eviction_count != other->eviction_count) {
                *occupant = array_pop(occupants);
                continue;
            }
            const RegisterInfo *info = &allocator->tables->registers[other->reg];
            unsigned unit = 0;
            do
                heaviest[info->units[unit]] = MAX(heaviest[info->units[unit]], other->weight);
            while (++unit < info->unit_count);
        }
    }
}

// Finds the register whose heaviest occupant is lightest. If that occupant is lighter than the
// bundle, evicts all that are in the way, and assigns the register. Returns whether it did.
static bool try_evicting(Allocator *allocator, Bundle *bundle) {
    float heaviest[MAX_UNITS] = {0};
    list_occupants(allocator);
    weigh_occupants(allocator, bundle, heaviest);

    const RegisterClass *class = class_of_web(allocator, bundle->web);
    Register best = NO_REGISTER;
    float least = bundle->weight;
    for (const Register *reg = class->order; reg != class->order + class->register_count; reg++) {
        const RegisterInfo *info = &allocator->tables->registers[*reg];
        float weight = 0;
        for (unsigned unit = 0; unit < info->unit_count; unit++)
            weight = MAX(weight, heaviest[info->units[unit]]);
        if (weight < least && !overlaps(allocator, allocator->reserved, &bundle->range, *reg)) {
            best = *reg;
            least = weight;
        }
    }
    if (best == NO_REGISTER)
        return false;
    UnitSet units = machine_units(allocator->machine, best);
    array_for_each (chunk, &bundle->range)
        array_for_each (occupant, &allocator->assignments->occupants[chunk->word])
            if ((occupant->mask & chunk->mask) &&
                occupant->eviction_count == occupant->bundle->eviction_count &&
                units_overlap(units, machine_units(allocator->machine, occupant->bundle->reg)))
                evict(allocator, occupant->bundle);
    assign(allocator, bundle, best);
    return true;
}

// ---- The order of work ----

// Sets the spill weight: the frequency of the bundle's uses for each of its `size` points. It is
// halved for a value that can be rematerialised, since that needs no store.
static void weigh(Bundle *bundle, uint32_t size) {
    float frequency = 0;
    array_for_each (use, &bundle->uses)
        frequency += use->frequency;
    bundle->weight =
        frequency / (float)(size + LENGTH_BIAS) / (bundle->web->is_rematerializable ? 2 : 1);
}

void adopt_bundle(Bundle *bundle) {
    weigh(bundle, range_size(&bundle->range));
    bundle->next = bundle->web->whole.next;
    bundle->web->whole.next = bundle;
}

static _Noreturn void report_shortage(const Allocator *allocator, const Bundle *bundle) {
    Step step = range_first(&bundle->range) / 2;
    BlockId id = allocator->step_blocks[step];
    allocator->machine->origin =
        block_of(allocator, id)->instructions[step - allocator->entry_steps[id] - 1].origin;
    machine_unsupported(allocator->machine,
                        "an instruction that needs more registers than there are");
}

// Assigns or defers each waiting bundle, including those that get evicted along the way.
static void serve_waiting(Allocator *allocator) {
    while (allocator->waiting.count) {
        Bundle *bundle = array_pop(&allocator->waiting);
        if (take_free_register(allocator, bundle) ||
            (!bundle->declines_saving && try_evicting(allocator, bundle)))
            continue;
        if (bundle->weight == INFINITY)
            report_shortage(allocator, bundle);
        array_push(allocator->arena, &allocator->deferred, bundle);
    }
}

// Whether the web is a constant whose only user needs it in no register, and runs no more often
// than it would be loaded.
static bool is_best_folded(const Web *web) {
    const Use *uses = web->whole.uses.items;
    return web->is_rematerializable && web->whole.uses.count == 2 && uses[1].kind == USE_ANYWHERE &&
           uses[1].frequency <= uses[0].frequency;
}

// Weighs the webs, marks the registers that their hints want, and fills `order` with the webs that
// need a register, longest first. Short webs within one block come last and in the order of the
// code, which packs them as a linear scan would. Returns how many webs are listed.
static uint32_t rank_webs(Allocator *allocator, SortItem *order) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < allocator->webs.count; index++) {
        Web *web = &allocator->webs.items[index];
        const Range *range = &web->whole.range;
        if (range->count == 0 || web->is_confined || web->is_prespilled || is_best_folded(web) ||
            class_of_web(allocator, web)->register_count == 0)
            continue;
        uint32_t size = range_size(range);
        weigh(&web->whole, size);
        Hints hints = find_hints(allocator, &web->whole);
        if (hints.count && !overlaps(allocator, allocator->reserved, range, hints.registers[0]))
            change_points(allocator, allocator->wanted, range, hints.registers[0], CHANGE_ADD);
        bool is_local = allocator->step_blocks[range_first(range) / 2] ==
                        allocator->step_blocks[range_last(range) / 2];
        order[count++] =
            sort_item(UINT16_MAX - (is_local && size < 64 ? 0 : MIN(size, UINT16_MAX)), index);
    }
    sort_items(order, count, allocator->arena);
    return count;
}

// First serves each web whole, and then the pre-spilled values. Then, round by round, splits the
// bundles that were deferred, heaviest first, and serves their pieces.
void assign_registers(Allocator *allocator) {
    Arena *arena = allocator->arena;
    size_t set_size = (size_t)allocator->word_count * allocator->unit_count;
    Assignments assignments = {0};
    allocator->assignments = &assignments;
    allocator->occupied = arena_copy(arena, uint64_t, allocator->reserved, set_size);
    allocator->wanted = arena_zeroed(arena, uint64_t, set_size);
    array_reserve(arena, &assignments.unlisted, allocator->webs.count);

    if (allocator->machine->has_stack_maps) {
        confine_stack_operands(allocator);
        serve_waiting(allocator);
    }
    SortItem *order = arena_new(arena, SortItem, allocator->webs.count);
    uint32_t count = rank_webs(allocator, order);
    for (uint32_t i = 0; i < count; i++) {
        array_push(arena, &allocator->waiting, &allocator->webs.items[sort_value(order[i])].whole);
        serve_waiting(allocator);
    }
    split_prespilled_values(allocator);
    serve_waiting(allocator);
    while (allocator->deferred.count) {
        Bundles round = allocator->deferred;
        allocator->deferred = (Bundles){0};
        order = arena_new(arena, SortItem, round.count);
        for (uint32_t i = 0; i < round.count; i++)
            order[i] = sort_item(descending_float_key(round.items[i]->weight), i);
        sort_items(order, round.count, arena);
        for (uint32_t i = 0; i < round.count; i++) {
            Bundle *bundle = round.items[sort_value(order[i])];
            if (!take_free_register(allocator, bundle))
                split_bundle(allocator, bundle);
            serve_waiting(allocator);
        }
    }
    allocator->assignments = NULL;
}
