// Finds the induction variables, the values that are linear in them, and who uses those.
#include "dag/passes/induction.h"
#include "dag/uses.h"

// The share of a loop's iterations that a block is taken to run in, if not all.
static const float SOMETIMES = 0.4F;

static bool is_invariant(const Inductions *inductions, BlockId loop, NodeId node) {
    return opcode_is(dag_at(inductions->dag, node)->opcode, OPCODE_FLOATING) ||
           !flow_loop_contains(&inductions->flow, loop, inductions->blocks[node]);
}

// ---- Loops ----

// Whether the argument is its own parameter plus something.
static bool advances(const Dag *dag, const DagEdge *edge, uint32_t position) {
    const Node *sum = dag_at(dag, dag->graph.arguments.items[edge->first_argument + position]);
    if (sum->opcode != OP_ADD || (sum->type != VT_I32 && sum->type != dag->pointer_type))
        return false;
    const Node *parameter = dag_at(dag, sum->operands[0]);
    return parameter->opcode == OP_PARAMETER && parameter->block == edge->target &&
           parameter->position == position;
}

static bool has_variable(const Dag *dag) {
    array_for_each (edge, &dag->graph.edges)
        for (uint32_t position = 0; position < edge->argument_count; position++)
            if (advances(dag, edge, position))
                return true;
    return false;
}

// Finds the dominators and loops of the DAG's blocks, and the block of each node.
static void find_flow(Inductions *inductions) {
    const Graph *graph = &inductions->dag->graph;
    Arena *arena = inductions->dag->arena;
    FlowGraph *flow = &inductions->flow;
    *flow = (FlowGraph){.block_count = graph->blocks.count,
                        .first_edge = arena_new(arena, uint32_t, graph->blocks.count + 1),
                        .edge_targets = arena_new(arena, BlockId, graph->edges.count)};
    inductions->blocks = arena_new(arena, BlockId, graph->nodes.count);
    uint32_t count = 0;
    for (BlockId id = 0; id < graph->blocks.count; id++) {
        const DagBlock *block = &graph->blocks.items[id];
        flow->first_edge[id] = count;
        for (uint32_t i = 0; i < block->edge_count; i++)
            flow->edge_targets[count++] = graph->edges.items[block->first_edge + i].target;
        for (NodeId node = block->first_node; node < block->end_node; node++)
            inductions->blocks[node] = id;
    }
    flow->first_edge[graph->blocks.count] = count;
    flow_find_dominators(flow, arena);
    flow_find_loops(flow, arena);
}

// The edges into a loop's header: the one from its immediate dominator, and one from elsewhere.
// Each is NULL if there is none, or if its block has an edge that is not ordinary.
typedef struct HeaderEdges {
    const DagEdge *entry, *back;
} HeaderEdges;

static bool has_only_ordinary_edges(const DagEdge *edges, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (edges[i].kind != EDGE_ORDINARY)
            return false;
    return true;
}

// The result is indexed by block, and only headers' entries mean anything.
static const HeaderEdges *find_header_edges(const Inductions *inductions) {
    const Graph *graph = &inductions->dag->graph;
    const FlowGraph *flow = &inductions->flow;
    HeaderEdges *into = arena_zeroed(inductions->dag->arena, HeaderEdges, graph->blocks.count);
    for (uint32_t position = 0; position < flow->order_count; position++) {
        BlockId id = flow->order[position];
        const DagBlock *block = &graph->blocks.items[id];
        const DagEdge *edges = graph->edges.items + block->first_edge;
        if (!has_only_ordinary_edges(edges, block->edge_count))
            continue;
        for (const DagEdge *edge = edges; edge != edges + block->edge_count; edge++) {
            if (flow->blocks[edge->target].dominator == id)
                into[edge->target].entry = edge;
            else
                into[edge->target].back = edge;
        }
    }
    return into;
}

// Whether the loop may be given new variables. They need registers, which calls and inner loops
// leave too few of.
static bool is_light(const Inductions *inductions, BlockId header, BlockId latch) {
    const FlowGraph *flow = &inductions->flow;
    for (uint32_t at = flow->blocks[header].position; at < flow->blocks[header].loop_end; at++) {
        BlockId id = flow->order[at];
        const DagBlock *block = &inductions->dag->graph.blocks.items[id];
        if (flow->blocks[id].loop != header)
            return false;
        for (NodeId node = block->first_node; node < block->end_node; node++)
            if (dag_is(inductions->dag, node, OP_CALL) && flow_dominates(flow, id, latch))
                return false;
    }
    return true;
}

