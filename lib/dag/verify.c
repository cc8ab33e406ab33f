// Checks what dag.h and opcodes.def promise of a graph, between passes.
#include "dag/verify.h"
#include "dag/fold/fold.h"
#include "dag/legality.h"
#include "target/signature.h"

typedef struct Verifier {
    const Dag *dag;
    const Graph *graph;
    FlowGraph flow;
    BlockId *block_of; // each node, or NO_BLOCK
    BlockId block;     // being checked
    NodeId node;       // being checked
} Verifier;

static void require(const Verifier *verifier, bool condition, const char *complaint) {
    if (condition)
        return;
    const Dag *dag = verifier->dag;
    fail_internally(dag->arena->failure,
                    machine_location(dag->machine, verifier->graph->origins[verifier->node]),
                    "n%u (%s) in b%u %s", verifier->node,
                    opcode_names[dag_at(dag, verifier->node)->opcode], verifier->block, complaint);
}

// ---- Blocks ----

static void check_terminator(const Verifier *verifier, const DagBlock *block) {
    Opcode opcode = dag_at(verifier->dag, verifier->node)->opcode;
    bool fits = true;
    if (opcode == OP_BRANCH)
        fits = block->edge_count == 2;
    else if (opcode == OP_JUMP || opcode == OP_JUMP_TABLE)
        fits = block->edge_count > 0;
    else if (opcode == OP_RETURN || opcode == OP_TAIL_CALL)
        fits = block->edge_count == 0;
    require(verifier, fits, "has the wrong number of edges");
    for (uint32_t i = 0; i < block->edge_count; i++) {
        BlockId target = verifier->graph->edges.items[block->first_edge + i].target;
        require(verifier,
                target != 0 && target < verifier->graph->blocks.count &&
                    verifier->graph->blocks.items[target].end_node != NO_NODE,
                "leads to the entry or to a block that was never made");
    }
}

static void place_nodes(Verifier *verifier, const DagBlock *block) {
    verifier->node = MIN(block->first_node, verifier->graph->nodes.count - 1);
    require(verifier, block->end_node > block->first_node, "begins a block with no terminator");
    for (NodeId id = block->first_node; id < block->end_node; id++) {
        verifier->node = id;
        require(verifier, verifier->block_of[id] == NO_BLOCK, "is in two blocks");
        verifier->block_of[id] = verifier->block;
        require(verifier,
                opcode_is(dag_at(verifier->dag, id)->opcode, OPCODE_TERMINATOR) ==
                    (id == block->end_node - 1),
                "is a terminator out of place");
    }
    check_terminator(verifier, block);
}

static void find_dominators(Verifier *verifier) {
    const Graph *graph = verifier->graph;
    Arena *arena = verifier->dag->arena;
    FlowGraph *flow = &verifier->flow;
    flow->block_count = graph->blocks.count;
    flow->first_edge = arena_zeroed(arena, uint32_t, graph->blocks.count + 1);
    flow->edge_targets = arena_new(arena, BlockId, graph->edges.count);
    uint32_t count = 0;
    for (BlockId id = 0; id < graph->blocks.count; id++) {
        const DagBlock *block = &graph->blocks.items[id];
        for (uint32_t i = 0; i < block->edge_count; i++)
            flow->edge_targets[count++] = graph->edges.items[block->first_edge + i].target;
        flow->first_edge[id + 1] = count;
    }
    flow_find_dominators(flow, arena);
}

// ---- Nodes ----

static void check_use(const Verifier *verifier, NodeId operand) {
    require(verifier, operand != NO_NODE && operand < verifier->node,
            "uses a node that does not come before it");
    if (opcode_is(dag_at(verifier->dag, operand)->opcode, OPCODE_FLOATING) ||
        !flow_is_reachable(&verifier->flow, verifier->block))
        return;
    BlockId home = verifier->block_of[operand];
    require(verifier,
            home != NO_BLOCK && flow_is_reachable(&verifier->flow, home) &&
                flow_dominates(&verifier->flow, home, verifier->block),
            "uses a node whose block does not dominate its own");
}

static bool type_suits(const Dag *dag, const Node *node, TypeRole role, ValueType type) {
    switch (role) {
    case TYPE_ROLE_NOTHING: return type == VT_VOID;
    case TYPE_ROLE_RESULT: return type == node->type;
    case TYPE_ROLE_OPERAND: return type == dag_type(dag, node->operands[0]);
    case TYPE_ROLE_BOOLEAN:
        return vt_is_vector(type) ? vt_is_integer(type) : type == dag->boolean_type;
    case TYPE_ROLE_POINTER: return type == dag->pointer_type;
    default: return true;
    }
}

