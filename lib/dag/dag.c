// The graph itself: adding nodes, sharing equal ones, noting what is illegal, and blocks.
#include "dag/fold.h"

enum { SMALLEST_TABLE = 64, LARGEST_FIRST_TABLE = 512 };

// ---- Legality ----

ClassId dag_find_class(const Dag *dag, ValueType type) {
    const TargetTables *tables = dag->machine->tables;
    if (type < VT_I32) // the integers that are always promoted
        return NO_CLASS;
    for (const LegalType *legal = tables->types; legal < tables->types + tables->type_count;
         legal++)
        if (legal->type == type && !(legal->needs & ~dag->machine->features))
            return legal->class_id;
    return NO_CLASS;
}

static bool has_rule(const Dag *dag, Opcode opcode, ValueType type, ValueType operand) {
    if (opcode_is(opcode, OPCODE_CORE) ||
        (opcode_is(opcode, OPCODE_SCALAR_CORE) && !vt_is_vector(type)))
        return true;
    if (opcode == OP_BITCAST && dag_class_for(dag, type) == dag_class_for(dag, operand))
        return true;
    return dag->machine->tables->supports(opcode, type, operand, dag->machine->features);
}

bool dag_supports(const Dag *dag, Opcode opcode, ValueType type, ValueType operand) {
    if (opcode_is(opcode, OPCODE_CONDITION))
        return dag_type_is_legal(dag, operand) && !vt_is_vector(operand) &&
               has_rule(dag, opcode, VT_I32, operand);
    if (opcode_is(opcode, OPCODE_CONVERTS) && !dag_type_is_legal(dag, operand))
        return false;
    return (type == VT_VOID || dag_type_is_legal(dag, type)) &&
           has_rule(dag, opcode, type, operand);
}

static Illegal illegal_type(ValueType type) {
    if (vt_is_vector(type))
        return ILLEGAL_VECTOR;
    return vt_is_float(type) ? ILLEGAL_FLOAT : ILLEGAL_INTEGER;
}

static bool lane_is_within_reach(const Dag *dag, ValueType vector, NodeId lane) {
    return dag_is(dag, lane, OP_CONST) && vt_bits(vector) <= 128 &&
           (vt_is_float(vector) || vt_width(vector) <= vt_width(dag->pointer_type));
}

// Whether an operation on vectors of legal types is one that the vector round must still rewrite.
static bool vector_operation_is_illegal(const Dag *dag, const Node *node, ValueType operand) {
    switch (node->opcode) {
    case OP_BUILD_VECTOR:
    case OP_REDUCE:
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_ANYEXT: return true;
    case OP_SHUFFLE: return operand != node->type;
    case OP_EXTRACT_LANE: return !lane_is_within_reach(dag, operand, node->operands[1]);
    case OP_INSERT_LANE: return !lane_is_within_reach(dag, operand, node->operands[2]);
    default:
        return opcode_is(node->opcode, OPCODE_CONDITION | OPCODE_PAIR) ||
               node->opcode == OP_SELECT || !has_rule(dag, node->opcode, node->type, operand);
    }
}

static bool access_is_misaligned(const Dag *dag, const Node *node) {
    unsigned needed = dag->isa->lowering->float_access_alignment;
    if (LIKELY(needed == 0) || (node->opcode != OP_LOAD && node->opcode != OP_STORE))
        return false;
    ValueType type = node->opcode == OP_LOAD ? node->type : dag_type(dag, node->operands[1]);
    return vt_is_float(type) && !vt_is_vector(type) && (1U << node->variant) < needed &&
           !(type == VT_F64 && dag_type_is_legal(dag, VT_V2F64));
}

// An operand of an illegal type was noted when it was made, so it need not be noted again.
unsigned dag_illegality(const Dag *dag, const Node *node) {
    if (node->type != VT_VOID && !dag_type_is_legal(dag, node->type))
        return node->opcode == OP_REDUCE ||
                       (node->opcode == OP_EXTRACT_LANE &&
                        !lane_is_within_reach(dag, dag_type(dag, node->operands[0]),
                                              node->operands[1]))
                   ? ILLEGAL_VECTOR
                   : illegal_type(node->type);
    if (opcode_is(node->opcode, OPCODE_CORE) && !vt_is_vector(node->type) &&
        node->opcode != OP_EXTRACT_LANE)
        return access_is_misaligned(dag, node) ? ILLEGAL_OPERATION : 0;
    ValueType operand = node_operand_count(node) ? dag_type(dag, node_operands(node)[0]) : VT_VOID;
    bool is_scalar_select = node->opcode == OP_SELECT && !vt_is_vector(operand);
    if ((vt_is_vector(node->type) || vt_is_vector(operand)) && !is_scalar_select)
        return vector_operation_is_illegal(dag, node, operand) ? ILLEGAL_VECTOR : 0;
    if (operand != VT_VOID && !dag_type_is_legal(dag, operand))
        return 0;
    if (node->opcode == OP_FCMP && !(dag->isa->lowering->float_predicates >> node->variant & 1))
        return ILLEGAL_OPERATION;
    return has_rule(dag, node->opcode, node->type, operand) ? 0 : ILLEGAL_OPERATION;
}

