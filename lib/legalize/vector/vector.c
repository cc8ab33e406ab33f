// The vector round.
//
// A vector of an illegal type is held in parts. If some legal vector has its kind of lane, the
// parts are as many of those as it takes, and the lanes of the last that lie past the end are
// padding, which may hold anything. Otherwise each lane is a scalar part. A vector of i1 is a mask,
// which mask.c describes.
//
// A piece is 128 bits of a vector. Where wider types are legal, a vector's parts are the widest
// that it fills; otherwise pieces and parts are the same. A slice is a part, a piece, or anything
// that halving gives between the two. An operation is done on the widest slices that the target has
// it for, and whatever moves single lanes is done on pieces.
//
// While the round runs, dag_add hands over every vector node that is not legal, and gets back a
// `parts` node that stands for it. So an expansion is written on whole vectors of any type, and
// whatever it creates is legalised on the spot. Each user of a `parts` node is handed over in turn
// and takes it apart, so all of them are dead when the round ends. Constants are cut into parts
// where they are used.
#include "legalize/vector/vector.h"
#include "dag/known_bits.h"

ValueType vector_piece_type(const Dag *dag, ValueType type) {
    unsigned width = vt_width(type);
    if (vt_lanes(type) == 1 || width < 8 || width > 64 || !is_power_of_two(width))
        return vt_element(type);
    ValueType whole_register = vt_vector(type, VECTOR_BITS / width);
    return dag_type_is_legal(dag, whole_register) ? whole_register : vt_element(type);
}

ValueType vector_part_type(const Dag *dag, ValueType type) {
    ValueType part = vector_piece_type(dag, type);
    if (!vt_is_vector(part))
        return part;
    for (unsigned bits = 2 * VECTOR_BITS;
         !(vt_bits(type) & (bits - 1)) && dag_type_is_legal(dag, vector_of_bits(type, bits));
         bits *= 2)
        part = vector_of_bits(type, bits);
    return part;
}

ValueType vector_widest_slice(const Dag *dag, Opcode opcode, ValueType type, ValueType operand) {
    ValueType part = vector_part_type(dag, type), source = vector_part_type(dag, operand);
    if (!vt_is_vector(part) || !vt_is_vector(source))
        return VT_VOID;
    for (unsigned bits = MIN(vt_bits(part), vt_bits(source)); bits >= VECTOR_BITS; bits /= 2)
        if (dag_supports(dag, opcode, vector_of_bits(type, bits), vector_of_bits(operand, bits)))
            return vector_of_bits(type, bits);
    return VT_VOID;
}

// Padding repeats the last lane, so that it is never a divisor of zero.
NodeId vector_cut_constant(Dag *dag, const Node *constant, ValueType type, unsigned first) {
    if (constant->opcode != OP_WIDE_CONST)
        return dag_add(dag,
                       (Node){.opcode = constant->opcode, .type = type, .value = constant->value});
    unsigned width = vt_width(type), lanes = vt_lanes(type);
    uint64_t *words = arena_zeroed(dag->arena, uint64_t, divide_rounding_up(vt_bits(type), 64));
    for (unsigned lane = 0; lane < lanes; lane++) {
        unsigned source = MIN(first + lane, vt_lanes(constant->type) - 1);
        for (unsigned bit = 0; bit < width; bit += 64) {
            unsigned count = MIN(width - bit, 64);
            words_deposit(words, lane * width + bit, count,
                          node_constant_bits(constant, source * width + bit, count));
        }
    }
    return dag_constant_words(dag, type, words);
}

NodeId vector_part(Dag *dag, NodeId vector, unsigned index) {
    Node node = *dag_at(dag, vector);
    if (node.opcode == OP_PARTS)
        return node.list->items[index];
    if (dag_type_is_legal(dag, node.type))
        return vector;
    assert(opcode_is(node.opcode, OPCODE_FLOATING));
    ValueType part = vector_part_type(dag, node.type);
    return vector_cut_constant(dag, &node, part, index * vt_lanes(part));
}

