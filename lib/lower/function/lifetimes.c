// Stack slot colouring. An alloca with a lifetime.start is dead until then, and again after a
// lifetime.end. Two conflict if one starts where the other may be alive. From the largest down,
// each joins the first group in which it conflicts with none.
//
// That reasoning needs every path to be in the flow graph. The path by which setjmp returns again
// is not, so a function that calls it shares nothing.
#include "lower/function/lifetimes.h"
#include "lower/helpers/block_memory.h"
#include "lower/values/values.h"
#include "machine/hardening.h"
#include "support/sort.h"

// Past these, the work would not be linear. The other allocas keep memory of their own.
enum { MOST_ALLOCAS = 1024, MOST_ROUNDS = 8 };

#define NONE UINT32_MAX

typedef struct Marker {
    uint32_t alloca; // its number
    bool starts;
} Marker;

typedef struct Lifetimes {
    const Function *function;
    Arena *arena;
    bool ends_write; // so that they conflict with whatever is alive, as starts do
    IndexArray allocas;
    uint32_t *numbers; // of the entry block's instructions, or NONE
    ARRAY(Marker) markers;
    uint32_t *first_markers; // of each block, and one more

    // Sets of allocas, each of `word_count` words.
    uint32_t word_count;
    uint64_t *alive;     // for each block, on entry
    uint64_t *conflicts; // for each alloca
} Lifetimes;

static uint64_t *set_at(const Lifetimes *lifetimes, uint64_t *sets, uint32_t index) {
    return sets + (size_t)index * lifetimes->word_count;
}

static bool set_has(const uint64_t *set, uint32_t member) {
    return set[member / 64] >> member % 64 & 1;
}

// Returns whether the set grew.
static bool set_unite(const Lifetimes *lifetimes, uint64_t *set, const uint64_t *other) {
    uint64_t added = 0;
    for (uint32_t word = 0; word < lifetimes->word_count; word++) {
        added |= other[word] & ~set[word];
        set[word] |= other[word];
    }
    return added;
}

// ---- Markers ----

// UINT64_MAX if it is not fixed.
static uint64_t size_of(const Function *function, const Instruction *alloca) {
    const Constant *count = value_constant(function, instruction_operands(function, alloca)[0]);
    uint64_t size;
    if (!count || count->kind != CONSTANT_SCALAR || count->type->bits > 64 ||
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
            size_of(function, alloca) > INT32_MAX || lifetimes->allocas.count == MOST_ALLOCAS)
            continue;
        lifetimes->numbers[id] = lifetimes->allocas.count;
        array_push(lifetimes->arena, &lifetimes->allocas, id);
    }
}

static bool is_marker(const Global *callee) {
    return callee && (callee->intrinsic == INTRINSIC_LIFETIME_START ||
                      callee->intrinsic == INTRINSIC_LIFETIME_END);
}

