// Loop strength reduction, with linear function test replacement.
//
// An induction variable is a parameter of a loop's header to which each iteration adds the same
// step. A value that is a linear function of one, such as the address of items[i], need not be
// multiplied out afresh each time. It can have a variable of its own, which only has to be
// advanced, or be an address mode whose base is worked out before the loop. If that leaves the
// original variable with nothing to do but end the loop, a counter that runs down to zero replaces
// it. The two transformations are those of Allen, Cocke and Kennedy, "Reduction of Operator
// Strength" (1981). The terms "use" and "formula" are those of LLVM's LoopStrengthReduce, but where
// that searches all combinations of formulas, this pass makes one greedy choice for each stride.
//
// There are three steps:
//
//   1. induction_find.c finds the variables, and writes each value that is derived from one as
//      `variable * stride + invariant terms + offset`. The values that something else reads are
//      grouped into induction variable uses; those of one use differ only in their offsets.
//   2. induction_formulas.c prices each Formula for each use, in instructions per iteration, with
//      the target's address modes in mind, and takes the cheapest.
//   3. This file copies the graph, with the new variables as further parameters of the header.
//
// For example, this loop stores 7 in every third word. It is what -print-after=combine,induction
// shows for AArch64, with each constant written in place of its node. n1 is the array and n2 is the
// count.
//
//   before                              after
//       -> b1(0)                            -> b1(0, n1, n2)
//   b1:                                 b1:
//       n5 = parameter.i64 0                n7 = parameter.i64 0
//       n7 = mul.i64 n5, 12                 n8 = parameter.i64 1
//       n9 = add.i64 n1, n7                 n9 = parameter.i64 2
//       n11 = store[2] n9, 7                n12 = store[2] n8, 7
//       n12 = add.i64 n5, 1                 n13 = add.i64 n8, 12
//       n13 = icmp.i1[ne] n12, n2           n14 = add.i64 n7, 1
//       n14 = branch n13                    n16 = add.i64 n9, -1
//       -> b1(n12)                          n17 = icmp.i1[ne] n16, 0
//       -> b2                               n18 = branch n17
//                                           -> b1(n14, n13, n16)
//                                           -> b2
//
// On the left, n5 is the variable, and the store's address n9 is its one use: `n5 * 12 + n1`. No
// address mode scales by 12, so the use gets FORMULA_OWN_VARIABLE, which is n8 on the right. Only
// the exit test still wants the original, so the counter n9 takes that over. The original, n7, then
// feeds only itself, and the next pass drops it as dead. The loop ends up as `str w8, [x0], #12`,
// `sub x1, x1, #1` and `cbnz`.
//
// The pass also keeps a variable and its next value from being live at once, which would cost a
// copy in every iteration. The next value is made as late as it can be, and what uses the variable
// after that is given the next value minus the step.
#include "dag/passes/strength_reduction.h"
#include "dag/passes/induction.h"
#include "dag/rewrite.h"

typedef struct Reducer {
    Rewriter rewriter;
    Inductions inductions;
    Variable **advanced; // for each old argument, the variable that it starts or advances, or NULL
} Reducer;

static NodeId value_now(Reducer *reducer, NodeId old, ValueType type);

// The new node for a value that is invariant in the loop. It may be a value of an outer loop, or a
// floating node that the walk has yet to come to.
static NodeId invariant(Reducer *reducer, NodeId old) {
    const Node *node = rewrite_old(&reducer->rewriter, old);
    if (opcode_is(node->opcode, OPCODE_FLOATING))
        return dag_add(reducer->rewriter.dag, *node);
    return reducer->inductions.linear[old] ? value_now(reducer, old, VT_VOID)
                                           : reducer->rewriter.map[old];
}

static NodeId times(Reducer *reducer, NodeId value, Term stride) {
    Dag *dag = reducer->rewriter.dag;
    if (stride.node)
        value = dag_binary(dag, OP_MUL, value, invariant(reducer, stride.node));
    return dag_binary_constant(dag, OP_MUL, value, stride.scale);
}

static NodeId plus(Dag *dag, NodeId value, int64_t addend, int64_t subtrahend) {
    return dag_binary_constant(dag, OP_ADD, value,
                               (int64_t)((uint64_t)addend - (uint64_t)subtrahend));
}