// The compare that ends the loop, if it tests the variable's next value for equality with an
// invariant bound and has no other user; otherwise NO_NODE.
static NodeId find_exit_test(const Inductions *inductions, const Variable *variable) {
    const Dag *dag = inductions->dag;
    const Node *branch = dag_at(dag, dag->graph.blocks.items[variable->latch].end_node - 1);
    if (branch->opcode != OP_BRANCH)
        return NO_NODE;
    NodeId id = branch->operands[0];
    const Node *test = dag_at(dag, id);
    if (test->opcode != OP_ICMP || !int_predicate_is_equality(test->variant) ||
        dag->graph.use_counts[id] != 1)
        return NO_NODE;
    for (unsigned side = 0; side < 2; side++)
        if (test->operands[side] == variable->next &&
            is_invariant(inductions, variable->header, test->operands[!side]))
            return id;
    return NO_NODE;
}

// Finds the induction variables among the parameters of a header. Only a loop with one edge into it
// and one back edge is looked at.
static void find_variables(Inductions *inductions, BlockId header, HeaderEdges edges) {
    const Dag *dag = inductions->dag;
    const FlowGraph *flow = &inductions->flow;
    if (flow->first_predecessor[header + 1] - flow->first_predecessor[header] != 2)
        return;
    const BlockId *sources = flow->predecessors + flow->first_predecessor[header];
    BlockId before = flow->blocks[header].dominator, latch = sources[sources[0] == before];
    const DagEdge *entry = edges.entry, *back = edges.back;
    if (!entry || !back || flow->blocks[latch].loop != header)
        return;
    bool may_reduce = is_light(inductions, header, latch);
    for (uint32_t position = 0; position < back->argument_count; position++) {
        uint32_t at = back->first_argument + position;
        if (!advances(dag, back, position) || !dag->graph.argument_is_live[at])
            continue;
        NodeId next = dag->graph.arguments.items[at];
        Variable variable = {.header = header,
                             .latch = latch,
                             .parameter = dag_at(dag, next)->operands[0],
                             .start = dag->graph.arguments.items[entry->first_argument + position],
                             .step = dag_at(dag, next)->operands[1],
                             .next = next,
                             .entry_argument = entry->first_argument + position,
                             .back_argument = at,
                             .may_reduce = may_reduce};
        variable.exit_test = find_exit_test(inductions, &variable);
        if (is_invariant(inductions, header, variable.step) &&
            flow->blocks[inductions->blocks[next]].loop == header)
            array_push(dag->arena, &inductions->variables, variable);
    }
}

// ---- Linear values ----

// Constants wrap at the width of a pointer.
static int64_t product(const Dag *dag, int64_t a, int64_t b) {
    return sign_extend((uint64_t)a * (uint64_t)b, vt_width(dag->pointer_type));
}

static bool add_term(const Dag *dag, Linear *sum, NodeId node, int64_t scale) {
    if (dag_is(dag, node, OP_CONST)) {
        uint64_t added = (uint64_t)product(dag, dag_at(dag, node)->value, scale);
        sum->offset = product(dag, (int64_t)((uint64_t)sum->offset + added), 1);
        return true;
    }
    if (sum->term_count == MOST_TERMS)
        return false;
    unsigned at = sum->term_count++;
    for (; at > 0 && sum->terms[at - 1].node > node; at--)
        sum->terms[at] = sum->terms[at - 1];
    sum->terms[at] = (Term){node, scale};
    return true;
}

static bool scale_by(const Dag *dag, Linear *linear, int64_t scale) {
    linear->stride.scale = product(dag, linear->stride.scale, scale);
    linear->offset = product(dag, linear->offset, scale);
    for (unsigned i = 0; i < linear->term_count; i++)
        linear->terms[i].scale = product(dag, linear->terms[i].scale, scale);
    return true;
}

static bool multiply_by(const Dag *dag, Linear *linear, NodeId factor) {
    if (dag_is(dag, factor, OP_CONST))
        return scale_by(dag, linear, dag_at(dag, factor)->value);
    if (linear->stride.node || linear->term_count)
        return false;
    int64_t offset = linear->offset;
    linear->stride.node = factor;
    linear->offset = 0;
    return offset == 0 || add_term(dag, linear, factor, offset);
}

