// C computes in int, so the vectoriser widens narrow lanes, works on them and narrows them again.
// Machines have instructions for the commonest such sequences. They are recognised in the old
// graph, where each step is still one node, and built anew from what their inputs became.
#include "legalize/vector/vector.h"

// If the old node is that operation with that constant, its other operand; otherwise NO_NODE.
static NodeId without(const Rewriter *rewriter, NodeId old, Opcode opcode, int64_t value) {
    const Node *node = rewrite_old(rewriter, old);
    if (opcode >= OP_SHL && opcode <= OP_ASHR && node->opcode == OP_SHL_ALL + (opcode - OP_SHL))
        opcode = node->opcode;
    if (node->opcode != opcode)
        return NO_NODE;
    const Node *constant = rewrite_old(rewriter, node->operands[1]);
    return constant->opcode == OP_CONST && constant->value == value ? node->operands[0] : NO_NODE;
}

// The fewest bits from which the node is known to be extended in that way.
static unsigned extended_from(const Rewriter *rewriter, NodeId old, Opcode extension) {
    const Node *node = rewrite_old(rewriter, old);
    unsigned width = 8;
    if (node->opcode == extension)
        return vt_width(rewrite_old(rewriter, node->operands[0])->type);
    if (node->opcode != OP_CONST)
        return vt_width(node->type);
    while (width < vt_width(node->type) &&
           !(extension == OP_SEXT ? fits_signed(node->value, width)
                                  : fits_unsigned(node->value, width)))
        width *= 2;
    return width;
}

static bool both_extended_from(const Rewriter *rewriter, const Node *node, Opcode extension,
                               unsigned width) {
    return extended_from(rewriter, node->operands[0], extension) <= width &&
           extended_from(rewriter, node->operands[1], extension) <= width;
}

// The new value of an extension or a constant, in narrower lanes that hold it.
static NodeId narrowed(Rewriter *rewriter, NodeId old, ValueType type) {
    const Node *node = rewrite_old(rewriter, old);
    return node->opcode == OP_CONST
               ? dag_constant(rewriter->dag, type, node->value)
               : dag_resize(rewriter->dag, node->opcode, type, rewriter->map[node->operands[0]]);
}

static NodeId narrow_operation(Rewriter *rewriter, Opcode opcode, const Node *node,
                               ValueType type) {
    NodeId a = narrowed(rewriter, node->operands[0], type);
    return dag_binary(rewriter->dag, opcode, a, narrowed(rewriter, node->operands[1], type));
}

static bool has(const Rewriter *rewriter, Opcode opcode, ValueType type) {
    return vector_supports(rewriter->dag, opcode, type, type);
}

// ---- Truncations ----

// The old node that `old` limits to the range, by a minimum and a maximum; otherwise NO_NODE.
static NodeId clamped(const Rewriter *rewriter, NodeId old, int64_t least, int64_t greatest) {
    NodeId inner = without(rewriter, old, OP_SMIN, greatest);
    if (!inner && least == 0)
        inner = without(rewriter, old, OP_UMIN, greatest);
    if (inner)
        return without(rewriter, inner, OP_SMAX, least);
    return without(rewriter, without(rewriter, old, OP_SMAX, least), OP_SMIN, greatest);
}

static NodeId saturation(Rewriter *rewriter, const Node *truncation) {
    Dag *dag = rewriter->dag;
    NodeId wide = truncation->operands[0], source;
    int64_t greatest = (int64_t)low_mask(vt_width(truncation->type));
    if ((source = clamped(rewriter, wide, ~(greatest / 2), greatest / 2)))
        return vector_saturate(dag, OP_NARROW_SIGNED, truncation->type, rewriter->map[source]);
    if ((source = clamped(rewriter, wide, 0, greatest)))
        return vector_saturate(dag, OP_NARROW_TO_UNSIGNED, truncation->type, rewriter->map[source]);
    if (!(source = without(rewriter, wide, OP_UMIN, greatest)))
        return NO_NODE;
    source = rewriter->map[source];
    return vector_saturate(
        dag, vector_is_never_negative(dag, source) ? OP_NARROW_TO_UNSIGNED : OP_NARROW_UNSIGNED,
        truncation->type, source);
}

