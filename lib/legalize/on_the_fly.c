// The strategy that makes each node legal by the time it is added, so that no round of the
// legaliser has to copy the graph.
//
// A node on an illegal integer type is added as a placeholder, which is never selected, and the
// integer round's code expands it on the spot. The builder holds on to the placeholder, and each
// user of it is expanded in turn. An illegal vector or float makes the whole function start again
// with the full legaliser.
#include "legalize/on_the_fly.h"

#include "dag/debug_values.h"
#include "dag/storage.h"
#include "legalize/scalar/integers.h"
#include "lower/build.h"

// The nodes never move, so there is a limit to them.
enum { NODES_FOR_EACH_INSTRUCTION = 12, SPARE_NODES = 2048 };

typedef struct Legalizer {
    IntegerRound round; // its "old" graph is the one being built
    uint32_t room;
    bool *is_word; // of each node: whether its type is i32, a pointer or void
    Obstacle *obstacle;
    jmp_buf give_up;
} Legalizer;

static inline Legalizer *legalizer_of(const Dag *dag) {
    return dag->strategy.state;
}

static _Noreturn void give_up(Dag *dag, const char *what) {
    Legalizer *legalizer = legalizer_of(dag);
    *legalizer->obstacle = (Obstacle){what, dag->origin};
    longjmp(legalizer->give_up, 1);
}

static inline bool is_word_or_void(const Dag *dag, ValueType type) {
    return (type == dag->pointer_type) | (type == VT_I32) | (type == VT_VOID);
}

// Fills in the side arrays for the node that is about to be appended.
static inline void prepare_node(Dag *dag, bool is_word, bool counts_as_used) {
    Legalizer *legalizer = legalizer_of(dag);
    NodeId id = dag->graph.nodes.count;
    if (UNLIKELY(id == legalizer->room))
        give_up(dag, "an expansion this long");
    legalizer->round.rewriter.map[id] = id;
    dag->graph.use_counts[id] = counts_as_used;
    legalizer->is_word[id] = is_word;
}

static NodeId add_legal(Dag *dag, const Node *node) {
    const NodeId *operands = node_operands(node);
    for (uint32_t i = node_operand_count(node); i-- > 0;)
        dag->graph.use_counts[operands[i]]++;
    prepare_node(dag, is_word_or_void(dag, node->type),
                 node_has_effect(node) || node->opcode == OP_PARAMETER);
    return dag_append(dag, node);
}

static NodeId add_placeholder(Dag *dag, const Node *node) {
    prepare_node(dag, false, false);
    dag->graph.nodes.items[dag->graph.nodes.count] = *node;
    return dag->graph.nodes.count++;
}

// Expands a node that has an illegal integer type, or else an operation that the target lacks.
// While that lasts, conditions have the type i32, as they do in the integer round.
static NodeId expand(Dag *dag, const Node *node, bool is_of_legal_types) {
    Legalizer *legalizer = legalizer_of(dag);
    if (!is_of_legal_types && !integer_round_handles(dag, &dag->graph, node))
        return expand_scalar_operation(dag, node);
    ValueType boolean_type = dag->boolean_type;
    dag->boolean_type = VT_I32;
    NodeId result;
    if (is_of_legal_types) {
        result = expand_illegal_operation(dag, node);
    } else {
        NodeId placeholder = add_placeholder(dag, node);
        result = legalizer->round.rewriter.map[placeholder] =
            rewrite_integer_node(&legalizer->round.rewriter, placeholder);
        result = is_illegal_integer(dag, node->type) ? placeholder : result;
    }
    dag->boolean_type = boolean_type;
    return result;
}

// The general case of add_node.
static NEVER_INLINE NodeId add_any_node(Dag *dag, const Node *node) {
    unsigned illegal = dag_illegality(dag, node);
    if (UNLIKELY(illegal & (ILLEGAL_SCALABLE | ILLEGAL_VECTOR | ILLEGAL_FLOAT)))
        give_up(dag,
                illegal == ILLEGAL_FLOAT ? "this floating-point type" : "this vector operation");
    for (unsigned i = opcode_info[node->opcode].operand_count; i-- > 0;)
        if (is_illegal_integer(dag, dag_type(dag, node->operands[i])))
            illegal = ILLEGAL_INTEGER;
    if (UNLIKELY(opcode_is(node->opcode, OPCODE_TRAPS)) && illegal != ILLEGAL_INTEGER &&
        !vt_is_vector(node->type)) {
        NodeId quotient = divide_by_constant(dag, node);
        if (quotient)
            return quotient;
    }
    return illegal ? expand(dag, node, illegal == ILLEGAL_OPERATION) : add_legal(dag, node);
}

