// Chooses a formula for each induction variable use. Costs are counted in instructions for each
// iteration.
#include "dag/legality.h"
#include "dag/passes/induction.h"

// A change costs instructions before the loop, so it must save this much within.
static const float LEAST_SAVING = 0.3F;
// A multiplication is one instruction, but a slow one.
static const float SHIFT_COST = 1, MULTIPLY_COST = 1.5F;

// Address modes and additions may scale an index by the size of an access, up to this.
enum { WIDEST_ACCESS_LOG2 = 4 };

typedef struct Price {
    Formula formula;
    float cost;
} Price;

#define for_each_use(use, variable)                                                      \
    for (InductionUse *use = (variable)->uses, *use##_end = use + (variable)->use_count; \
         use != use##_end; use++)

// How the use's access can advance its own variable, if it can.
static Writeback writeback_of(const Dag *dag, const InductionUse *use) {
    const Linear *linear = use->first;
    const LoweringHooks *hooks = dag->isa->lowering;
    const Node *step = dag_at(dag, linear->variable->step);
    if (!use->access || !hooks->writeback || linear->stride.node || step->opcode != OP_CONST)
        return WRITEBACK_NONE;
    ValueType type = accessed_type(dag->graph.nodes.items, dag_at(dag, use->access), 0);
    return hooks->writeback(type,
                            (int64_t)((uint64_t)step->value * (uint64_t)linear->stride.scale));
}

// What it takes to multiply the variable by the stride, beyond what an addition does for free.
static float scaling_cost(const Dag *dag, Term stride) {
    int shift = stride_shift(stride);
    if (shift < 0)
        return stride.scale == -1 && !stride.node ? 0 : MULTIPLY_COST;
    bool (*is_mode)(ValueType, int, int64_t) = dag->isa->lowering->is_address_mode;
    if (shift > WIDEST_ACCESS_LOG2 && !is_mode(VT_I32, shift, 0))
        return MULTIPLY_COST;
    return is_mode(VT_I32, shift ? 2 : 0, 0) ? 0 : SHIFT_COST;
}

// What it costs to give the formula to all the uses that have the leader's stride.
static float cost_of(const Dag *dag, const InductionUse *leader, Formula formula) {
    float scaling = scaling_cost(dag, leader->first->stride);
    float cost = formula == FORMULA_REBASED   ? scaling * leader->share
                 : formula == FORMULA_INDEXED ? 1
                                              : 0;
    for_each_use(use, leader->first->variable) {
        bool has_scale = formula == FORMULA_REBASED && scaling == 0;
        if (use->leader != leader)
            continue;
        if (formula == FORMULA_OWN_VARIABLE)
            cost += writeback_of(dag, use) == WRITEBACK_NONE ? 1 : 0;
        else if (!(has_scale ? use->folds_scaled_index : use->folds_index))
            cost += use->share;
    }
    return cost;
}

// The best formula that does without the variable itself.
static Price independent_price(const Dag *dag, const InductionUse *leader) {
    float own = cost_of(dag, leader, FORMULA_OWN_VARIABLE),
          indexed = cost_of(dag, leader, FORMULA_INDEXED);
    return own <= indexed ? (Price){FORMULA_OWN_VARIABLE, own} : (Price){FORMULA_INDEXED, indexed};
}

static Price best_price(const Dag *dag, const InductionUse *leader) {
    Price other = independent_price(dag, leader);
    float rebased = cost_of(dag, leader, FORMULA_REBASED);
    return other.cost + LEAST_SAVING < rebased ? other : (Price){FORMULA_REBASED, rebased};
}

// Whether a counter that runs down to zero should replace the variable. That saves the compare, but
// every use must then do without the variable.
static bool should_count_down(const Dag *dag, const Variable *variable) {
    if (variable->is_needed || !variable->exit_test)
        return false;
    const Node *test = dag_at(dag, variable->exit_test);
    float saving = dag_is_value(dag, test->operands[1], 0) ? 0 : 1;
    for_each_use(use, variable) if (use->leader == use) saving +=
        best_price(dag, use).cost - independent_price(dag, use).cost;
    return saving > LEAST_SAVING;
}

// Uses with one stride follow their leader's choice. A new base is worth having only if it takes an
// addition out of the loop.
static void choose_formula(const Dag *dag, InductionUse *use) {
    const Linear *linear = use->first;
    if (use->leader != use)
        use->formula =
            use->leader->formula == FORMULA_UNCHANGED ? FORMULA_REBASED : use->leader->formula;
    else if (linear->variable->counts_down)
        use->formula = independent_price(dag, use).formula;
    else
        use->formula = best_price(dag, use).formula;

    bool gains_mode = use->folds_scaled_index && !use->folds_as_it_is && linear->term_count;
    if (use->formula == FORMULA_REBASED && linear->term_count < 2 && !gains_mode) {
        // An address that is made afresh can do without the next value, which then comes later.
        if (use->folds_as_it_is && linear->variable->outlives_next)
            use->bias = 0;
        else
            use->formula = FORMULA_UNCHANGED;
    }
    // An access that advances its base first needs that to lag by a step.
    if (use->formula == FORMULA_OWN_VARIABLE && writeback_of(dag, use) == WRITEBACK_BEFORE)
        use->bias =
            (int64_t)((uint64_t)use->bias - (uint64_t)dag_at(dag, linear->variable->step)->value *
                                                (uint64_t)linear->stride.scale);
}

// A variable with more uses than half of the registers could hold is left as it is.
bool choose_formulas(Inductions *inductions) {
    const Dag *dag = inductions->dag;
    const RegisterClass *words =
        &dag->machine->tables->classes[dag_class_for(dag, dag->pointer_type)];
    bool changes = false;
    array_for_each (variable, &inductions->variables) {
        changes |= variable->outlives_next;
        if (!variable->may_reduce || variable->use_count > words->register_count / 2U)
            continue;
        changes |= variable->counts_down = should_count_down(dag, variable);
        for_each_use(use, variable) {
            choose_formula(dag, use);
            changes |= use->formula != FORMULA_UNCHANGED;
        }
    }
    return changes;
}