// Half of a sum of two narrow numbers, and perhaps of 1, in any order. It is computed in the narrow
// type.
static NodeId average(Rewriter *rewriter, NodeId sum, ValueType type) {
    Dag *dag = rewriter->dag;
    NodeId unrounded = without(rewriter, sum, OP_ADD, 1);
    Node terms = *rewrite_old(rewriter, unrounded ? unrounded : sum);
    for (unsigned i = 0; i < 2 && !unrounded && terms.opcode == OP_ADD; i++)
        if ((unrounded = without(rewriter, terms.operands[i], OP_ADD, 1)))
            terms.operands[i] = unrounded;
    if (terms.opcode != OP_ADD || !both_extended_from(rewriter, &terms, OP_ZEXT, vt_width(type)))
        return NO_NODE;
    if (unrounded && has(rewriter, OP_UAVERAGE, type))
        return narrow_operation(rewriter, OP_UAVERAGE, &terms, type);
    NodeId differing = narrow_operation(rewriter, OP_XOR, &terms, type);
    return dag_binary(dag, unrounded ? OP_SUB : OP_ADD,
                      narrow_operation(rewriter, unrounded ? OP_OR : OP_AND, &terms, type),
                      dag_binary_constant(dag, OP_LSHR, differing, 1));
}

static NodeId high_product(Rewriter *rewriter, NodeId old, ValueType type) {
    const Node *product = rewrite_old(rewriter, old);
    if (product->opcode != OP_MUL || vt_width(product->type) < 2 * vt_width(type))
        return NO_NODE;
    for (Opcode extension = OP_ZEXT; extension <= OP_SEXT; extension++) {
        Opcode opcode = extension == OP_ZEXT ? OP_UMULH : OP_SMULH;
        if (both_extended_from(rewriter, product, extension, vt_width(type)) &&
            has(rewriter, opcode, type))
            return narrow_operation(rewriter, opcode, product, type);
    }
    return NO_NODE;
}

static NodeId saturating_difference(Rewriter *rewriter, const Node *difference, ValueType type) {
    Dag *dag = rewriter->dag;
    if (extended_from(rewriter, difference->operands[0], OP_ZEXT) > vt_width(type))
        return NO_NODE;
    NodeId taken = rewriter->map[difference->operands[1]];
    Node splat = *rewrite_old(rewriter, difference->operands[1]);
    if (splat.opcode == OP_SPLAT)
        taken = rewriter->map[splat.operands[0]];
    taken = dag_binary_constant(dag, OP_UMIN, taken, (int64_t)low_mask(vt_width(type)));
    taken = dag_resize(dag, OP_ZEXT, splat.opcode == OP_SPLAT ? vt_element(type) : type, taken);
    if (splat.opcode == OP_SPLAT)
        taken = dag_unary(dag, OP_SPLAT, type, taken);
    return dag_binary(dag, OP_USUB_SAT, narrowed(rewriter, difference->operands[0], type), taken);
}

static NodeId rewrite_truncation(Rewriter *rewriter, const Node *node) {
    NodeId wide = node->operands[0], shifted;
    if (rewrite_old(rewriter, wide)->opcode == OP_USUB_SAT)
        return saturating_difference(rewriter, rewrite_old(rewriter, wide), node->type);
    if ((shifted = without(rewriter, wide, OP_LSHR, 1)))
        return average(rewriter, shifted, node->type);
    if ((shifted = without(rewriter, wide, OP_LSHR, vt_width(node->type))))
        return high_product(rewriter, shifted, node->type);
    return saturation(rewriter, node);
}

// ---- Arithmetic on what was extended ----