// Most nodes are core operations on a word or two, which every target has. This path for them has
// few branches: a missing operand is node 0, which counts as a word and whose uses do not matter.
static NodeId add_node(Dag *dag, const Node *node) {
    const bool *is_word = legalizer_of(dag)->is_word;
    if (!opcode_is(node->opcode, OPCODE_CORE | OPCODE_SCALAR_CORE) || !node_has_few_operands(node))
        return add_any_node(dag, node);
    NodeId a = node_operand_or_none(node, 0), b = node_operand_or_none(node, 1);
    if (!(is_word[a] & is_word[b] & is_word_or_void(dag, node->type)))
        return add_any_node(dag, node);
    dag->graph.use_counts[a]++;
    dag->graph.use_counts[b]++;
    prepare_node(dag, true, node_has_effect(node));
    return dag_append(dag, node);
}

static NodeId add_leaf(Dag *dag, const Node *node) {
    if (!is_word_or_void(dag, node->type))
        return add_any_node(dag, node);
    prepare_node(dag, true, false);
    return dag_append_pure(dag, node);
}

// Unlike the integer round, this does not promise that a promoted parameter is zero-extended: an
// argument is passed after its terminator has been made, too late to extend it.
static NodeId add_parameter(Dag *dag, ValueType type) {
    Legalizer *legalizer = legalizer_of(dag);
    Node node = {.opcode = OP_PARAMETER, .type = type};
    if (is_split(dag, type))
        return expand(dag, &node, false);
    if (is_illegal_integer(dag, type)) {
        NodeId promoted = add_parameter(dag, promoted_type(type));
        NodeId placeholder = add_placeholder(dag, &node);
        legalizer->round.rewriter.map[placeholder] = promoted;
        return placeholder;
    }
    node.block = dag->block;
    node.position = dag->graph.blocks.items[dag->block].parameter_count++;
    return add_any_node(dag, &node);
}

static void add_argument(Dag *dag, NodeId value) {
    const IntegerRound *round = &legalizer_of(dag)->round;
    bool has_parts = is_split(dag, dag_type(dag, value));
    for (unsigned i = 0; i < (has_parts ? part_count(dag, dag_type(dag, value)) : 1); i++) {
        NodeId part = has_parts ? round->parts[value][i] : round->rewriter.map[value];
        dag->graph.use_counts[part]++;
        array_push(dag->arena, &dag->graph.arguments, part);
    }
}

static bool build_or_give_up(Legalizer *legalizer, Dag *dag, const Function *function) {
    if (setjmp(legalizer->give_up))
        return false;
    build_function(dag, function);
    if (UNLIKELY(dag_needs_alignment(dag)) && has_misaligned_access(dag))
        give_up(dag, "a misaligned access");
    return true;
}

static void reserve_space(NodeSpace *space, uint32_t room, Arena *arena) {
    if (room <= space->capacity)
        return;
    uint32_t capacity = room + SPARE_NODES; // so that it will do for the next function too
    *space = (NodeSpace){capacity,
                         arena_new(arena, Node, capacity),
                         arena_new(arena, Origin, capacity),
                         arena_new(arena, uint32_t, capacity),
                         arena_new(arena, NodeId, capacity),
                         arena_new(arena, bool, capacity)};
}

// Moves the empty graph into the space's arrays.
static void occupy_space(Legalizer *legalizer, Dag *dag, const NodeSpace *space) {
    Graph *graph = &dag->graph;
    graph->nodes.items = space->nodes;
    graph->nodes.capacity = legalizer->room;
    graph->nodes.count = 0;
    graph->origins = space->origins;
    graph->use_counts = space->use_counts;
    legalizer->is_word = space->is_word;
    legalizer->round.rewriter =
        (Rewriter){.dag = dag, .old = *graph, .map = space->map, .parts_of = integer_parts};
    legalizer->round.rewriter.old.nodes.count = legalizer->room;
    add_leaf(dag, &(Node){.opcode = OP_UNDEF}); // node 0
}

// Lowers the function under the strategy, and then leaves the graph as dag_count_uses would.
Dag *build_legal_dag(MachineFunction *machine, const Function *function, NodeSpace *space,
                     Obstacle *obstacle) {
    Arena *arena = machine->arena;
    uint32_t room = function->instructions.count * NODES_FOR_EACH_INSTRUCTION +
                    function->operands.count + SPARE_NODES;
    Legalizer legalizer = {.room = room, .obstacle = obstacle};
    AddStrategy strategy = {
        STRATEGY_LEGALIZE_ON_THE_FLY, add_node, add_leaf, add_parameter, add_argument, &legalizer};
    Dag *dag = dag_create(machine, 0, &strategy);
    reserve_space(space, room, arena);
    occupy_space(&legalizer, dag, space);
    bool is_built = build_or_give_up(&legalizer, dag, function);
    dag->strategy = (AddStrategy){.kind = STRATEGY_NOTE_ILLEGAL};
    legalizer.round.rewriter.old.use_counts = NULL; // placeholders have none
    if (is_built && machine->debug_tracker)
        track_rewrite(&legalizer.round.rewriter);
    dag->graph.argument_is_live = memset(arena_new(arena, bool, dag->graph.arguments.count), true,
                                         dag->graph.arguments.count);
    return is_built ? dag : NULL;
}