// Half of a wide register is a smaller constant, a narrower load, or else is taken out of it.
static NodeId half_of(Dag *dag, NodeId whole, unsigned which) {
    Node node = *dag_at(dag, whole);
    ValueType half = vt_vector(node.type, vt_lanes(node.type) / 2);
    if (opcode_is(node.opcode, OPCODE_FLOATING))
        return vector_cut_constant(dag, &node, half, which * vt_lanes(half));
    if (node.opcode == OP_LOAD && whole > dag->last_effect && whole >= dag->shareable_from) {
        Access from = {node.operands[0], node.variant, 0};
        return dag_load(dag, half, dag_access_at(dag, from, which ? vt_bytes(half) : 0));
    }
    // With the high half taken first, the low one can often stay in the register.
    NodeId high = dag_unary(dag, OP_HIGH_HALF, half, whole);
    return which ? high : dag_unary(dag, OP_LOW_HALF, half, whole);
}

static NodeId slice_of_bits(Dag *dag, NodeId vector, unsigned bits, unsigned index) {
    ValueType part = vector_part_type(dag, dag_type(dag, vector));
    if (!vt_is_vector(part) || bits >= vt_bits(part))
        return vector_part(dag, vector, index);
    return half_of(dag, slice_of_bits(dag, vector, 2 * bits, index / 2), index % 2);
}

NodeId vector_piece(Dag *dag, NodeId vector, unsigned index) {
    return slice_of_bits(dag, vector, VECTOR_BITS, index);
}

NodeId vector_slice(Dag *dag, NodeId vector, ValueType slice, unsigned index) {
    return slice_of_bits(dag, vector, vt_bits(slice), index);
}

static NodeId join_halves(Dag *dag, NodeId low, NodeId high) {
    Node a = *dag_at(dag, low), b = *dag_at(dag, high);
    ValueType type = vt_vector(a.type, 2 * vt_lanes(a.type));
    if (a.opcode == OP_LOW_HALF && b.opcode == OP_HIGH_HALF && a.operands[0] == b.operands[0])
        return a.operands[0];
    if (low == high && (a.opcode == OP_CONST || a.opcode == OP_UNDEF))
        return vector_cut_constant(dag, &a, type, 0);
    return dag_add(dag, (Node){.opcode = OP_JOIN, .type = type, .operands = {low, high}});
}

NodeId vector_from_parts(Dag *dag, ValueType type, const NodeList *parts) {
    for (unsigned count = vector_part_count(dag, type); parts->count > count;) {
        NodeList *joined = dag_new_list(dag, parts->count / 2);
        for (size_t index = 0; index < joined->count; index++)
            joined->items[index] =
                join_halves(dag, parts->items[2 * index], parts->items[2 * index + 1]);
        parts = joined;
    }
    if (dag_type_is_legal(dag, type))
        return parts->items[0];
    return dag_add(dag, (Node){.opcode = OP_PARTS, .type = type, .list = parts});
}

bool vector_is_never_negative(Dag *dag, NodeId vector) {
    ValueType type = dag_type(dag, vector);
    for (unsigned index = 0; index < vector_part_count(dag, type); index++)
        if (!(dag_known_bits(dag, vector_part(dag, vector, index)).zeros >> (vt_width(type) - 1)))
            return false;
    return true;
}

bool vector_supports(const Dag *dag, Opcode opcode, ValueType type, ValueType operand) {
    return !vector_is_scalarised(dag, type) && !vector_is_scalarised(dag, operand) &&
           dag_supports(dag, opcode, vector_piece_type(dag, type), vector_piece_type(dag, operand));
}

// ---- Operations that work lane by lane ----

static NodeId map_slices(Dag *dag, const Node *node, ValueType slice,
                         NodeId (*create)(Dag *, const Node *)) {
    NodeList *slices = dag_new_list(dag, vector_slice_count(node->type, slice));
    Node each = *node;
    each.type = slice;
    for (unsigned index = 0; index < slices->count; index++) {
        for (unsigned i = 0; i < node_operand_count(node); i++)
            if (vt_is_vector(dag_type(dag, node->operands[i])))
                each.operands[i] = vector_slice(dag, node->operands[i], slice, index);
        slices->items[index] = create(dag, &each);
        if (!slices->items[index])
            return NO_NODE;
    }
    return vector_from_parts(dag, node->type, slices);
}

NodeId vector_map_parts(Dag *dag, const Node *node, NodeId (*create)(Dag *, const Node *)) {
    return map_slices(dag, node, vector_part_type(dag, node->type), create);
}