// Unlike dag_illegality, this minds the operands' types, and no scalar's.
static bool is_for_vector_round(const Dag *dag, const Node *node) {
    bool has_vector = vt_is_vector(node->type);
    if (has_vector && !dag_type_is_legal(dag, node->type))
        return true;
    for (uint32_t i = 0; i < node_operand_count(node); i++) {
        ValueType type = dag_type(dag, node_operands(node)[i]);
        if (vt_is_vector(type) && !dag_type_is_legal(dag, type))
            return true;
        has_vector |= vt_is_vector(type);
    }
    ValueType operand = node_operand_count(node) ? dag_type(dag, node_operands(node)[0]) : VT_VOID;
    return has_vector && !(node->opcode == OP_SELECT && !vt_is_vector(operand)) &&
           vector_operation_is_illegal(dag, node, operand);
}

// ---- Sharing ----

// A sum, so that no multiplication waits for another.
static inline uint32_t hash_node(const Node *node) {
    uint64_t hash = (node->type + node->opcode * UINT64_C(0x10001) + node->variant) *
                        UINT64_C(0x9e3779b97f4a7c15) +
                    node->operands[0] * UINT64_C(0xc2b2ae3d27d4eb4f) +
                    node->operands[1] * UINT64_C(0x165667b19e3779f9) +
                    node->operands[2] * UINT64_C(0xd6e8feb86659fd93);
    return (uint32_t)(hash >> 32);
}

static SharedNodes make_table(Arena *arena, uint32_t size) {
    return (SharedNodes){arena_zeroed(arena, SharedNode, size), size - 1, 0, NO_NODE + 1};
}

static NEVER_INLINE void grow_table(Arena *arena, SharedNodes *table) {
    SharedNodes grown = make_table(arena, 2 * (table->mask + 1));
    grown.first = table->first;
    for (const SharedNode *old = table->entries; old <= &table->entries[table->mask]; old++) {
        if (old->node < table->first)
            continue;
        uint32_t at = old->hash;
        while (grown.entries[at & grown.mask].node)
            at++;
        grown.entries[at & grown.mask] = *old;
        grown.count++;
    }
    *table = grown;
}

// The entry that holds a node equal to this one, or else the empty one where it belongs.
static SharedNode *find_equal(const Dag *dag, const SharedNodes *table, const Node *node,
                              uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        SharedNode *entry = &table->entries[at & table->mask];
        if (entry->node < table->first ||
            // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): unused bytes are zero
            (entry->hash == hash && memcmp(dag_at(dag, entry->node), node, sizeof *node) == 0))
            return entry;
    }
}

// ---- Adding nodes ----

static NEVER_INLINE void reserve_nodes(Dag *dag, uint32_t extra) {
    Graph *graph = &dag->graph;
    array_reserve(dag->arena, &graph->nodes, extra);
    Origin *origins = arena_new(dag->arena, Origin, graph->nodes.capacity);
    if (graph->nodes.count)
        memcpy(origins, graph->origins, graph->nodes.count * sizeof *origins);
    graph->origins = origins;
}

static inline NodeId append(Dag *dag, const Node *node) {
    if (UNLIKELY(dag->graph.nodes.count == dag->graph.nodes.capacity))
        reserve_nodes(dag, 1);
    return dag_append(dag, node);
}

static NodeId share_or_append(Dag *dag, const Node *node) {
    if (node_has_effect(node))
        return append(dag, node);
    uint32_t hash = hash_node(node);
    SharedNodes *table =
        opcode_is(node->opcode, OPCODE_FLOATING) ? &dag->shared_floating : &dag->shared_in_block;
    SharedNode *entry = find_equal(dag, table, node, hash);
    if (entry->node < table->first)
        table->count++;
    else if (!opcode_is(node->opcode, OPCODE_READS) || entry->node >= dag->last_effect)
        return entry->node;
    if (UNLIKELY(dag->graph.nodes.count == dag->graph.nodes.capacity))
        reserve_nodes(dag, 1);
    NodeId added = dag_append_pure(dag, node);
    *entry = (SharedNode){added, hash};
    if (UNLIKELY(table->count > table->mask / 3))
        grow_table(dag->arena, table);
    return added;
}

