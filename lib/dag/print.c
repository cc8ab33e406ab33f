// The DAG as text or as a graph. Operations are spelled as they are in rules.
#include "dag/print.h"

static void print_nodes(Buffer *out, const NodeId *nodes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        buffer_format(out, "%sn%u", i ? ", " : "", nodes[i]);
}

static void print_variant(Buffer *out, const Node *node) {
    if (node->opcode == OP_ICMP || node->opcode == OP_ICMP_PAIR)
        buffer_format(out, "[%s]", int_predicate_name(node->variant));
    else if (node->opcode == OP_FCMP)
        buffer_format(out, "[%s]", float_predicate_name(node->variant));
    else if (node->opcode == OP_REDUCE)
        buffer_format(out, "[%s]", opcode_names[node->variant]);
    else if (node->variant)
        buffer_format(out, "[%u]", node->variant);
}

static void print_wide_constant(Buffer *out, const Node *node) {
    buffer_string(out, " 0x");
    for (uint64_t word = divide_rounding_up(vt_bits(node->type), 64); word-- > 0;)
        buffer_format(out, "%016llx", (unsigned long long)node->words[word]);
}

// Prints what the node holds besides its operands.
static void print_detail(Buffer *out, const Dag *dag, const Node *node) {
    switch (node->opcode) {
    case OP_VSCALE:
    case OP_CONST: buffer_format(out, " %lld", (long long)node->value); break;
    case OP_WIDE_CONST: print_wide_constant(out, node); break;
    case OP_SYMBOL:
    case OP_GOT_SYMBOL:
    case OP_TLS_SYMBOL:
        buffer_format(out, " %.*s%+lld", TEXT_ARGUMENTS(node->symbol->name),
                      (long long)node->offset);
        break;
    case OP_SLOT:
    case OP_SCALABLE_SLOT:
        buffer_format(out, " s%lld%+lld", (long long)node->value, (long long)node->offset);
        break;
    case OP_PARAMETER: buffer_format(out, " %u", node->position); break;
    case OP_RESULT: buffer_format(out, " %u", node->operands[1]); break;
    case OP_INCOMING:
    case OP_READ_REGISTER:
        buffer_format(out, " %%%s", dag->machine->tables->registers[node->value].name);
        break;
    case OP_TARGET:
    case OP_TARGET_VALUE:
        buffer_format(out, " %s", dag->machine->tables->instructions[node->offset].name);
        break;
    case OP_SHUFFLE:
        for (unsigned lane = 0; lane < vt_lanes(node->type); lane++)
            buffer_format(out, "%s%d", lane ? " " : " <", node->mask[lane]);
        buffer_char(out, '>');
        break;
    default: break;
    }
}

static void print_flags(Buffer *out, const Node *node) {
    static const char *const flags[] = {"nuw", "nsw", "exact", "disjoint", "not_zero", "volatile"};
    static const char *const orderings[] = {"",        "relaxed",         "acquire",
                                            "release", "acquire_release", "sequential"};
    for (unsigned bit = 0; bit < COUNT_OF(flags); bit++)
        if (node->flags >> bit & 1)
            buffer_format(out, " %s", flags[bit]);
    if (node_ordering(node) != ORDERING_NOT_ATOMIC)
        buffer_format(out, " %s", orderings[node_ordering(node)]);
    if (node_ordering(node) != ORDERING_NOT_ATOMIC && node_operand_count(node))
        buffer_format(out, " bytes=%u", node_access_bytes(node));
}

void dag_print_node(Buffer *out, const Dag *dag, NodeId id) {
    const Node *node = dag_at(dag, id);
    buffer_format(out, "n%u = %s", id, opcode_names[node->opcode]);
    if (node->type != VT_VOID) {
        buffer_char(out, '.');
        vt_print(out, node->type);
    }
    print_variant(out, node);
    if (node_operand_count(node))
        buffer_char(out, ' ');
    print_nodes(out, node_operands(node), node_operand_count(node));
    print_detail(out, dag, node);
    print_flags(out, node);
}

static void print_edge(Buffer *out, const Graph *graph, const DagEdge *edge) {
    buffer_format(out, "    -> b%u", edge->target);
    if (edge->argument_count) {
        buffer_char(out, '(');
        print_nodes(out, graph->arguments.items + edge->first_argument, edge->argument_count);
        buffer_char(out, ')');
    }
    edge_print_notes(out, edge->kind, edge->probability);
}

