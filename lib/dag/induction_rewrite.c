// Carries out the plan for induction variables.
//
// It also keeps a variable and its next value from being live at once, which would cost a copy in
// every iteration. The next value is made as late as it can be, and what uses the variable after
// that is given the next value minus the step.
#include "dag/induction.h"
#include "dag/rewrite.h"

typedef struct Reducer {
    Rewriter rewriter;
    Inductions inductions;
    Variable **advanced; // for each old argument, the variable that it starts or advances, or NULL
} Reducer;

static NodeId value_now(Reducer *reducer, NodeId old, ValueType type);

// It may be a value of an outer loop, or a floating node that the walk has yet to come to.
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

static bool has_parameter(const Stream *stream) {
    return stream->way == WAY_OWN || (stream->way == WAY_INDEXED && stream->leader == stream);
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

// `type` is what the user accesses at that address, if anything.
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

static NodeId stream_value(Reducer *reducer, const Linear *linear) {
    Dag *dag = reducer->rewriter.dag;
    const Stream *stream = linear->stream;
    NodeId value = stream->parameter;
    if (stream->way != WAY_OWN) {
        NodeId index = stream->way == WAY_INDEXED
                           ? stream->leader->parameter
                           : times(reducer, reducer->rewriter.map[linear->variable->parameter],
                                   linear->stride);
        value = dag_binary(dag, OP_ADD, stream->base, index);
    }
    return plus(dag, value, linear->offset, stream->bias);
}

static void add_parameters(Dag *dag, Variable *variable, ValueType type) {
    for (unsigned i = 0; i < variable->stream_count; i++)
        if (has_parameter(&variable->streams[i]))
            variable->streams[i].parameter = dag_parameter(dag, type);
    if (variable->counts_down)
        variable->counter = dag_parameter(dag, type);
}

// ---- Edges ----

static void push_starts(Reducer *reducer, Variable *variable, IndexArray *arguments) {
    Dag *dag = reducer->rewriter.dag;
    NodeId start = array_last(arguments), step = invariant(reducer, variable->step);
    for (unsigned i = 0; i < variable->stream_count; i++) {
        Stream *stream = &variable->streams[i];
        const Linear *linear = stream->first;
        if (stream->way == WAY_UNCHANGED)
            continue;
        NodeId base = dag_constant(dag, dag->pointer_type, 0);
        for (const Term *term = linear->terms; term != linear->terms + linear->term_count; term++)
            base = dag_binary(
                dag, OP_ADD, base,
                dag_binary_constant(dag, OP_MUL, invariant(reducer, term->node), term->scale));
        stream->base = plus(dag, base, stream->bias, 0);
        if (!has_parameter(stream))
            continue;
        stream->step = times(reducer, step, linear->stride);
        NodeId first = times(reducer, start, linear->stride);
        array_push(dag->arena, arguments,
                   stream->way == WAY_OWN ? dag_binary(dag, OP_ADD, stream->base, first) : first);
    }
    if (variable->counts_down) {
        const NodeId *compared = rewrite_old(&reducer->rewriter, variable->exit_test)->operands;
        NodeId bound = invariant(reducer, compared[compared[0] == variable->next]);
        array_push(dag->arena, arguments, dag_binary(dag, OP_SUB, bound, start));
    }
}

static void push_next_values(Reducer *reducer, Variable *variable, IndexArray *arguments) {
    Dag *dag = reducer->rewriter.dag;
    uint32_t own = arguments->count;
    array_push(dag->arena, arguments, NO_NODE);
    for (const Stream *stream = variable->streams;
         stream != variable->streams + variable->stream_count; stream++)
        if (has_parameter(stream))
            array_push(dag->arena, arguments, advance(dag, stream->parameter, stream->step));
    arguments->items[own] = next_value(reducer, variable);
    if (variable->counts_down) {
        variable->next_counter =
            dag_binary(dag, OP_SUB, variable->counter, invariant(reducer, variable->step));
        array_push(dag->arena, arguments, variable->next_counter);
    }
}

// The variable that is tested advances last, so that the flags of that serve the test.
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
    return dag_add(rewriter->dag, node);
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
    if (linear && linear->stream && linear->stream->way != WAY_UNCHANGED)
        return stream_value(reducer, linear);
    const Variable *tested =
        node->opcode == OP_BRANCH ? variable_tested_by(reducer, node->operands[0]) : NULL;
    return tested ? rewrite_exit(reducer, tested) : copy_node(reducer, old);
}

void reduce_induction_variables(Dag *dag) {
    Reducer reducer = {{.rewrite_node = rewrite_node, .rewrite_argument = rewrite_argument},
                       .inductions = {.dag = dag}};
    if (!machine_applies(dag->machine, OPTIMIZE_INDUCTION) ||
        !find_inductions(&reducer.inductions) || !plan_inductions(&reducer.inductions))
        return;
    reducer.advanced = arena_zeroed(dag->arena, Variable *, dag->graph.arguments.count);
    array_for_each (variable, &reducer.inductions.variables)
        reducer.advanced[variable->entry_argument] = reducer.advanced[variable->back_argument] =
            variable;
    rewrite_begin(&reducer.rewriter, dag);
    rewrite_run(&reducer.rewriter);
}
