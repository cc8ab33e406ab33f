// What the files of the vector round share. vector.c explains the round.
#ifndef ISELC_LEGALIZE_VECTOR_H
#define ISELC_LEGALIZE_VECTOR_H

#include "legalize/legalize.h"

enum { VECTOR_BITS = 128, MOST_PART_LANES = VECTOR_BITS / 8 };

// ---- Parts ----

// The legal vector type that holds such lanes. If there is none, or only one lane, the element.
ValueType vector_part_type(const Dag *dag, ValueType type);

static inline bool vector_is_scalarised(const Dag *dag, ValueType type) {
    return !vt_is_vector(vector_part_type(dag, type));
}

static inline unsigned vector_part_count(const Dag *dag, ValueType type) {
    return (unsigned)divide_rounding_up(vt_lanes(type), vt_lanes(vector_part_type(dag, type)));
}

static inline NodeList *vector_new_parts(Dag *dag, ValueType type) {
    return dag_new_list(dag, vector_part_count(dag, type));
}

NodeId vector_part(Dag *dag, NodeId vector, unsigned index);
NodeId vector_from_parts(Dag *dag, ValueType type, const NodeList *parts);

// Whether the target has the operation for the parts of these types.
bool vector_supports(const Dag *dag, Opcode opcode, ValueType type, ValueType operand);

// The operation on each part of its operands, by `create`. NO_NODE if that declines.
NodeId vector_map_parts(Dag *dag, const Node *node, NodeId (*create)(Dag *, const Node *));
// The operation on each lane of its operands.
NodeId vector_unroll(Dag *dag, const Node *node);
// An operation that works lane by lane, on lanes of one width, in the best way that there is.
NodeId vector_lanewise(Dag *dag, const Node *node);

// ---- Masks ----

// Whether it is a vector of i1 that lives in vector registers.
static inline bool vector_is_mask(const Dag *dag, ValueType type) {
    return vt_element(type) == VT_I1 && !vector_is_scalarised(dag, vt_with_width(type, 8));
}

// The type of a mask's lanes where nothing suggests another: those that fill one register.
ValueType mask_usual_type(ValueType type);
// A mask as integer lanes that are 0 or -1, of the width that they have or the width asked for.
NodeId mask_own_lanes(Dag *dag, NodeId mask);
NodeId mask_lanes(Dag *dag, NodeId mask, unsigned width);
NodeId mask_from_lanes(Dag *dag, NodeId lanes);
// An i32 with a bit for each lane of a legal vector whose lanes are 0 or -1.
NodeId mask_part_bits(Dag *dag, NodeId part);
// An operation whose result is a mask, and whose vector operands are too.
NodeId mask_operation(Dag *dag, const Node *node);
NodeId mask_reduce(Dag *dag, const Node *node);

// ---- Each of these legalises one kind of node ----

NodeId vector_integer_compare(Dag *dag, const Node *node);
NodeId vector_float_compare(Dag *dag, const Node *node);
NodeId vector_select(Dag *dag, const Node *node);

NodeId vector_extend(Dag *dag, const Node *node);
NodeId vector_truncate(Dag *dag, const Node *node);
NodeId vector_float_to_integer(Dag *dag, const Node *node);
NodeId vector_integer_to_float(Dag *dag, const Node *node);

NodeId vector_extract_lane(Dag *dag, const Node *node);
NodeId vector_insert_lane(Dag *dag, const Node *node);
NodeId vector_splat(Dag *dag, const Node *node);
NodeId vector_build(Dag *dag, const Node *node);
NodeId vector_reduce(Dag *dag, const Node *node);
NodeId vector_shuffle(Dag *dag, const Node *node);

NodeId vector_load(Dag *dag, const Node *node);
NodeId vector_store(Dag *dag, const Node *node);
NodeId vector_bitcast(Dag *dag, const Node *node);

// ---- Expansions ----

// An operation that the target lacks, in terms of others on whole vectors; or NO_NODE.
NodeId vector_expand(Dag *dag, const Node *node);

// On legal vectors: the low (0) or high (1) halves of both in turn, and their even (0) or odd (1)
// lanes.
NodeId vector_interleave(Dag *dag, NodeId a, NodeId b, unsigned half);
NodeId vector_deinterleave(Dag *dag, NodeId a, NodeId b, unsigned parity);

#endif
