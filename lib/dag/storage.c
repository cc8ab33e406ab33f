// The array of nodes, and the hash tables by which equal nodes are found.
#include "dag/storage.h"
#include "dag/legality.h"

enum { SMALLEST_TABLE = 64, LARGEST_FIRST_TABLE = 512 };

// ---- CSE ----

// The hash is a sum of products, and not a chain of them, so that the processor can do the
// multiplications side by side.
static inline uint32_t hash_node(const Node *node) {
    uint64_t hash = (node->type + node->opcode * UINT64_C(0x10001) + node->variant) *
                        UINT64_C(0x9e3779b97f4a7c15) +
                    node->operands[0] * UINT64_C(0xc2b2ae3d27d4eb4f) +
                    node->operands[1] * UINT64_C(0x165667b19e3779f9) +
                    node->operands[2] * UINT64_C(0xd6e8feb86659fd93);
    return (uint32_t)(hash >> 32);
}

static CseTable make_table(Arena *arena, uint32_t size) {
    return (CseTable){arena_zeroed(arena, CseEntry, size), size - 1, 0, NO_NODE + 1};
}

static NEVER_INLINE void grow_table(Arena *arena, CseTable *table) {
    CseTable grown = make_table(arena, 2 * (table->mask + 1));
    grown.first = table->first;
    for (const CseEntry *old = table->entries; old <= &table->entries[table->mask]; old++) {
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
static CseEntry *find_equal(const Dag *dag, const CseTable *table, const Node *node,
                            uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        CseEntry *entry = &table->entries[at & table->mask];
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

// Gives the equal node that is already there, or else appends this one. An effect is never shared,
// and a load only if no effect lies between the two.
static NodeId share_or_append(Dag *dag, const Node *node) {
    if (node_has_effect(node))
        return append(dag, node);
    uint32_t hash = hash_node(node);
    CseTable *table =
        opcode_is(node->opcode, OPCODE_FLOATING) ? &dag->floating_cse : &dag->block_cse;
    CseEntry *entry = find_equal(dag, table, node, hash);
    if (entry->node < table->first)
        table->count++;
    else if (!opcode_is(node->opcode, OPCODE_READS) || entry->node >= dag->last_effect)
        return entry->node;
    if (UNLIKELY(dag->graph.nodes.count == dag->graph.nodes.capacity))
        reserve_nodes(dag, 1);
    NodeId added = dag_append_pure(dag, node);
    *entry = (CseEntry){added, hash};
    if (UNLIKELY(table->count > table->mask / 3))
        grow_table(dag->arena, table);
    return added;
}

// Lets the strategy take a node that is not legal, or else notes the round of the legaliser that it
// needs.
static NEVER_INLINE NodeId add_maybe_illegal(Dag *dag, const Node *node) {
    if (UNLIKELY(dag->strategy.kind == STRATEGY_LEGALIZE_VECTORS) &&
        dag_is_for_vector_round(dag, node)) {
        NodeId expansion = dag->strategy.legalize(dag, node);
        if (expansion)
            return expansion;
    }
    unsigned illegal = dag_illegality(dag, node);
    if (UNLIKELY(illegal == ILLEGAL_OPERATION && dag->strategy.kind == STRATEGY_EXPAND_OPERATIONS))
        return dag->strategy.legalize(dag, node);
    dag->illegal |= illegal;
    return share_or_append(dag, node);
}

// Most nodes are core operations that give a word. Every target has those, so they skip the test of
// legality.
NodeId dag_add_shared(Dag *dag, const Node *node) {
    bool gives_word = (node->type == VT_I32) | (node->type == dag->pointer_type);
    return gives_word && opcode_is(node->opcode, OPCODE_CORE) && node->opcode != OP_EXTRACT_LANE &&
                   dag->strategy.kind != STRATEGY_LEGALIZE_VECTORS
               ? share_or_append(dag, node)
               : add_maybe_illegal(dag, node);
}

NodeId dag_add_unshared(Dag *dag, const Node *node) {
    dag->illegal |= dag_illegality(dag, node);
    return append(dag, node);
}

void dag_start_graph(Dag *dag, uint32_t expected_nodes) {
    dag->graph = (Graph){0};
    dag->illegal = 0;
    dag->last_effect = dag->pending_argument = 0;
    reserve_nodes(dag, expected_nodes + 1);
    append(dag, &(Node){.opcode = OP_UNDEF});
    uint32_t size = (uint32_t)round_up_to_power_of_two(expected_nodes);
    size = MAX(SMALLEST_TABLE, MIN(size, LARGEST_FIRST_TABLE));
    if (!dag_legalizes_on_the_fly(dag)) {
        dag->block_cse = make_table(dag->arena, size);
        dag->floating_cse = make_table(dag->arena, size);
    }
}

Dag *dag_create(MachineFunction *machine, uint32_t expected_nodes, const AddStrategy *strategy) {
    Dag *dag = arena_new(machine->arena, Dag, 1);
    *dag = (Dag){.arena = machine->arena,
                 .machine = machine,
                 .target = machine->target,
                 .isa = machine->isa,
                 .abi = machine->abi,
                 .pointer_type = vt_integer(machine->abi->layout.pointer_bits),
                 .boolean_type = VT_I1,
                 .has_scalable = machine->has_scalable_vectors,
                 .strategy = *strategy,

                 .origin = WHOLE_FUNCTION};
    dag->word_classes[0] = dag_find_class(dag, VT_I32);
    dag->word_classes[1] = dag_find_class(dag, dag->pointer_type);
    dag_start_graph(dag, expected_nodes);
    return dag;
}