// Marks the nodes that an effect needs, taking every argument of an edge to be needed.
static const bool *find_live_nodes(const Dag *dag) {
    bool *is_live = arena_zeroed(dag->arena, bool, dag->graph.nodes.count);
    array_for_each (argument, &dag->graph.arguments)
        is_live[*argument] = true;
    for (NodeId id = dag->graph.nodes.count - 1; id > NO_NODE; id--) {
        const Node *node = dag_at(dag, id);
        is_live[id] |= node_has_effect(node) || node->opcode == OP_PARAMETER;
        for (uint32_t i = 0; is_live[id] && i < node_operand_count(node); i++)
            is_live[node_operands(node)[i]] = true;
    }
    return is_live;
}

void dag_print(Buffer *out, const Dag *dag) {
    const Graph *graph = &dag->graph;
    const bool *is_live = find_live_nodes(dag);
    buffer_format(out, "dag %.*s\n", TEXT_ARGUMENTS(dag->machine->global->symbol.name));
    array_for_each (id, &graph->order) {
        const DagBlock *block = &graph->blocks.items[*id];
        buffer_format(out, "b%u:%s%s%s\n", *id, block->is_cold ? " cold" : "",
                      block->landing_pad ? " landing_pad" : "",
                      block->address_label ? " address_taken" : "");
        for (NodeId node = block->first_node; node < block->end_node; node++) {
            if (!is_live[node])
                continue;
            size_t start = out->length;
            buffer_string(out, "    ");
            dag_print_node(out, dag, node);
            explain_passage(dag->machine->explanation, out, start, graph->origins[node]);
            buffer_char(out, '\n');
        }
        for (uint32_t i = 0; i < block->edge_count; i++)
            print_edge(out, graph, &graph->edges.items[block->first_edge + i]);
    }
}

// ---- Graphviz ----

// A block is a box round its nodes, and a node of its own for its edges to join.
static void draw_block(Buffer *out, const Dag *dag, BlockId id, const bool *is_live) {
    const DagBlock *block = &dag->graph.blocks.items[id];
    Buffer label = {.arena = dag->arena};
    buffer_format(out, "  subgraph cluster_%u {\n    b%u [shape=plain];\n", id, id);
    for (NodeId node = block->first_node; node < block->end_node; node++) {
        if (!is_live[node])
            continue;
        label.length = 0;
        dag_print_node(&label, dag, node);
        buffer_format(out, "    n%u [shape=%s, label=", node,
                      node_has_effect(dag_at(dag, node)) ? "box" : "ellipse");
        buffer_quoted(out, buffer_contents(&label));
        buffer_string(out, "];\n");
    }
    buffer_string(out, "  }\n");
}

static void draw_arrows(Buffer *out, const Dag *dag, BlockId id, const bool *is_live) {
    const Graph *graph = &dag->graph;
    const DagBlock *block = &graph->blocks.items[id];
    for (NodeId user = block->first_node; user < block->end_node; user++)
        for (uint32_t i = 0; is_live[user] && i < node_operand_count(dag_at(dag, user)); i++)
            buffer_format(out, "  n%u -> n%u;\n", node_operands(dag_at(dag, user))[i], user);
    for (uint32_t i = 0; i < block->edge_count; i++) {
        const DagEdge *edge = &graph->edges.items[block->first_edge + i];
        buffer_format(out, "  b%u -> b%u [style=dashed, label=\"", id, edge->target);
        print_nodes(out, graph->arguments.items + edge->first_argument, edge->argument_count);
        buffer_string(out, "\"];\n");
    }
}

void dag_print_graph(Buffer *out, const Dag *dag) {
    const bool *is_live = find_live_nodes(dag);
    buffer_string(out, "digraph ");
    buffer_quoted(out, dag->machine->global->name);
    buffer_string(out, " {\n");
    array_for_each (id, &dag->graph.order)
        draw_block(out, dag, *id, is_live);
    array_for_each (id, &dag->graph.order)
        draw_arrows(out, dag, *id, is_live);
    buffer_string(out, "}\n");
}