// An operation on lanes of a quarter of the width, or less, fits in half of it.
static NodeId rewrite_arithmetic(Rewriter *rewriter, const Node *node) {
    for (Opcode extension = OP_ZEXT; extension <= OP_SEXT; extension++) {
        unsigned width = MAX(extended_from(rewriter, node->operands[0], extension),
                             extended_from(rewriter, node->operands[1], extension));
        if (width < 8 || 4 * width > vt_width(node->type) || !is_power_of_two(width))
            continue;
        NodeId result =
            narrow_operation(rewriter, node->opcode, node, vt_with_width(node->type, 2 * width));
        return dag_unary(rewriter->dag, node->opcode == OP_SUB ? OP_SEXT : extension, node->type,
                         result);
    }
    return NO_NODE;
}

static NodeId distance(Dag *dag, NodeId a, NodeId b) {
    NodeId greater = dag_binary(dag, OP_UMAX, a, b);
    return dag_binary(dag, OP_SUB, greater, dag_binary(dag, OP_UMIN, a, b));
}

static NodeId rewrite_magnitude(Rewriter *rewriter, const Node *node) {
    const Node *difference = rewrite_old(rewriter, node->operands[0]);
    for (unsigned width = 8; difference->opcode == OP_SUB && width < vt_width(node->type);
         width *= 2) {
        ValueType type = vt_with_width(node->type, width);
        if (!both_extended_from(rewriter, difference, OP_ZEXT, width) ||
            !has(rewriter, OP_UMAX, type))
            continue;
        NodeId a = narrowed(rewriter, difference->operands[0], type);
        return dag_unary(
            rewriter->dag, OP_ZEXT, node->type,
            distance(rewriter->dag, a, narrowed(rewriter, difference->operands[1], type)));
    }
    return NO_NODE;
}

// ---- Selects ----

static bool is_difference(const Rewriter *rewriter, NodeId old, NodeId a, NodeId b) {
    const Node *node = rewrite_old(rewriter, old);
    return node->opcode == OP_SUB && node->operands[0] == a && node->operands[1] == b;
}

// Recognises the distance between unsigned lanes, and the lesser or greater of two floats.
static NodeId rewrite_select(Rewriter *rewriter, const Node *node) {
    const Node *compare = rewrite_old(rewriter, node->operands[0]);
    NodeId a = compare->operands[0], b = compare->operands[1];
    NodeId yes = node->operands[1], no = node->operands[2];
    if (compare->opcode == OP_ICMP &&
        (compare->variant == INT_UGT || compare->variant == INT_ULT)) {
        if (compare->variant == INT_ULT)
            SWAP(a, b);
        if (is_difference(rewriter, yes, a, b) && is_difference(rewriter, no, b, a) &&
            has(rewriter, OP_UMAX, node->type))
            return distance(rewriter->dag, rewriter->map[a], rewriter->map[b]);
    }
    if (compare->opcode != OP_FCMP ||
        (compare->variant != FLOAT_OLT && compare->variant != FLOAT_OGT) ||
        !((yes == a && no == b) || (yes == b && no == a)))
        return NO_NODE;
    Opcode opcode = (compare->variant == FLOAT_OLT) == (yes == a) ? OP_FLESSER : OP_FGREATER;
    return has(rewriter, opcode, node->type)
               ? dag_binary(rewriter->dag, opcode, rewriter->map[yes], rewriter->map[no])
               : NO_NODE;
}

NodeId rewrite_idiom(Rewriter *rewriter, const Node *node) {
    if (!vt_is_vector(node->type) || vector_is_scalarised(rewriter->dag, node->type))
        return NO_NODE;
    switch (node->opcode) {
    case OP_TRUNC:
        return vector_is_scalarised(rewriter->dag, rewrite_old(rewriter, node->operands[0])->type)
                   ? NO_NODE
                   : rewrite_truncation(rewriter, node);
    case OP_ADD:
    case OP_SUB:
    case OP_MUL: return rewrite_arithmetic(rewriter, node);
    case OP_ABS: return rewrite_magnitude(rewriter, node);
    case OP_SELECT: return rewrite_select(rewriter, node);
    default: return NO_NODE;
    }
}