NodeId vector_map_pieces(Dag *dag, const Node *node, NodeId (*create)(Dag *, const Node *)) {
    return map_slices(dag, node, vector_piece_type(dag, node->type), create);
}

NodeId vector_unroll(Dag *dag, const Node *node) {
    ValueType element = vt_element(node->type);
    NodeId *results = arena_new(dag->arena, NodeId, vt_lanes(node->type));
    Node scalar = *node;
    scalar.type = element;
    for (unsigned lane = 0; lane < vt_lanes(node->type); lane++) {
        NodeId *operands = scalar.operands;
        for (unsigned i = 0; i < node_operand_count(node); i++)
            if (vt_is_vector(dag_type(dag, node->operands[i])))
                operands[i] = dag_extract_lane(dag, node->operands[i], lane);
        if (opcode_is(node->opcode, OPCODE_CONDITION)) {
            NodeId holds =
                dag_condition(dag, node->opcode, node->variant, operands[0], operands[1]);
            results[lane] = dag_resize(dag, OP_ZEXT, element, holds);
        } else if (node->opcode == OP_SELECT) {
            results[lane] = dag_select(dag, operands[0], operands[1], operands[2]);
        } else {
            results[lane] = dag_add(dag, scalar);
        }
    }
    return dag_build_vector(dag, node->type, results);
}

static NodeId create_as_it_is(Dag *dag, const Node *node) {
    return dag_add(dag, *node);
}

static bool padding_could_trap(const Dag *dag, const Node *node) {
    return opcode_is(node->opcode, OPCODE_TRAPS) && vt_bits(node->type) % VECTOR_BITS != 0 &&
           !opcode_is(dag_at(dag, node->operands[1])->opcode, OPCODE_FLOATING);
}

NodeId vector_lanewise(Dag *dag, const Node *node) {
    ValueType operand = dag_type(dag, node->operands[0]);
    if (vector_is_scalarised(dag, node->type) || vector_is_scalarised(dag, operand) ||
        padding_could_trap(dag, node))
        return vector_unroll(dag, node);
    ValueType slice = vector_widest_slice(dag, node->opcode, node->type, operand);
    if (slice != VT_VOID)
        return map_slices(dag, node, slice, create_as_it_is);

    NodeId result = vector_expand(dag, node);
    return result ? result : vector_unroll(dag, node);
}

static NodeId legalize_select(Dag *dag, const Node *node) {
    if (vector_is_mask(dag, node->type))
        return mask_operation(dag, node);
    if (vt_is_vector(dag_type(dag, node->operands[0])))
        return vector_select(dag, node);
    return vector_map_parts(dag, node, create_as_it_is);
}

static NodeId legalize_freeze(Dag *dag, const Node *node) {
    if (vector_is_mask(dag, node->type))
        return mask_from_lanes(dag, dag_freeze(dag, mask_own_lanes(dag, node->operands[0])));
    return vector_map_parts(dag, node, create_as_it_is);
}

static NodeId legalize_overflow_test(Dag *dag, const Node *node) {
    bool is_scalarised = vector_is_scalarised(dag, dag_type(dag, node->operands[0]));
    NodeId result = is_scalarised ? NO_NODE : expand_integer_operation(dag, node);
    return result ? result : vector_unroll(dag, node);
}

// A call, inline assembly or a target's instruction was given operands of legal types. Only a mask
// may have been put in another form since.
static NodeId legalize_operand_list(Dag *dag, const Node *node) {
    NodeId result =
        opcode_is(node->opcode, OPCODE_LIST) ? mask_register_operands(dag, node) : NO_NODE;
    if (!result)
        dag_unsupported(dag, "a vector of this type as an operand here");
    return result;
}

// ---- The round ----