static NodeId advance(Dag *dag, NodeId value, NodeId step) {
    return dag_add(
        dag, (Node){OP_ADD, 0, NODE_ADVANCES, dag_type(dag, value), .operands = {value, step}});
}

static bool has_parameter(const InductionUse *use) {
    return use->formula == FORMULA_OWN_VARIABLE ||
           (use->formula == FORMULA_INDEXED && use->leader == use);
}

// ---- Values within the loop ----

// Whether an invoke or an asm goto may leave the block before its end.
static bool has_side_exit(const Graph *graph, BlockId id) {
    const DagBlock *block = &graph->blocks.items[id];
    return block->edge_count > 1 && graph->nodes.items[block->end_node - 1].opcode == OP_JUMP;
}

// Whether the next value has been computed on every path to here. A block with a side exit
// dominates blocks that only its first part leads to, so what it computes serves only itself.
static bool has_advanced(const Reducer *reducer, const Variable *variable) {
    BlockId home = variable->new_next_block, here = reducer->rewriter.dag->block;
    return variable->new_next &&
           (home == here || (flow_dominates(&reducer->inductions.flow, home, here) &&
                             !has_side_exit(&reducer->rewriter.old, home)));
}

static NodeId next_value(Reducer *reducer, Variable *variable) {
    Rewriter *rewriter = &reducer->rewriter;
    if (has_advanced(reducer, variable))
        return variable->new_next;
    variable->new_next_block = rewriter->dag->block;
    NodeId step = invariant(reducer, variable->step);
    return variable->new_next = advance(rewriter->dag, rewriter->map[variable->parameter], step);
}

// The new node for a linear value. Once the variable has advanced, `variable + c` is made from its
// next value instead, where that is free: after the loop, or in an address mode. `type` is what the
// user accesses at that address, if anything.
static NodeId value_now(Reducer *reducer, NodeId old, ValueType type) {
    Dag *dag = reducer->rewriter.dag;
    const Linear *linear = reducer->inductions.linear[old];
    Variable *variable = linear->variable;
    if (old == variable->next)
        return next_value(reducer, variable);
    const Node *step = rewrite_old(&reducer->rewriter, variable->step);
    if (linear_is_bare(linear) && step->opcode == OP_CONST && has_advanced(reducer, variable)) {
        int64_t offset = (int64_t)((uint64_t)linear->offset - (uint64_t)step->value);
        if (!flow_loop_contains(&reducer->inductions.flow, variable->header, dag->block) ||
            (type != VT_VOID && dag->isa->lowering->is_address_mode(type, -1, offset)))
            return dag_binary_constant(dag, OP_ADD, variable->new_next, offset);
    }
    return reducer->rewriter.map[old];
}

// A base plus the scaled variable. Once the variable has advanced, its next value serves instead,
// if the offset can make up for that.
static NodeId rebased_value(Reducer *reducer, const Linear *linear) {
    Dag *dag = reducer->rewriter.dag;
    const Variable *variable = linear->variable;
    const Node *step = rewrite_old(&reducer->rewriter, variable->step);
    NodeId index = reducer->rewriter.map[variable->parameter];
    uint64_t offset = (uint64_t)linear->offset - (uint64_t)linear->use->bias;
    if (linear->use->folds_scaled_index && step->opcode == OP_CONST &&
        has_advanced(reducer, variable)) {
        uint64_t lower = offset - (uint64_t)step->value * (uint64_t)linear->stride.scale;
        if (dag->isa->lowering->is_address_mode(VT_I32, 0, (int64_t)lower)) {
            index = variable->new_next;
            offset = lower;
        }
    }
    NodeId sum = dag_binary(dag, OP_ADD, linear->use->base, times(reducer, index, linear->stride));
    return plus(dag, sum, (int64_t)offset, 0);
}

static NodeId value_of_use(Reducer *reducer, const Linear *linear) {
    Dag *dag = reducer->rewriter.dag;
    const InductionUse *use = linear->use;
    if (use->formula == FORMULA_REBASED)
        return rebased_value(reducer, linear);
    NodeId value = use->formula == FORMULA_OWN_VARIABLE
                       ? use->parameter
                       : dag_binary(dag, OP_ADD, use->base, use->leader->parameter);
    return plus(dag, value, linear->offset, use->bias);
}

