// The scalable round.
//
// A target has several legal scalable types for each kind of lane. The one with the most lanes
// fills a register. The others are *unpacked*: their lanes are spread out evenly, each at the
// bottom of a container that is as wide as a lane of a full vector with that many. Vectors with the
// same number of lanes thus line up, whatever the width of those. A vector of i1 is a *predicate*,
// and has legal types in the same way.
//
// A vector of any other type is held in *parts* of a legal one. If a part has P lanes for each unit
// of vscale, part n has the lanes from n * P * vscale on. Those of the last part that lie past the
// end are padding, and may hold anything; a target's operations on scalable vectors never trap.
// Lanes of an odd width are held in the next legal width, with anything in their upper bits.
//
// A *slice* is the same as a part, but of any legal size: half a part, say, or two parts joined. An
// operation that works lane by lane is done on the largest slices that all of its types have. For
// example, with registers of 128 bits for each unit of vscale:
//
//     zext.nxv4i64 a.nxv4i32   becomes   zext.nxv2i64 (low_half.nxv2i32 a)
//                                        zext.nxv2i64 (high_half.nxv2i32 a)
//
// What moves lanes is done on parts where it can be, and otherwise through memory. What has no
// instruction and no expansion is done by a loop over the lanes.
//
// As in the vector round, dag_add hands over each node that is not legal, and gets back a `parts`
// node that stands for it, so an expansion is written on whole vectors. This round comes first, and
// leaves any fixed vectors and scalars that it makes to the others.
#include "legalize/scalable/scalable.h"

static bool has_odd_lanes(const Dag *dag, ValueType type) {
    return vt_is_scalable(type) && vt_width(scalable_part_type(dag, type)) != vt_width(type);
}

// The first of the node's types whose lanes have a width that the target lacks, or VT_VOID.
static ValueType find_odd_lanes(const Dag *dag, const Node *node) {
    for (uint32_t i = 0; i < node_operand_count(node); i++)
        if (has_odd_lanes(dag, dag_type(dag, node_operands(node)[i])))
            return dag_type(dag, node_operands(node)[i]);
    return has_odd_lanes(dag, node->type) ? node->type : VT_VOID;
}

static NodeId legalize_odd_lanes(Dag *dag, const Node *node, ValueType odd) {
    if (node->opcode == OP_TRUNC || node->opcode == OP_ZEXT || node->opcode == OP_SEXT ||
        node->opcode == OP_ANYEXT)
        return scalable_resize_odd_lanes(dag, node);
    NodeId result =
        scalable_promote(dag, node, vt_element(odd), vt_element(scalable_part_type(dag, odd)));
    if (!result)
        result = expand_integer_operation(dag, node);
    if (!result)
        dag_unsupported(dag, "this operation on a scalable vector with lanes of such a width");
    return result;
}

// The round's AddStrategy.legalize: sends a node to the function for its kind. Constants stay
// whole, and are cut where they are used.
static NodeId legalize_node(Dag *dag, const Node *node) {
    if (!dag_involves_scalable(dag, node) || opcode_is(node->opcode, OPCODE_FLOATING) ||
        node->opcode == OP_PARTS)
        return NO_NODE;
    if (opcode_is(node->opcode, OPCODE_BUILT_IN) && node->opcode != OP_FREEZE)
        dag_unsupported(dag, "a scalable vector of this type as an operand here");
    ValueType odd = find_odd_lanes(dag, node);
    if (odd != VT_VOID)
        return legalize_odd_lanes(dag, node, odd);
    switch (node->opcode) {
    case OP_LOAD:
    case OP_LOAD_ACTIVE: return scalable_load(dag, node);
    case OP_STORE:
    case OP_STORE_ACTIVE: return scalable_store(dag, node);
    case OP_GATHER:
    case OP_SCATTER: return scalable_gather_or_scatter(dag, node);
    case OP_BITCAST: return scalable_bitcast(dag, node);
    case OP_SPLAT: return scalable_splat(dag, node);
    case OP_SERIES: return scalable_series(dag, node);
    case OP_LANES_BELOW: return scalable_lanes_below(dag, node);
    case OP_EXTRACT_LANE: return scalable_extract_lane(dag, node);
    case OP_INSERT_LANE: return scalable_insert_lane(dag, node);
    case OP_REDUCE: return scalable_reduce(dag, node);
    case OP_REDUCE_IN_ORDER: return scalable_reduce_in_order(dag, node);
    case OP_EXTRACT_VECTOR: return scalable_extract_vector(dag, node);
    case OP_INSERT_VECTOR: return scalable_insert_vector(dag, node);
    case OP_REVERSE: return scalable_reverse(dag, node);
    case OP_SPLICE: return scalable_splice(dag, node);
    case OP_INTERLEAVE: return scalable_interleave(dag, node);
    case OP_DEINTERLEAVE: return scalable_deinterleave(dag, node);
    case OP_SHUFFLE:
    case OP_BUILD_VECTOR: dag_unsupported(dag, "this operation on a scalable vector");
    default:
        return dag_has_illegal_scalable_type(dag, node) ? scalable_map_slices(dag, node)
                                                        : scalable_expand(dag, node);
    }
}

static NodeId receive_parameter(Dag *dag, ValueType type) {
    ValueType part = scalable_part_type(dag, type);
    NodeList *parts = dag_new_list(dag, scalable_slice_count(type, vt_lanes(part)));
    for (unsigned index = 0; index < parts->count; index++)
        parts->items[index] = dag_parameter(dag, part);
    return scalable_from_slices(dag, type, parts);
}

typedef struct ScalableRound {
    Rewriter rewriter;
    Interleaving *interleavings;
} ScalableRound;

static NodeId rewrite_node(Rewriter *rewriter, NodeId old) {
    const Node *node = rewrite_old(rewriter, old);
    if (node->opcode == OP_PARAMETER && vt_is_scalable(node->type))
        return receive_parameter(rewriter->dag, node->type);
    NodeId result;
    if (rewrite_interleaving(rewriter, ((ScalableRound *)rewriter)->interleavings, old, &result))
        return result;
    return rewrite_copy(rewriter, old);
}

static void rewrite_argument(Rewriter *rewriter, NodeId old, IndexArray *arguments) {
    Dag *dag = rewriter->dag;
    NodeId value = rewriter->map[old];
    ValueType type = dag_type(dag, value);
    if (!vt_is_scalable(type)) {
        array_push(dag->arena, arguments, value);
        return;
    }
    const NodeList *parts = scalable_slices(dag, value, scalable_part_lanes(dag, type));
    for (unsigned index = 0; index < parts->count; index++)
        array_push(dag->arena, arguments, parts->items[index]);
}

void legalize_scalable_vectors(Dag *dag) {
    ScalableRound round = {
        .rewriter = {.strategy = {STRATEGY_LEGALIZE_VECTORS, .legalize = legalize_node},
                     .rewrite_node = rewrite_node,
                     .rewrite_argument = rewrite_argument}};
    rewrite_begin(&round.rewriter, dag);
    round.interleavings = find_interleavings(&round.rewriter);
    rewrite_run(&round.rewriter);
    dag->illegal &= ~(unsigned)ILLEGAL_SCALABLE;
}