// Adds a value that does not change in the loop, times the scale; false if it may change. An index
// is scaled where its address is used, and a symbol gets a large offset there too. So the loop may
// hold a product or a sum that is invariant all the same. Its operand is then the term.
static bool add_invariant(const Inductions *inductions, Linear *sum, NodeId id, int64_t scale) {
    const Dag *dag = inductions->dag;
    BlockId loop = sum->variable->header;
    if (is_invariant(inductions, loop, id))
        return add_term(dag, sum, id, scale);
    const Node *node = dag_at(dag, id);
    if ((node->opcode != OP_SHL && node->opcode != OP_MUL && node->opcode != OP_ADD) ||
        !dag_is(dag, node->operands[1], OP_CONST) ||
        !is_invariant(inductions, loop, node->operands[0]))
        return false;
    if (node->opcode == OP_ADD)
        return add_term(dag, sum, node->operands[0], scale) &&
               add_term(dag, sum, node->operands[1], scale);
    int64_t factor = dag_at(dag, node->operands[1])->value;
    factor = node->opcode == OP_SHL ? (int64_t)(UINT64_C(1) << factor) : factor;
    return add_term(dag, sum, node->operands[0], product(dag, scale, factor));
}

// Applies the node to its linear operand, which is on `side`.
static bool apply(const Inductions *inductions, const Node *node, unsigned side, Linear *linear) {
    const Dag *dag = inductions->dag;
    NodeId other = node->operands[!side];
    switch (node->opcode) {
    case OP_OR: return (node->flags & NODE_DISJOINT) && add_invariant(inductions, linear, other, 1);
    case OP_ADD: return add_invariant(inductions, linear, other, 1);
    case OP_SUB:
        return scale_by(dag, linear, side ? -1 : 1) &&
               add_invariant(inductions, linear, other, side ? 1 : -1);
    case OP_MUL:
        return is_invariant(inductions, linear->variable->header, other) &&
               multiply_by(dag, linear, other);
    case OP_SHL:
        return side == 0 && dag_is(dag, other, OP_CONST) &&
               scale_by(dag, linear, (int64_t)(UINT64_C(1) << dag_at(dag, other)->value));
    default: return false;
    }
}

// Records the node as a linear value, if it is one. Its operand on `side` is known to be.
static bool derive(Inductions *inductions, NodeId id, uint32_t side) {
    const Dag *dag = inductions->dag;
    const Node *node = dag_at(dag, id);
    if (opcode_is(node->opcode, OPCODE_LIST) || opcode_info[node->opcode].operand_count != 2)
        return false;
    Linear linear = *inductions->linear[node->operands[side]];
    BlockId loop = linear.variable->header;
    if (inductions->flow.blocks[inductions->blocks[id]].loop != loop ||
        (node->type != dag->pointer_type && id != linear.variable->next) ||
        !apply(inductions, node, side, &linear))
        return false;
    linear.use = NULL;
    inductions->linear[id] = arena_copy(dag->arena, Linear, &linear, 1);
    return true;
}

// ---- Uses ----

static bool same_term(Term a, Term b) {
    return a.node == b.node && a.scale == b.scale;
}

static bool differ_only_in_offset(const Linear *a, const Linear *b) {
    bool same = same_term(a->stride, b->stride) && a->term_count == b->term_count;
    for (unsigned i = 0; same && i < a->term_count; i++)
        same = same_term(a->terms[i], b->terms[i]);
    return same;
}

// The use that the value belongs to, which may be a new one. NULL if the variable has too many.
static InductionUse *find_use(Arena *arena, const Linear *linear) {
    Variable *variable = linear->variable;
    if (!variable->uses)
        variable->uses = arena_new(arena, InductionUse, MOST_USES);
    InductionUse *use = variable->uses, *leader = NULL;
    for (; use != variable->uses + variable->use_count; use++) {
        if (differ_only_in_offset(use->first, linear))
            return use;
        leader = same_term(use->first->stride, linear->stride) ? use->leader : leader;
    }
    if (variable->use_count == MOST_USES)
        return NULL;
    variable->use_count++;
    *use = (InductionUse){.first = linear,
                          .folds_as_it_is = linear->term_count == 1 && linear->terms[0].scale == 1,
                          .folds_scaled_index = true,
                          .folds_index = true,
                          .leader = leader ? leader : use,
                          .bias = linear->offset};
    return use;
}

