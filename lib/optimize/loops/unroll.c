// Full unrolling of an innermost loop whose trip count is a small constant. The counter becomes a
// constant in each copy of the body, so indices fold, and SROA can take an array apart.
//
// The trip count is found by running the loop's test on numbers. Only that test is decided in the
// copies. Any other way out stays, so the count need only be the most that the loop can run.
#include "optimize/fold.h"
#include "optimize/loops/loops.h"

enum {
    MOST_TRIPS = 32,
    LARGEST_UNROLLED = 200, // by size_of_block
    LEAST_BUDGET = 2000,    // a run of the pass may add this to a function, and as much as it has
    MOST_COUNTERS = 8,
    DEEPEST_EXPRESSION = 4,
};

// A phi of the header, and the number that it holds in some iteration.
typedef struct Counter {
    ValueId phi;
    uint64_t number;
} Counter;

typedef struct Counters {
    Counter items[MOST_COUNTERS];
    uint32_t count;
} Counters;

// ---- The trip count ----

static bool evaluate(const Editor *editor, const Counters *counters, ValueId value, unsigned depth,
                     uint64_t *result) {
    uint64_t operands[3] = {0};
    if (value_is_constant(value))
        return is_number(editor, value, result);
    for (uint32_t i = 0; i < counters->count; i++) {
        *result = counters->items[i].number;
        if (counters->items[i].phi == value)
            return true;
    }
    const Instruction *instruction = edit_at(editor, value);
    if (depth == DEEPEST_EXPRESSION || instruction->opcode == IR_PARAMETER ||
        instruction->opcode > IR_SELECT)
        return false;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (!evaluate(editor, counters, edit_operand(editor, value, i), depth + 1, &operands[i]))
            return false;
    return evaluate_instruction(editor->function, instruction, operands, result);
}

// The counters of the next iteration. Those that have no known number there are dropped.
static Counters advance(const Editor *editor, const Loop *loop, const Counters *counters) {
    Counters next = {.count = 0};
    for (uint32_t i = 0; i < counters->count; i++) {
        Counter *counter = &next.items[next.count];
        counter->phi = counters->items[i].phi;
        next.count += evaluate(editor, counters, incoming_value(editor, counter->phi, loop->latch),
                               0, &counter->number);
    }
    return next;
}

// How often the block runs until it takes its exit; 0 if that is not known, or is over `limit`.
static uint32_t count_trips(const Editor *editor, const Loop *loop, BlockId block, uint32_t exit,
                            uint32_t limit) {
    Counters counters = {.count = 0};
    for_each_phi (editor, phi, loop->header) {
        uint64_t start;
        if (counters.count < MOST_COUNTERS &&
            is_number(editor, incoming_value(editor, phi, loop->preheader), &start))
            counters.items[counters.count++] = (Counter){phi, start};
    }
    ValueId condition = edit_operand(editor, edit_block(editor, block)->last, 0);
    uint64_t is_true;
    for (uint32_t trips = 1; trips <= limit && evaluate(editor, &counters, condition, 0, &is_true);
         trips++) {
        if (exit == !is_true)
            return trips;
        counters = advance(editor, loop, &counters);
    }
    return 0;
}

// ---- Copying ----

typedef struct Unrolling {
    const Loop *loop;
    BlockId test; // which runs in every iteration that goes round
    uint32_t exit, trips, size;
} Unrolling;

static bool plan_unrolling(const Editor *editor, const Loop *loop, Unrolling *plan) {
    *plan = (Unrolling){.loop = loop};
    if (!loop->is_innermost || loop->latch == NO_BLOCK)
        return false;
    for (uint32_t i = 0; i < loop->block_count; i++) {
        plan->size += MAX(1, size_of_block(editor, loop->blocks[i], LARGEST_UNROLLED));
        if (plan->size > LARGEST_UNROLLED || !block_can_be_duplicated(editor, loop->blocks[i]))
            return false;
    }
    enum { FOLDED = 3 }; // the increment, the comparison and the branch
    plan->size = plan->size > FOLDED ? plan->size - FOLDED : 1;
    uint32_t limit = MIN(MOST_TRIPS, LARGEST_UNROLLED / plan->size);
    for (uint32_t i = loop->block_count; i-- > 0 && !plan->trips;) {
        plan->test = loop->blocks[i];
        if (flow_dominates(&editor->flow, plan->test, loop->latch) &&
            find_exit_edge(editor, loop, plan->test, &plan->exit))
            plan->trips = count_trips(editor, loop, plan->test, plan->exit, limit);
    }
    return plan->trips > 0;
}

// Each iteration but the last is peeled off the front. The loop itself is left as the last.
static void unroll(Duplicator *duplicator, const Unrolling *plan) {
    Editor *editor = duplicator->editor;
    const Loop *loop = plan->loop;
    BlockId entering = loop->preheader;
    for (uint32_t trip = 1; trip < plan->trips; trip++) {
        BlockId header = duplicate_loop(duplicator, loop);
        for (uint32_t edge = 0; edge < edit_block(editor, entering)->successors.count; edge++)
            if (edit_successor(editor, entering, edge) == loop->header)
                redirect_to_copy(duplicator, entering, edge, header);
        edit_keep_edge(editor, block_in_copy(editor, loop, header, plan->test), 1 - plan->exit);
        entering = block_in_copy(editor, loop, header, loop->latch);
    }
    edit_keep_edge(editor, plan->test, plan->exit);
}

bool unroll_loops(Optimizer *optimizer) {
    Editor *editor = optimizer->editor;
    Loops loops = find_loops(editor);
    ARRAY(Unrolling) plans = {0};
    uint64_t budget = LEAST_BUDGET + editor->links.count;
    array_for_each (loop, &loops) {
        Unrolling plan;
        if (!plan_unrolling(editor, loop, &plan) || (uint64_t)plan.size * plan.trips > budget)
            continue;
        budget -= (uint64_t)plan.size * plan.trips;
        array_push(editor->arena, &plans, plan);
    }
    Duplicator duplicator = {.editor = editor};
    array_for_each (plan, &plans)
        unroll(&duplicator, plan);
    repair_ssa(&duplicator);
    return plans.count > 0;
}
