// Adding blocks, and their parameters, edges and arguments.
#include "dag/blocks.h"
#include "dag/storage.h"

BlockId dag_new_block(Dag *dag) {
    array_push(dag->arena, &dag->graph.blocks, (DagBlock){.first_incoming = UINT32_MAX});
    return dag->graph.blocks.count - 1;
}

void dag_begin_block(Dag *dag, BlockId block) {
    dag->block = block;
    dag->shareable_from = dag->graph.blocks.items[block].first_node = dag->graph.nodes.count;
    dag->block_cse.first = dag->shareable_from;
    dag->block_cse.count = 0;
    array_push(dag->arena, &dag->graph.order, block);
}

NodeId dag_extended_parameter(Dag *dag, ValueType type, uint8_t extension) {
    if (dag_legalizes_on_the_fly(dag))
        return dag->strategy.add_parameter(dag, type);
    Node node = {.opcode = OP_PARAMETER, .variant = extension, .type = type};
    node.block = dag->block;
    node.position = dag->graph.blocks.items[dag->block].parameter_count++;
    return dag_add_unshared(dag, &node);
}

NodeId dag_parameter(Dag *dag, ValueType type) {
    return dag_extended_parameter(dag, type, 0);
}

void dag_add_argument(Dag *dag, NodeId value) {
    if (dag_legalizes_on_the_fly(dag))
        dag->strategy.add_argument(dag, value);
    else
        array_push(dag->arena, &dag->graph.arguments, value);
}

void dag_add_edge(Dag *dag, BlockId target, EdgeKind kind, float probability) {
    Graph *graph = &dag->graph;
    DagBlock *to = &graph->blocks.items[target];
    array_push(dag->arena, &graph->edges,
               (DagEdge){target, probability, kind, dag->pending_argument,
                         graph->arguments.count - dag->pending_argument, to->first_incoming});
    to->first_incoming = graph->edges.count - 1;
    graph->blocks.items[dag->block].edge_count++;
    dag->pending_argument = graph->arguments.count;
}