void fill_marked_alloca_with_junk(Builder *builder, const Instruction *call) {
    enum { JUNK = 0xa5 };
    const Function *function = builder->function;
    if (!is_marker(call_direct_callee(function, call)))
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

// False if the call is a marker that may stand for any alloca.
static bool note_marker(Lifetimes *lifetimes, const Instruction *call) {
    const Function *function = lifetimes->function;
    const Global *callee = call_direct_callee(function, call);
    if (!is_marker(callee))
        return true;
    ValueId marked = instruction_operands(function, call)[1];
    if (value_is_constant(marked))
        return true;
    if (marked < function->blocks.items[0].end_instruction && lifetimes->numbers[marked] != NONE)
        array_push(
            lifetimes->arena, &lifetimes->markers,
            (Marker){lifetimes->numbers[marked], callee->intrinsic == INTRINSIC_LIFETIME_START});
    return function->instructions.items[marked].opcode == IR_ALLOCA;
}

// False if they do not allow any sharing.
static bool find_markers(Lifetimes *lifetimes) {
    const Function *function = lifetimes->function;
    uint32_t *first = lifetimes->first_markers =
        arena_new(lifetimes->arena, uint32_t, function->blocks.count + 1);
    array_for_each (block, &function->blocks) {
        *first++ = lifetimes->markers.count;
        for (ValueId id = block->first_instruction; id < block->end_instruction; id++) {
            const Instruction *call = &function->instructions.items[id];
            if ((call->opcode == IR_CALL || call->opcode == IR_INVOKE) &&
                (call_may_return_twice(function, call) || !note_marker(lifetimes, call)))
                return false;
        }
    }
    *first = lifetimes->markers.count;
    return lifetimes->markers.count > 2;
}

// ---- Conflicts ----

// Carries the set of live allocas through the block and on to its successors, noting conflicts on
// the way. Returns whether the set of a block that this round has already passed has grown.
static bool flow_through(Lifetimes *lifetimes, BlockId id) {
    const FlowGraph *flow = &lifetimes->function->flow;
    uint64_t alive[MOST_ALLOCAS / 64];
    memcpy(alive, set_at(lifetimes, lifetimes->alive, id), lifetimes->word_count * sizeof *alive);
    for (uint32_t at = lifetimes->first_markers[id]; at < lifetimes->first_markers[id + 1]; at++) {
        Marker marker = lifetimes->markers.items[at];
        uint64_t bit = UINT64_C(1) << marker.alloca % 64;
        alive[marker.alloca / 64] = (alive[marker.alloca / 64] & ~bit) | (marker.starts ? bit : 0);
        if (marker.starts || lifetimes->ends_write)
            set_unite(lifetimes, set_at(lifetimes, lifetimes->conflicts, marker.alloca), alive);
    }
    bool must_repeat = false;
    for (uint32_t edge = flow->first_edge[id]; edge < flow->first_edge[id + 1]; edge++) {
        BlockId target = flow->edge_targets[edge];
        must_repeat |= set_unite(lifetimes, set_at(lifetimes, lifetimes->alive, target), alive) &&
                       flow->blocks[target].position <= flow->blocks[id].position;
    }
    return must_repeat;
}

// A forward data-flow analysis. False if it has not settled within MOST_ROUNDS.
static bool find_conflicts(Lifetimes *lifetimes) {
    const FlowGraph *flow = &lifetimes->function->flow;
    size_t words = lifetimes->word_count =
        (uint32_t)divide_rounding_up(lifetimes->allocas.count, 64);
    lifetimes->alive = arena_zeroed(lifetimes->arena, uint64_t, words * flow->block_count);
    lifetimes->conflicts =
        arena_zeroed(lifetimes->arena, uint64_t, words * lifetimes->allocas.count);
    bool must_repeat = true;
    for (int round = 0; must_repeat && round < MOST_ROUNDS; round++) {
        must_repeat = false;
        for (uint32_t position = 0; position < flow->order_count; position++)
            must_repeat |= flow_through(lifetimes, flow->order[position]);
    }
    return !must_repeat;
}

// ---- Groups ----

typedef struct Group {
    ValueId leader;
    uint64_t members[MOST_ALLOCAS / 64], conflicts[MOST_ALLOCAS / 64];
} Group;

static bool can_join(const Lifetimes *lifetimes, const Group *group, uint32_t number) {
    const uint64_t *conflicts = set_at(lifetimes, lifetimes->conflicts, number);
    for (uint32_t word = 0; word < lifetimes->word_count; word++)
        if (conflicts[word] & group->members[word])
            return false;
    return !set_has(group->conflicts, number);
}

// Greedy colouring of the conflict graph, largest alloca first. Returns the leader of each alloca's
// group, or NULL if no group has two members.
static const ValueId *form_groups(const Lifetimes *lifetimes) {
    const Function *function = lifetimes->function;
    SortItem *order = arena_new(lifetimes->arena, SortItem, lifetimes->allocas.count);
    uint32_t count = 0;
    // An alloca that ever starts conflicts with itself.
    for (uint32_t number = 0; number < lifetimes->allocas.count; number++) {
        const Instruction *alloca = &function->instructions.items[lifetimes->allocas.items[number]];
        if (set_has(set_at(lifetimes, lifetimes->conflicts, number), number))
            order[count++] = sort_item(~(uint32_t)size_of(function, alloca), number);
    }
    sort_items(order, count, lifetimes->arena);

    ValueId *leaders = arena_indices(lifetimes->arena, function->blocks.items[0].end_instruction);
    ARRAY(Group) groups = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = sort_value(order[i]), at = 0;
        while (at < groups.count && !can_join(lifetimes, &groups.items[at], number))
            at++;
        if (at == groups.count)
            array_push(lifetimes->arena, &groups,
                       (Group){.leader = lifetimes->allocas.items[number]});
        Group *group = &groups.items[at];
        group->members[number / 64] |= UINT64_C(1) << number % 64;
        set_unite(lifetimes, group->conflicts, set_at(lifetimes, lifetimes->conflicts, number));
        leaders[lifetimes->allocas.items[number]] = group->leader;
    }
    return groups.count < count ? leaders : NULL;
}

const ValueId *share_allocas(const Builder *builder) {
    const Dag *dag = builder->dag;
    Lifetimes lifetimes = {.function = builder->function,
                           .arena = dag->arena,
                           .ends_write = dag->machine->compilation->options->fills_junk};
    number_allocas(&lifetimes, machine_hardening(dag->machine)->slot_alignment);
    return lifetimes.allocas.count > 1 && find_markers(&lifetimes) && find_conflicts(&lifetimes)
               ? form_groups(&lifetimes)
               : NULL;
}
