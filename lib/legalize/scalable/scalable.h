// What the files of the scalable round share. scalable.c explains the round.
#ifndef ISELC_LEGALIZE_SCALABLE_SCALABLE_H
#define ISELC_LEGALIZE_SCALABLE_SCALABLE_H

#include "dag/float_bits.h"
#include "dag/scalable.h"
#include "legalize/legalize.h"

// ---- parts.c ----

// The legal type of a vector's parts. Its lanes are wider if the target has none of their width.
ValueType scalable_part_type(const Dag *dag, ValueType type);

static inline unsigned scalable_part_lanes(const Dag *dag, ValueType type) {
    return vt_lanes(scalable_part_type(dag, type));
}

static inline unsigned scalable_slice_count(ValueType type, unsigned lanes) {
    return (unsigned)divide_rounding_up(vt_lanes(type), lanes);
}

static inline bool scalable_has_padding(const Dag *dag, ValueType type) {
    return vt_lanes(type) % scalable_part_lanes(dag, type) != 0;
}

// The lanes of slice `index` that are not padding, for each unit of vscale.
static inline unsigned scalable_lanes_in_slice(ValueType type, unsigned lanes, unsigned index) {
    return MIN(lanes, vt_lanes(type) - index * lanes);
}

NodeId scalable_part(Dag *dag, NodeId vector, unsigned index);
// `lanes` is the count of some legal type that has the parts' kind of lane.
NodeId scalable_slice(Dag *dag, NodeId vector, unsigned lanes, unsigned index);
// All of the slices of that size.
NodeList *scalable_slices(Dag *dag, NodeId vector, unsigned lanes);
// The slices have one type, with no more lanes than the parts. Those past the end are ignored.
NodeId scalable_from_slices(Dag *dag, ValueType type, const NodeList *slices);
// A predicate of the slice's lanes that are not padding.
NodeId scalable_real_lanes(Dag *dag, ValueType type, unsigned lanes, unsigned index);
// The most lanes that a slice of each of the node's scalable types can have.
unsigned scalable_common_lanes(const Dag *dag, const Node *node);
// An operation that works lane by lane, on each slice of its operands.
NodeId scalable_map_slices(Dag *dag, const Node *node);

// ---- expand.c: operations that work lane by lane ----

// Does the operation on lanes of `wide` in place of those of `narrow`, both integers. NO_NODE if
// that would give another result.
NodeId scalable_promote(Dag *dag, const Node *node, ValueType narrow, ValueType wide);
// A truncation or an extension from or to lanes of a width that the target lacks.
NodeId scalable_resize_odd_lanes(Dag *dag, const Node *node);
// An operation that the target lacks, on legal types.
NodeId scalable_expand(Dag *dag, const Node *node);

// ---- Each of these legalises one kind of node ----

// lanes.c
NodeId scalable_splat(Dag *dag, const Node *node);
NodeId scalable_series(Dag *dag, const Node *node);
NodeId scalable_lanes_below(Dag *dag, const Node *node);
NodeId scalable_extract_lane(Dag *dag, const Node *node);
NodeId scalable_insert_lane(Dag *dag, const Node *node);
NodeId scalable_reduce(Dag *dag, const Node *node);
NodeId scalable_reduce_in_order(Dag *dag, const Node *node);

// memory.c
NodeId scalable_load(Dag *dag, const Node *node);
NodeId scalable_store(Dag *dag, const Node *node);
NodeId scalable_gather_or_scatter(Dag *dag, const Node *node);
NodeId scalable_bitcast(Dag *dag, const Node *node);

// permute.c
NodeId scalable_extract_vector(Dag *dag, const Node *node);
NodeId scalable_insert_vector(Dag *dag, const Node *node);
NodeId scalable_reverse(Dag *dag, const Node *node);
NodeId scalable_splice(Dag *dag, const Node *node);

// interleave.c
NodeId scalable_interleave(Dag *dag, const Node *node);
NodeId scalable_deinterleave(Dag *dag, const Node *node);

// ---- interleave.c: accesses that interleave, which are recognised in the old graph ----

// What is known of an old load that is only taken apart, or of an interleaving that is only stored.
typedef struct Interleaving {
    uint32_t factor, user_count;
    NodeId *fields; // of a load, once it is rewritten
} Interleaving;

// One for each old node.
Interleaving *find_interleavings(const Rewriter *rewriter);
// False if the node is no part of such an access. Otherwise sets what it becomes.
bool rewrite_interleaving(Rewriter *rewriter, Interleaving *all, NodeId old, NodeId *result);

// For an operation that moves the lanes of predicates, which memory holds only as bits.
static inline NodeId scalable_through_bytes(Dag *dag, const Node *node) {
    return scalable_promote(dag, node, VT_I1, VT_I8);
}

#endif