// Asks the target which address modes this user could have. `type` is VT_VOID if it is no access.
static void note_access(const Dag *dag, const Linear *linear, ValueType type) {
    bool (*is_mode)(ValueType, int, int64_t) = dag->isa->lowering->is_address_mode;
    InductionUse *use = linear->use;
    int shift = stride_shift(linear->stride);
    use->bias = MIN(use->bias, linear->offset);
    int64_t offset = (int64_t)((uint64_t)linear->offset - (uint64_t)use->bias);
    bool is_access = type != VT_VOID;
    use->folds_as_it_is &= is_access && shift >= 0 && is_mode(type, shift, linear->offset);
    use->folds_scaled_index &= is_access && shift >= 0 && is_mode(type, shift, offset);
    use->folds_index &= is_access && is_mode(type, 0, offset);
}

// Records a user of a linear value that is not linear itself. It joins an induction variable use,
// or else makes the variable needed as it is. `type` is what the user accesses at that address, if
// anything.
static void note_user(Inductions *inductions, NodeId used, NodeId user, ValueType type) {
    const FlowGraph *flow = &inductions->flow;
    Linear *linear = inductions->linear[used];
    Variable *variable = linear->variable;
    BlockId block = inductions->blocks[user];
    if (user == variable->exit_test)
        return;
    variable->outlives_next |= used != variable->next && user > variable->next &&
                               (type != VT_VOID || linear_is_bare(linear));
    if (linear_is_bare(linear) || used == variable->next || !variable->may_reduce ||
        flow->blocks[block].loop != variable->header) {
        variable->is_needed = true;
        return;
    }
    InductionUse *use = linear->use = find_use(inductions->dag->arena, linear);
    if (!use) {
        variable->may_reduce = false;
        return;
    }
    use->share = MAX(use->share, flow_dominates(flow, block, variable->latch) ? 1 : SOMETIMES);
    bool is_alone = use->user_count++ == 0 && type != VT_VOID && block == variable->latch;
    use->access = is_alone ? user : NO_NODE;
    note_access(inductions->dag, linear, type);
}

static void visit_node(Inductions *inductions, NodeId id) {
    const Node *nodes = inductions->dag->graph.nodes.items, *node = &nodes[id];
    const NodeId *operands = node_operands(node);
    for (uint32_t i = 0, count = node_operand_count(node); i < count; i++) {
        const Linear *linear = inductions->linear[operands[i]];
        if (!linear)
            continue;
        if (inductions->linear[id] || !derive(inductions, id, i))
            note_user(inductions, operands[i], id, accessed_type(nodes, node, i));
        else if (operands[i] == linear->variable->parameter && id > linear->variable->next)
            linear->variable->outlives_next = true;
    }
}

static void visit_block(Inductions *inductions, const DagBlock *block) {
    const Graph *graph = &inductions->dag->graph;
    for (NodeId id = block->first_node; id < block->end_node; id++)
        if (graph->use_counts[id])
            visit_node(inductions, id);
    for (uint32_t i = 0; i < block->edge_count; i++) {
        const DagEdge *edge = &graph->edges.items[block->first_edge + i];
        for (uint32_t at = edge->first_argument; at < edge->first_argument + edge->argument_count;
             at++) {
            const Linear *linear = inductions->linear[graph->arguments.items[at]];
            if (linear && graph->argument_is_live[at] && at != linear->variable->back_argument)
                note_user(inductions, graph->arguments.items[at], block->end_node - 1, VT_VOID);
        }
    }
}

// Finds the loops and their variables, and then walks the function once, deriving linear values and
// noting their users.
bool find_inductions(Inductions *inductions) {
    Dag *dag = inductions->dag;
    if (!has_variable(dag))
        return false;
    dag_count_uses(dag);
    find_flow(inductions);
    const FlowGraph *flow = &inductions->flow;
    const HeaderEdges *into = find_header_edges(inductions);
    for (uint32_t position = 0; position < flow->order_count; position++) {
        BlockId id = flow->order[position];
        if (flow->blocks[id].loop == id)
            find_variables(inductions, id, into[id]);
    }
    if (inductions->variables.count == 0)
        return false;
    inductions->linear = arena_zeroed(dag->arena, Linear *, dag->graph.nodes.count);
    array_for_each (variable, &inductions->variables) {
        Linear itself = {.variable = variable, .stride = {NO_NODE, 1}};
        dag->graph.nodes.items[variable->next].flags |= NODE_ADVANCES;
        inductions->linear[variable->parameter] = arena_copy(dag->arena, Linear, &itself, 1);
    }
    array_for_each (id, &dag->graph.order)
        visit_block(inductions, &dag->graph.blocks.items[*id]);
    return true;
}