static void add_parameters(Dag *dag, Variable *variable, ValueType type) {
    for (unsigned i = 0; i < variable->use_count; i++)
        if (has_parameter(&variable->uses[i]))
            variable->uses[i].parameter = dag_parameter(dag, type);
    if (variable->counts_down)
        variable->counter = dag_parameter(dag, type);
}

// ---- Edges ----

// On the edge into the loop: computes each use's base, and passes the first value of each new
// variable. The last of `arguments` is the start of the original one.
static void push_starts(Reducer *reducer, Variable *variable, IndexArray *arguments) {
    Dag *dag = reducer->rewriter.dag;
    NodeId start = array_last(arguments), step = invariant(reducer, variable->step);
    for (unsigned i = 0; i < variable->use_count; i++) {
        InductionUse *use = &variable->uses[i];
        const Linear *linear = use->first;
        if (use->formula == FORMULA_UNCHANGED)
            continue;
        NodeId base = dag_constant(dag, dag->pointer_type, 0);
        for (const Term *term = linear->terms; term != linear->terms + linear->term_count; term++)
            base = dag_binary(
                dag, OP_ADD, base,
                dag_binary_constant(dag, OP_MUL, invariant(reducer, term->node), term->scale));
        use->base = plus(dag, base, use->bias, 0);
        if (!has_parameter(use))
            continue;
        use->step = times(reducer, step, linear->stride);
        NodeId first = times(reducer, start, linear->stride);
        array_push(dag->arena, arguments,
                   use->formula == FORMULA_OWN_VARIABLE ? dag_binary(dag, OP_ADD, use->base, first)
                                                        : first);
    }
    if (variable->counts_down) {
        const NodeId *compared = rewrite_old(&reducer->rewriter, variable->exit_test)->operands;
        NodeId bound = invariant(reducer, compared[compared[0] == variable->next]);
        array_push(dag->arena, arguments, dag_binary(dag, OP_SUB, bound, start));
    }
}

// On the back edge: passes the next value of the variable, and of each new one that came from it.
static void push_next_values(Reducer *reducer, Variable *variable, IndexArray *arguments) {
    Dag *dag = reducer->rewriter.dag;
    uint32_t own = arguments->count;
    array_push(dag->arena, arguments, NO_NODE);
    for (const InductionUse *use = variable->uses; use != variable->uses + variable->use_count;
         use++)
        if (has_parameter(use))
            array_push(dag->arena, arguments, advance(dag, use->parameter, use->step));
    arguments->items[own] = next_value(reducer, variable);
    if (variable->counts_down) {
        variable->next_counter =
            dag_binary(dag, OP_SUB, variable->counter, invariant(reducer, variable->step));
        array_push(dag->arena, arguments, variable->next_counter);
    }
}

// The variable that ends the loop should advance last, so that the flags of its addition can serve
// the test. This makes the additions of the loop's later variables first; CSE finds them again in
// their turn.
static void advance_later_variables(Reducer *reducer, Variable *tested) {
    IndexArray unwanted = {0};
    const Variable *last = &array_last(&reducer->inductions.variables);
    for (Variable *other = tested + 1; other <= last && other->header == tested->header; other++)
        push_next_values(reducer, other, &unwanted);
}

static void rewrite_argument(Rewriter *rewriter, NodeId old, IndexArray *arguments) {
    Reducer *reducer = (Reducer *)rewriter;
    Variable *variable = reducer->advanced[rewriter->argument];
    if (variable && rewriter->argument == variable->back_argument) {
        if (variable->exit_test)
            advance_later_variables(reducer, variable);
        push_next_values(reducer, variable, arguments);
        return;
    }
    array_push(rewriter->dag->arena, arguments,
               reducer->inductions.linear[old] ? value_now(reducer, old, VT_VOID)
                                               : rewriter->map[old]);
    if (variable)
        push_starts(reducer, variable, arguments);
}

// ---- Nodes ----