static NEVER_INLINE NodeId add_maybe_illegal(Dag *dag, const Node *node) {
    if (UNLIKELY(dag->expand_vector) && is_for_vector_round(dag, node)) {
        NodeId expansion = dag->expand_vector(dag, node);
        if (expansion)
            return expansion;
    }
    unsigned illegal = dag_illegality(dag, node);
    if (UNLIKELY(illegal == ILLEGAL_OPERATION && dag->expand))
        return dag->expand(dag, node);
    dag->illegal |= illegal;
    return share_or_append(dag, node);
}

// Most nodes are core operations that give a word, which every target has.
NodeId dag_add_shared(Dag *dag, const Node *node) {
    bool gives_word = (node->type == VT_I32) | (node->type == dag->pointer_type);
    return gives_word && opcode_is(node->opcode, OPCODE_CORE) && node->opcode != OP_EXTRACT_LANE &&
                   !dag->expand_vector
               ? share_or_append(dag, node)
               : add_maybe_illegal(dag, node);
}

NodeId dag_add_folded(Dag *dag, Node *node) {
    if (UNLIKELY(dag->has_undefined))
        define_operands(dag, node);
    NodeId folded = fold_node(dag, node);
    return folded ? folded : dag_add_unfolded(dag, node);
}

void dag_start_graph(Dag *dag, uint32_t expected_nodes) {
    dag->graph = (Graph){0};
    dag->illegal = 0;
    dag->last_effect = dag->pending_argument = 0;
    reserve_nodes(dag, expected_nodes + 1);
    append(dag, &(Node){.opcode = OP_UNDEF});
    uint32_t size = (uint32_t)round_up_to_power_of_two(expected_nodes);
    size = MAX(SMALLEST_TABLE, MIN(size, LARGEST_FIRST_TABLE));
    if (!dag->direct) {
        dag->shared_in_block = make_table(dag->arena, size);
        dag->shared_floating = make_table(dag->arena, size);
    }
}

Dag *dag_create(MachineFunction *machine, uint32_t expected_nodes, DirectHooks *direct) {
    Dag *dag = arena_new(machine->arena, Dag, 1);
    *dag = (Dag){.arena = machine->arena,
                 .machine = machine,
                 .target = machine->target,
                 .isa = machine->isa,
                 .abi = machine->abi,
                 .pointer_type = vt_integer(machine->abi->layout.pointer_bits),
                 .boolean_type = VT_I1,
                 .direct = direct,
                 .origin = WHOLE_FUNCTION};
    dag->word_classes[0] = dag_find_class(dag, VT_I32);
    dag->word_classes[1] = dag_find_class(dag, dag->pointer_type);
    dag_start_graph(dag, expected_nodes);
    return dag;
}

// ---- Blocks ----

BlockId dag_new_block(Dag *dag) {
    array_push(dag->arena, &dag->graph.blocks, (DagBlock){.first_incoming = UINT32_MAX});
    return dag->graph.blocks.count - 1;
}

void dag_begin_block(Dag *dag, BlockId block) {
    dag->block = block;
    dag->shareable_from = dag->graph.blocks.items[block].first_node = dag->graph.nodes.count;
    dag->shared_in_block.first = dag->shareable_from;
    dag->shared_in_block.count = 0;
    array_push(dag->arena, &dag->graph.order, block);
}

NodeId dag_extended_parameter(Dag *dag, ValueType type, uint8_t extension) {
    if (dag->direct)
        return dag->direct->add_parameter(dag, type);
    Node node = {.opcode = OP_PARAMETER, .variant = extension, .type = type};
    node.block = dag->block;
    node.position = dag->graph.blocks.items[dag->block].parameter_count++;
    dag->illegal |= dag_illegality(dag, &node);
    return append(dag, &node);
}

NodeId dag_parameter(Dag *dag, ValueType type) {
    return dag_extended_parameter(dag, type, 0);
}

void dag_add_argument(Dag *dag, NodeId value) {
    if (dag->direct)
        dag->direct->add_argument(dag, value);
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

void dag_jump(Dag *dag, BlockId target, const NodeId *arguments, uint32_t count) {
    dag_add(dag, (Node){.opcode = OP_JUMP});
    for (uint32_t i = 0; i < count; i++)
        dag_add_argument(dag, arguments[i]);
    dag_add_edge(dag, target, EDGE_ORDINARY, 1);
}

void dag_branch(Dag *dag, NodeId condition, BlockId if_true, BlockId if_false, float probability) {
    dag_unary(dag, OP_BRANCH, VT_VOID, condition);
    dag_add_edge(dag, if_true, EDGE_ORDINARY, probability);
    dag_add_edge(dag, if_false, EDGE_ORDINARY, probability < 0 ? probability : 1 - probability);
}
