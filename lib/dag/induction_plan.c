// Chooses how each stream is to be computed. Costs are instructions for each iteration.
#include "dag/induction.h"

// A change costs instructions before the loop, so it must save this much within.
static const float LEAST_SAVING = 0.3F;
// A multiplication is one instruction, but a slow one.
static const float SHIFT_COST = 1, MULTIPLY_COST = 1.5F;

typedef struct Price {
    Way way;
    float cost;
} Price;

#define for_each_stream(stream, variable)                                                         \
    for (Stream *stream = (variable)->streams, *stream##_end = stream + (variable)->stream_count; \
         stream != stream##_end; stream++)

// How the stream's access can advance its own variable, if it can.
static Writeback writeback_of(const Dag *dag, const Stream *stream) {
    const Linear *linear = stream->first;
    const LoweringHooks *hooks = dag->isa->lowering;
    const Node *step = dag_at(dag, linear->variable->step);
    if (!stream->access || !hooks->writeback || linear->stride.node || step->opcode != OP_CONST)
        return WRITEBACK_NONE;
    ValueType type = accessed_type(dag->graph.nodes.items, dag_at(dag, stream->access), 0);
    return hooks->writeback(type,
                            (int64_t)((uint64_t)step->value * (uint64_t)linear->stride.scale));
}

// What it takes to multiply the variable by the stride, beyond what an addition does for free.
static float scaling_cost(const Dag *dag, Term stride) {
    int shift = stride_shift(stride);
    if (shift < 0)
        return stride.scale == -1 && !stride.node ? 0 : MULTIPLY_COST;
    return dag->isa->lowering->is_address_mode(VT_I32, shift ? 2 : 0, 0) ? 0 : SHIFT_COST;
}

// Of the streams with the leader's stride.
static float cost_of(const Dag *dag, const Stream *leader, Way way) {
    float scaling = scaling_cost(dag, leader->first->stride);
    float cost = way == WAY_REBASED ? scaling * leader->share : way == WAY_INDEXED ? 1 : 0;
    for_each_stream (stream, leader->first->variable) {
        bool has_scale = way == WAY_REBASED && scaling == 0;
        if (stream->leader != leader)
            continue;
        if (way == WAY_OWN)
            cost += writeback_of(dag, stream) == WRITEBACK_NONE ? 1 : 0;
        else if (!(has_scale ? stream->folds_scaled_index : stream->folds_index))
            cost += stream->share;
    }
    return cost;
}

// The best way that does without the variable itself.
static Price independent_price(const Dag *dag, const Stream *leader) {
    float own = cost_of(dag, leader, WAY_OWN), indexed = cost_of(dag, leader, WAY_INDEXED);
    return own <= indexed ? (Price){WAY_OWN, own} : (Price){WAY_INDEXED, indexed};
}

static Price best_price(const Dag *dag, const Stream *leader) {
    Price other = independent_price(dag, leader);
    float rebased = cost_of(dag, leader, WAY_REBASED);
    return other.cost + LEAST_SAVING < rebased ? other : (Price){WAY_REBASED, rebased};
}

// Counting down saves the comparison.
static bool should_count_down(const Dag *dag, const Variable *variable) {
    if (variable->is_needed || !variable->exit_test)
        return false;
    const Node *test = dag_at(dag, variable->exit_test);
    float saving = dag_is_value(dag, test->operands[1], 0) ? 0 : 1;
    for_each_stream (stream, variable)
        if (stream->leader == stream)
            saving += best_price(dag, stream).cost - independent_price(dag, stream).cost;
    return saving > LEAST_SAVING;
}

static void choose_way(const Dag *dag, Stream *stream) {
    const Linear *linear = stream->first;
    if (stream->leader != stream)
        stream->way = stream->leader->way == WAY_UNCHANGED ? WAY_REBASED : stream->leader->way;
    else if (linear->variable->counts_down)
        stream->way = independent_price(dag, stream).way;
    else
        stream->way = best_price(dag, stream).way;

    bool gains_mode = stream->folds_scaled_index && !stream->folds_as_it_is && linear->term_count;
    if (stream->way == WAY_REBASED && linear->term_count < 2 && !gains_mode)
        stream->way = WAY_UNCHANGED;
    // An access that advances its base first needs that to lag by a step.
    if (stream->way == WAY_OWN && writeback_of(dag, stream) == WRITEBACK_BEFORE)
        stream->bias = (int64_t)((uint64_t)stream->bias -
                                 (uint64_t)dag_at(dag, linear->variable->step)->value *
                                     (uint64_t)linear->stride.scale);
}

bool plan_inductions(Inductions *inductions) {
    const Dag *dag = inductions->dag;
    const RegisterClass *words =
        &dag->machine->tables->classes[dag_class_for(dag, dag->pointer_type)];
    bool changes = false;
    array_for_each (variable, &inductions->variables) {
        changes |= variable->outlives_next;
        if (!variable->may_reduce || variable->stream_count > words->register_count / 2U)
            continue;
        changes |= variable->counts_down = should_count_down(dag, variable);
        for_each_stream (stream, variable) {
            choose_way(dag, stream);
            changes |= stream->way != WAY_UNCHANGED;
        }
    }
    return changes;
}