// Two addresses that the IR spelt differently may have become one node. A load then reads what the
// last effect stored, if that was a store of the same type to the same node, and neither of the two
// is volatile. This gives that value, or NO_NODE.
static NodeId forward_store(const Dag *dag, const Node *load) {
    const Node *store = dag_at(dag, dag->last_effect);
    bool is_stored = dag->last_effect >= dag->shareable_from && store->opcode == OP_STORE &&
                     store->operands[0] == load->operands[0] &&
                     dag_type(dag, store->operands[1]) == load->type &&
                     !((store->flags | load->flags) & NODE_VOLATILE);
    return is_stored ? store->operands[1] : NO_NODE;
}

static NodeId copy_node(Reducer *reducer, NodeId old) {
    Rewriter *rewriter = &reducer->rewriter;
    const Node *original = rewrite_old(rewriter, old);
    const NodeId *operands = node_operands(original);
    Linear *const *linear = reducer->inductions.linear;
    if (node_has_few_operands(original) && !linear[node_operand_or_none(original, 0)] &&
        !linear[node_operand_or_none(original, 1)])
        return rewrite_copy(rewriter, old);
    Node node = rewrite_mapped(rewriter, old);
    for (uint32_t i = 0, count = node_operand_count(original); i < count; i++)
        if (linear[operands[i]])
            ((NodeId *)node_operands(&node))[i] = value_now(
                reducer, operands[i], accessed_type(rewriter->old.nodes.items, original, i));
    NodeId stored = node.opcode == OP_LOAD ? forward_store(rewriter->dag, &node) : NO_NODE;
    return stored ? stored : dag_add(rewriter->dag, node);
}

static Variable *variable_tested_by(const Reducer *reducer, NodeId test) {
    const Node *node = rewrite_old(&reducer->rewriter, test);
    for (unsigned side = 0; node->opcode == OP_ICMP && side < 2; side++) {
        const Linear *linear = reducer->inductions.linear[node->operands[side]];
        if (linear && linear->variable->exit_test == test)
            return linear->variable;
    }
    return NULL;
}

static NodeId rewrite_exit(Reducer *reducer, const Variable *variable) {
    Dag *dag = reducer->rewriter.dag;
    IntPredicate predicate = rewrite_old(&reducer->rewriter, variable->exit_test)->variant;
    NodeId test = variable->counts_down
                      ? dag_compare_constant(dag, predicate, variable->next_counter, 0)
                      : copy_node(reducer, variable->exit_test);
    return dag_unary(dag, OP_BRANCH, VT_VOID, test);
}

// A variable's next value and its exit test are not made where they stood, but at their first use.
static NodeId rewrite_node(Rewriter *rewriter, NodeId old) {
    Reducer *reducer = (Reducer *)rewriter;
    const Node *node = rewrite_old(rewriter, old);
    const Linear *linear = reducer->inductions.linear[old];
    if (node->opcode == OP_PARAMETER) {
        NodeId parameter = rewrite_copy(rewriter, old);
        if (linear)
            add_parameters(rewriter->dag, linear->variable, node->type);
        return parameter;
    }
    if ((linear && old == linear->variable->next) || variable_tested_by(reducer, old))
        return NO_NODE;
    if (linear && linear->use && linear->use->formula != FORMULA_UNCHANGED)
        return value_of_use(reducer, linear);
    const Variable *tested =
        node->opcode == OP_BRANCH ? variable_tested_by(reducer, node->operands[0]) : NULL;
    return tested ? rewrite_exit(reducer, tested) : copy_node(reducer, old);
}

void reduce_loop_strength(Dag *dag) {
    Reducer reducer = {{.rewrite_node = rewrite_node, .rewrite_argument = rewrite_argument},
                       .inductions = {.dag = dag}};
    if (!machine_applies(dag->machine, OPTIMIZE_INDUCTION) ||
        !find_inductions(&reducer.inductions) || !choose_formulas(&reducer.inductions))
        return;
    reducer.advanced = arena_zeroed(dag->arena, Variable *, dag->graph.arguments.count);
    array_for_each (variable, &reducer.inductions.variables)
        reducer.advanced[variable->entry_argument] = reducer.advanced[variable->back_argument] =
            variable;
    rewrite_begin(&reducer.rewriter, dag);
    rewrite_run(&reducer.rewriter);
}
