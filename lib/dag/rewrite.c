// Copying a graph through a pass.
#include "dag/rewrite.h"
#include "dag/debug_values.h"
#include "dag/uses.h"

// The new arguments of a block's edges, which must be made before its terminator is.
typedef struct EdgeArguments {
    IndexArray values;
    IndexArray starts, ends; // in `values`, for each edge
} EdgeArguments;

void rewrite_begin(Rewriter *rewriter, Dag *dag) {
    if (!dag->graph.use_counts)
        dag_count_uses(dag);
    Graph old = dag->graph;
    rewriter->dag = dag;
    rewriter->old = old;
    rewriter->map = arena_new(dag->arena, NodeId, old.nodes.count);
    rewriter->map[NO_NODE] = NO_NODE;

    dag_start_graph(dag, old.nodes.count + old.nodes.count / 4);
    Graph *graph = &dag->graph;
    array_reserve(dag->arena, &graph->blocks, old.blocks.count);
    array_reserve(dag->arena, &graph->order, old.order.count);
    array_reserve(dag->arena, &graph->edges, old.edges.count);
    array_reserve(dag->arena, &graph->arguments, old.arguments.count);
    array_for_each (block, &old.blocks)
        graph->blocks.items[graph->blocks.count++] =
            (DagBlock){.first_incoming = UINT32_MAX,
                       .is_cold = block->is_cold,
                       .landing_pad = block->landing_pad,
                       .address_label = block->address_label};
}

static NEVER_INLINE const NodeList *mapped_list(Rewriter *rewriter, const NodeList *old) {
    NodeList *list = dag_new_list(rewriter->dag, old->count);
    for (uint32_t i = 0; i < list->count; i++)
        list->items[i] = rewriter->map[old->items[i]];
    return list;
}

static ALWAYS_INLINE void map_operands(Rewriter *rewriter, Node *node) {
    if (LIKELY(node_has_few_operands(node))) {
        // Adding the difference needs no branch. A field that is not an operand stays as it is,
        // since NO_NODE maps to itself.
        NodeId a = node_operand_or_none(node, 0), b = node_operand_or_none(node, 1);
        node->operands[0] += rewriter->map[a] - a;
        node->operands[1] += rewriter->map[b] - b;
    } else if (opcode_is(node->opcode, OPCODE_LIST)) {
        node->list = mapped_list(rewriter, node->list);
    } else {
        for (unsigned i = opcode_info[node->opcode].operand_count; i-- > 0;)
            node->operands[i] = rewriter->map[node->operands[i]];
    }
}

Node rewrite_mapped(Rewriter *rewriter, NodeId old) {
    Node node = *rewrite_old(rewriter, old);
    map_operands(rewriter, &node);
    return node;
}

NodeId rewrite_copy(Rewriter *rewriter, NodeId old) {
    Node node = *rewrite_old(rewriter, old);
    if (node.opcode == OP_PARAMETER)
        return dag_extended_parameter(rewriter->dag, node.type, node.variant);
    map_operands(rewriter, &node);
    return dag_add_folded(rewriter->dag, &node);
}

// Makes the new arguments of the block's edge `index`, leaving out those of dead parameters.
static void rewrite_arguments(Rewriter *rewriter, const DagBlock *block, uint32_t index,
                              EdgeArguments *arguments) {
    const DagEdge *edge = &rewriter->old.edges.items[block->first_edge + index];
    arguments->starts.items[index] = arguments->values.count;
    for (uint32_t at = edge->first_argument; at < edge->first_argument + edge->argument_count;
         at++) {
        if (!rewriter->old.argument_is_live[at])
            continue;
        NodeId old = rewriter->old.arguments.items[rewriter->argument = at];
        if (rewriter->rewrite_argument)
            rewriter->rewrite_argument(rewriter, old, &arguments->values);
        else
            array_push(rewriter->dag->arena, &arguments->values, rewriter->map[old]);
    }
    arguments->ends.items[index] = arguments->values.count;
}

// Rewrites the live nodes, then the arguments, the terminator and the edges. An invoke leaves by
// its unwind edge in the middle of the block, so that edge's arguments are made before the invoke.
static void rewrite_block(Rewriter *rewriter, const DagBlock *block, EdgeArguments *arguments) {
    Dag *dag = rewriter->dag;
    const DagEdge *edges = rewriter->old.edges.items + block->first_edge;
    arguments->values.count = 0;
    array_reserve(dag->arena, &arguments->starts, block->edge_count);
    array_reserve(dag->arena, &arguments->ends, block->edge_count);

    NodeId terminator = block->end_node - 1;
    for (NodeId old = block->first_node; old < terminator; old++) {
        if (rewriter->old.use_counts[old] == 0)
            continue;
        dag->origin = rewriter->old.origins[old];
        const Node *node = rewrite_old(rewriter, old);
        if (node_is_invoke(node))
            rewrite_arguments(rewriter, block, 1, arguments);
        rewriter->map[old] = rewriter->rewrite_node(rewriter, old);
    }

    dag->origin = rewriter->old.origins[terminator];
    for (uint32_t index = 0; index < block->edge_count; index++)
        if (edges[index].kind != EDGE_UNWIND)
            rewrite_arguments(rewriter, block, index, arguments);
    rewriter->rewrite_node(rewriter, terminator);
    for (uint32_t index = 0; index < block->edge_count; index++) {
        for (uint32_t at = arguments->starts.items[index]; at < arguments->ends.items[index]; at++)
            dag_add_argument(dag, arguments->values.items[at]);
        dag_add_edge(dag, edges[index].target, edges[index].kind, edges[index].probability);
    }
}

void rewrite_run(Rewriter *rewriter) {
    EdgeArguments arguments = {0};
    rewriter->dag->strategy = rewriter->strategy;
    array_for_each (block, &rewriter->old.order) {
        dag_begin_block(rewriter->dag, *block);
        rewrite_block(rewriter, &rewriter->old.blocks.items[*block], &arguments);
    }
    rewriter->dag->strategy.kind = STRATEGY_NOTE_ILLEGAL;
    if (rewriter->dag->machine->debug_tracker)
        track_rewrite(rewriter);
}