static bool conversion_is_sound(const Dag *dag, const Node *node) {
    ValueType to = node->type;
    ValueType from = dag_type(dag, node->operands[0]);
    bool are_integers = vt_is_integer(to) && vt_is_integer(from) && vt_lanes(to) == vt_lanes(from);
    switch (node->opcode) {
    case OP_TRUNC: return are_integers && vt_width(to) < vt_width(from);
    case OP_ZEXT:
    case OP_SEXT:
    case OP_ANYEXT: return are_integers && vt_width(to) > vt_width(from);
    case OP_BITCAST: return vt_bits(to) == vt_bits(from);
    case OP_FPEXT:
    case OP_FPTRUNC: return vt_is_float(to) && vt_is_float(from);
    case OP_FPTOSI:
    case OP_FPTOUI: return vt_is_integer(to) && vt_is_float(from);
    case OP_SITOFP:
    case OP_UITOFP: return vt_is_float(to) && vt_is_integer(from);
    default: return true;
    }
}

// Checks that the node's operands are available to it, and that its types and theirs suit its
// opcode.
static void check_node(const Verifier *verifier) {
    const Dag *dag = verifier->dag;
    const Node *node = dag_at(dag, verifier->node);
    for (uint32_t i = 0; i < node_operand_count(node); i++) {
        check_use(verifier, node_operands(node)[i]);
        ValueType type = dag_type(dag, node_operands(node)[i]);
        require(verifier, type != VT_VOID || node->opcode == OP_RESULT,
                "uses a node that has no value");
        require(verifier, type_suits(dag, node, opcode_operand_role(node->opcode, i), type),
                "has an operand of the wrong type");
        require(verifier,
                !dag_is(dag, node_operands(node)[i], OP_UNDEF) ||
                    opcode_accepts_undefined(node->opcode),
                "computes with an undefined operand");
    }
    require(verifier, type_suits(dag, node, opcode_result_role(node->opcode), node->type),
            "has the wrong type");
    if (opcode_is(node->opcode, OPCODE_CONVERTS))
        require(verifier, conversion_is_sound(dag, node), "cannot convert between these types");
    bool is_legalised = dag_has_legal_integers(dag) && !dag->illegal;
    if (is_legalised && (node->opcode == OP_BRANCH || node->opcode == OP_SELECT))
        require(verifier, opcode_is(dag_at(dag, node->operands[0])->opcode, OPCODE_CONDITION),
                "does not test a condition");
}

// ---- Edges ----

static void check_edges(const Verifier *verifier, const DagBlock *block) {
    const Graph *graph = verifier->graph;
    for (uint32_t i = 0; i < block->edge_count; i++) {
        const DagEdge *edge = &graph->edges.items[block->first_edge + i];
        const DagBlock *target = &graph->blocks.items[edge->target];
        require(verifier, edge->argument_count == target->parameter_count,
                "passes the wrong number of arguments");
        require(verifier, edge->kind != EDGE_UNWIND || target->landing_pad,
                "unwinds to a block that is not a landing pad");
        for (uint32_t at = 0; at < edge->argument_count; at++)
            check_use(verifier, graph->arguments.items[edge->first_argument + at]);
    }
}

static void check_parameter(const Verifier *verifier, const DagBlock *block) {
    const Graph *graph = verifier->graph;
    const Node *node = dag_at(verifier->dag, verifier->node);
    require(verifier, node->block == verifier->block && node->position < block->parameter_count,
            "is not one of its block's parameters");
    for (uint32_t at = block->first_incoming; at != UINT32_MAX;) {
        const DagEdge *edge = &graph->edges.items[at];
        require(verifier, node->position < edge->argument_count, "is passed no argument");
        NodeId argument = graph->arguments.items[edge->first_argument + node->position];
        require(verifier, dag_type(verifier->dag, argument) == node->type,
                "is passed an argument of another type");
        require(verifier, !node->variant || !dag_is(verifier->dag, argument, OP_UNDEF),
                "is taken to be extended, but is passed an undefined argument");
        at = edge->next_incoming;
    }
}

void dag_verify(const Dag *dag) {
    const Graph *graph = &dag->graph;
    Verifier verifier = {
        .dag = dag, .graph = graph, .block_of = arena_indices(dag->arena, graph->nodes.count)};
    array_for_each (id, &graph->order) {
        verifier.block = *id;
        place_nodes(&verifier, &graph->blocks.items[*id]);
    }
    find_dominators(&verifier);
    array_for_each (id, &graph->order) {
        const DagBlock *block = &graph->blocks.items[*id];
        verifier.block = *id;
        for (NodeId node = block->first_node; node < block->end_node; node++) {
            verifier.node = node;
            check_node(&verifier);
            if (dag_is(dag, node, OP_PARAMETER))
                check_parameter(&verifier, block);
        }
        check_edges(&verifier, block);
    }
}
