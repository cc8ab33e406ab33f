// What the files of the vector round share. vector.c explains the round.
#ifndef ISELC_LEGALIZE_VECTOR_VECTOR_H
#define ISELC_LEGALIZE_VECTOR_VECTOR_H

#include "legalize/legalize.h"

// The size of a piece, and the lanes of a part of the widest kind that a target may have.
enum { VECTOR_BITS = 128, MOST_PART_LANES = 64 };

// ---- Pieces and parts ----

// The legal 128-bit type that holds such lanes. If there is none, or only one lane, the element.
ValueType vector_piece_type(const Dag *dag, ValueType type);
// The same, unless wider registers can hold the vector with no padding: then the widest of those.
ValueType vector_part_type(const Dag *dag, ValueType type);
// The widest slice of `type` for which the target has the operation, on a slice of `operand` that
// is as wide. VT_VOID if there is none.
ValueType vector_widest_slice(const Dag *dag, Opcode opcode, ValueType type, ValueType operand);

static inline bool vector_is_scalarised(const Dag *dag, ValueType type) {
    return !vt_is_vector(vector_piece_type(dag, type));
}

// The vector of `bits` bits that has the lanes of `type`.
static inline ValueType vector_of_bits(ValueType type, unsigned bits) {
    return vt_vector(type, bits / vt_width(type));
}

static inline unsigned vector_slice_count(ValueType type, ValueType slice) {
    return (unsigned)divide_rounding_up(vt_lanes(type), vt_lanes(slice));
}

static inline unsigned vector_part_count(const Dag *dag, ValueType type) {
    return vector_slice_count(type, vector_part_type(dag, type));
}

static inline NodeList *vector_new_parts(Dag *dag, ValueType type) {
    return dag_new_list(dag, vector_part_count(dag, type));
}

static inline NodeList *vector_new_pieces(Dag *dag, ValueType type) {
    return dag_new_list(dag, vector_slice_count(type, vector_piece_type(dag, type)));
}

NodeId vector_part(Dag *dag, NodeId vector, unsigned index);
NodeId vector_piece(Dag *dag, NodeId vector, unsigned index);
// Slice `index` of the vector, with as many bits as `slice` has. The lanes of that type are
// ignored.
NodeId vector_slice(Dag *dag, NodeId vector, ValueType slice, unsigned index);
// Of a constant or an undefined vector: the lanes from `first` on, as many as `type` has.
NodeId vector_cut_constant(Dag *dag, const Node *constant, ValueType type, unsigned first);
// From its parts, or from narrower slices.
NodeId vector_from_parts(Dag *dag, ValueType type, const NodeList *parts);

// The bits of a legal vector, as lanes of another kind.
static inline NodeId vector_view_as(Dag *dag, ValueType element, NodeId part) {
    return dag_bitcast(dag, vector_of_bits(element, vt_bits(dag_type(dag, part))), part);
}

bool vector_is_never_negative(Dag *dag, NodeId vector);

// Whether the target has the operation for the pieces of these types.
bool vector_supports(const Dag *dag, Opcode opcode, ValueType type, ValueType operand);

// The operation on each part of its operands, by `create`. NO_NODE if that declines.
NodeId vector_map_parts(Dag *dag, const Node *node, NodeId (*create)(Dag *, const Node *));
NodeId vector_map_pieces(Dag *dag, const Node *node, NodeId (*create)(Dag *, const Node *));
// The operation on each lane of its operands.
NodeId vector_unroll(Dag *dag, const Node *node);
// An operation that works lane by lane, on lanes of one width, in the best way that there is.
NodeId vector_lanewise(Dag *dag, const Node *node);

// ---- Masks ----

// Whether it is a vector of i1 that lives in vector registers or a mask register.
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

// ---- Masks in registers of their own. What may give NO_NODE does so if the target cannot. ----

static inline bool mask_has_register(const Dag *dag, ValueType type) {
    return vt_element(type) == VT_I1 && dag_type_is_legal(dag, type);
}

// A constant of such a type counts as being in a register.
static inline bool mask_is_in_register(const Dag *dag, NodeId mask) {
    return !dag_is(dag, mask, OP_PARTS) && mask_has_register(dag, dag_type(dag, mask));
}

// The mask must have a legal type.
NodeId mask_to_register(Dag *dag, NodeId mask);
NodeId mask_register_lanes(Dag *dag, NodeId mask, unsigned width);
// An i32 or i64 with a bit for each lane, and the way back from an integer of any width.
NodeId mask_register_bits(Dag *dag, NodeId mask);
NodeId mask_register_from_bits(Dag *dag, ValueType type, NodeId bits);
// The opcode is OP_MASK_ICMP or OP_MASK_FCMP. May give NO_NODE.
NodeId mask_register_compare(Dag *dag, Opcode opcode, unsigned predicate, NodeId a, NodeId b);
// May give NO_NODE.
NodeId mask_register_select(Dag *dag, NodeId mask, NodeId set, NodeId clear);
// As mask_operation, if some operand is in a register. May give NO_NODE.
NodeId mask_register_operation(Dag *dag, const Node *node);
// For a node that has a list of operands: the same with each mask in its register. NO_NODE if that
// changes nothing.
NodeId mask_register_operands(Dag *dag, const Node *node);

// ---- Each of these legalises one kind of node ----

NodeId vector_integer_compare(Dag *dag, const Node *node);
NodeId vector_float_compare(Dag *dag, const Node *node);
NodeId vector_select(Dag *dag, const Node *node);

NodeId vector_extend(Dag *dag, const Node *node);
NodeId vector_truncate(Dag *dag, const Node *node);
// Truncates with one of the saturating forms of OP_NARROW. NO_NODE if the target cannot.
NodeId vector_saturate(Dag *dag, Opcode opcode, ValueType type, NodeId value);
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

// ---- Sequences that are recognised in the old graph ----

// What the old node becomes if it ends an idiom; otherwise NO_NODE.
NodeId rewrite_idiom(Rewriter *rewriter, const Node *node);

typedef struct InterleavedLoad {
    uint32_t field_count, user_count; // of the shuffles that take a field from it
    NodeId *fields;                   // once it is rewritten
} InterleavedLoad;

// One for each old node, or NULL if no load can be interleaved.
InterleavedLoad *find_interleaved_loads(const Rewriter *rewriter);
// NO_NODE if the node is no part of such an access.
NodeId rewrite_interleaved(Rewriter *rewriter, InterleavedLoad *loads, NodeId old);

// ---- Expansions ----

// An operation that the target lacks, in terms of others on whole vectors; or NO_NODE.
NodeId vector_expand(Dag *dag, const Node *node);

// On legal vectors: the low (0) or high (1) halves of both in turn, and their even (0) or odd (1)
// lanes.
NodeId vector_interleave(Dag *dag, NodeId a, NodeId b, unsigned half);
NodeId vector_deinterleave(Dag *dag, NodeId a, NodeId b, unsigned parity);

#endif
