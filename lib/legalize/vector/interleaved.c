// The vectoriser reads an array of structures with one long load and a shuffle for each field, and
// writes one with a shuffle and a long store. Some targets have instructions for the whole of that.
#include "lower/helpers/interleaved.h"
#include "legalize/vector/vector.h"

// A longer access would take time that grows with the square of its length.
enum { MOST_FIELD_BITS = 1024 };

// Whether so many entries of the mask, `stride` apart, go up by `step`.
static bool is_progression(const int32_t *mask, unsigned count, unsigned stride, int32_t step) {
    for (unsigned i = 0; i < count; i++)
        if (mask[0] < 0 || mask[(size_t)i * stride] != mask[0] + (int32_t)i * step)
            return false;
    return true;
}

// The instructions keep no record of their alignment, so it could not be mended later.
static bool can_interleave(const Dag *dag, ValueType field, unsigned count) {
    return !dag_needs_alignment(dag) && vt_bits(field) <= MOST_FIELD_BITS &&
           dag_can_interleave(dag, field, count);
}

// Into how many fields the shuffle divides a load, if it takes one of them; otherwise 0.
static unsigned field_count_of_load(const Rewriter *rewriter, const Node *shuffle) {
    const Node *load = rewrite_old(rewriter, shuffle->operands[0]);
    unsigned lanes = vt_lanes(shuffle->type), count = vt_lanes(load->type) / lanes;
    bool takes_field = load->opcode == OP_LOAD && !(load->flags & NODE_VOLATILE) &&
                       count * lanes == vt_lanes(load->type) && shuffle->mask[0] < (int32_t)count &&
                       is_progression(shuffle->mask, lanes, 1, (int32_t)count);
    return takes_field && can_interleave(rewriter->dag, shuffle->type, count) ? count : 0;
}

// Counts, for each load, the shuffles that take one field from it.
InterleavedLoad *find_interleaved_loads(const Rewriter *rewriter) {
    // A target that has any such load has this plainest one.
    if (!dag_can_interleave(rewriter->dag, VT_V4I32, 2))
        return NULL;
    InterleavedLoad *loads = NULL;
    for (NodeId id = 1; id < rewriter->old.nodes.count; id++) {
        const Node *node = rewrite_old(rewriter, id);
        unsigned count = node->opcode == OP_SHUFFLE && rewriter->old.use_counts[id]
                             ? field_count_of_load(rewriter, node)
                             : 0;
        if (!count)
            continue;
        if (!loads)
            loads = arena_zeroed(rewriter->dag->arena, InterleavedLoad, rewriter->old.nodes.count);
        InterleavedLoad *load = &loads[node->operands[0]];
        if (load->field_count == 0)
            load->field_count = count;
        load->user_count += load->field_count == count;
    }
    return loads;
}

// If the stored value is a shuffle that interleaves some fields, stores those with the target's
// instruction. False if it is not.
static bool rewrite_store(Rewriter *rewriter, const Node *store) {
    const Node *shuffle = rewrite_old(rewriter, store->operands[1]);
    if (shuffle->opcode != OP_SHUFFLE || (store->flags & NODE_VOLATILE) ||
        rewriter->old.use_counts[store->operands[1]] != 1)
        return false;
    Dag *dag = rewriter->dag;
    for (unsigned count = 2; count <= MOST_FIELDS; count++) {
        unsigned lanes = vt_lanes(shuffle->type) / count, matched = 0;
        ValueType field = vt_vector(shuffle->type, lanes);
        if (lanes * count != vt_lanes(shuffle->type) || !can_interleave(dag, field, count))
            continue;
        while (matched < count && is_progression(shuffle->mask + matched, lanes, count, 1))
            matched++;
        if (matched < count)
            continue;
        NodeId fields[MOST_FIELDS];
        for (unsigned i = 0; i < count; i++) {
            int32_t *mask = arena_new(dag->arena, int32_t, lanes);
            for (unsigned lane = 0; lane < lanes; lane++)
                mask[lane] = shuffle->mask[i] + (int32_t)lane;
            fields[i] = dag_shuffle(dag, field, rewriter->map[shuffle->operands[0]],
                                    rewriter->map[shuffle->operands[1]], mask);
        }
        dag_store_interleaved(dag, rewriter->map[store->operands[0]], fields, count);
        return true;
    }
    return false;
}

static bool is_interleaved(const Rewriter *rewriter, const InterleavedLoad *loads, NodeId old) {
    return loads && loads[old].user_count == rewriter->old.use_counts[old];
}

NodeId rewrite_interleaved(Rewriter *rewriter, InterleavedLoad *loads, NodeId old) {
    Dag *dag = rewriter->dag;
    const Node *node = rewrite_old(rewriter, old);
    if (node->opcode == OP_STORE)
        return rewrite_store(rewriter, node) ? dag->last_effect : NO_NODE;
    if (node->opcode == OP_SHUFFLE && is_interleaved(rewriter, loads, node->operands[0]))
        return loads[node->operands[0]].fields[node->mask[0]];
    if (node->opcode != OP_LOAD || !is_interleaved(rewriter, loads, old))
        return NO_NODE;
    unsigned count = loads[old].field_count;
    loads[old].fields = arena_new(dag->arena, NodeId, count);
    dag_load_interleaved(dag, vt_vector(node->type, vt_lanes(node->type) / count), count,
                         rewriter->map[node->operands[0]], loads[old].fields);
    return dag->last_effect;
}