// The round's AddStrategy.legalize: sends a node to the function for its kind. Constants stay
// whole, and are cut where they are used.
static NodeId legalize_vector_node(Dag *dag, const Node *node) {
    switch (node->opcode) {
    case OP_CONST:
    case OP_WIDE_CONST:
    case OP_UNDEF:
    case OP_PARTS: return NO_NODE;
    case OP_LOAD: return vector_load(dag, node);
    case OP_STORE: return vector_store(dag, node);
    case OP_BITCAST: return vector_bitcast(dag, node);
    case OP_ICMP: return vector_integer_compare(dag, node);
    case OP_FCMP: return vector_float_compare(dag, node);
    case OP_SELECT: return legalize_select(dag, node);
    case OP_FREEZE: return legalize_freeze(dag, node);
    case OP_ZEXT:
    case OP_SEXT:
    case OP_ANYEXT:
    case OP_FPEXT: return vector_extend(dag, node);
    case OP_TRUNC:
    case OP_FPTRUNC: return vector_truncate(dag, node);
    case OP_FPTOSI:
    case OP_FPTOUI: return vector_float_to_integer(dag, node);
    case OP_SITOFP:
    case OP_UITOFP: return vector_integer_to_float(dag, node);
    case OP_EXTRACT_LANE: return vector_extract_lane(dag, node);
    case OP_REDUCE: return vector_reduce(dag, node);
    default: break;
    }
    if (node_has_effect(node) || opcode_is(node->opcode, OPCODE_BUILT_IN))
        return legalize_operand_list(dag, node);
    if (opcode_is(node->opcode, OPCODE_CONDITION))
        return legalize_overflow_test(dag, node);
    if (vector_is_mask(dag, node->type))
        return mask_operation(dag, node);
    switch (node->opcode) {
    case OP_INSERT_LANE: return vector_insert_lane(dag, node);
    case OP_SPLAT: return vector_splat(dag, node);
    case OP_BUILD_VECTOR: return vector_build(dag, node);
    case OP_SHUFFLE: return vector_shuffle(dag, node);
    default: return vector_lanewise(dag, node);
    }
}

static NodeId receive_parameter(Dag *dag, ValueType type) {
    if (mask_has_register(dag, type))
        return dag_parameter(dag, type);
    if (vector_is_mask(dag, type))
        return mask_from_lanes(dag, receive_parameter(dag, mask_usual_type(type)));
    NodeList *parts = vector_new_parts(dag, type);
    for (unsigned index = 0; index < parts->count; index++)
        parts->items[index] = dag_parameter(dag, vector_part_type(dag, type));
    return vector_from_parts(dag, type, parts);
}

typedef struct VectorRound {
    Rewriter rewriter;
    InterleavedLoad *loads;
} VectorRound;

static NodeId rewrite_node(Rewriter *rewriter, NodeId old) {
    const Node *node = rewrite_old(rewriter, old);
    if (UNLIKELY(vt_is_scalable(node->type))) // the round before has made it legal
        return rewrite_copy(rewriter, old);
    if (node->opcode == OP_PARAMETER && vt_is_vector(node->type))
        return receive_parameter(rewriter->dag, node->type);
    NodeId result = rewrite_interleaved(rewriter, ((VectorRound *)rewriter)->loads, old);
    if (!result)
        result = rewrite_idiom(rewriter, node);
    return result ? result : rewrite_copy(rewriter, old);
}

static void rewrite_argument(Rewriter *rewriter, NodeId old, IndexArray *arguments) {
    Dag *dag = rewriter->dag;
    NodeId value = rewriter->map[old];
    ValueType type = dag_type(dag, value);
    if (!vt_is_vector(type) || vt_is_scalable(type)) {
        array_push(dag->arena, arguments, value);
        return;
    }
    if (mask_has_register(dag, type)) {
        array_push(dag->arena, arguments, mask_to_register(dag, value));
        return;
    }
    if (vector_is_mask(dag, type)) {
        type = mask_usual_type(type);
        value = mask_lanes(dag, value, vt_width(type));
    }
    for (unsigned index = 0; index < vector_part_count(dag, type); index++)
        array_push(dag->arena, arguments, vector_part(dag, value, index));
}

void legalize_vectors(Dag *dag) {
    VectorRound round = {
        .rewriter = {.strategy = {STRATEGY_LEGALIZE_VECTORS, .legalize = legalize_vector_node},
                     .rewrite_node = rewrite_node,
                     .rewrite_argument = rewrite_argument}};
    rewrite_begin(&round.rewriter, dag);
    round.loads = find_interleaved_loads(&round.rewriter);
    rewrite_run(&round.rewriter);
    dag->illegal &= ~(unsigned)ILLEGAL_VECTOR;
}
