// The integer round, and in it the promotion of narrow integers. See integers.h.
#include "legalize/scalar/integers.h"
#include "dag/known_bits.h"

// Whether the round can promote or split the node as it is. Any other operation on an illegal
// integer must first be expanded into ones that it can.
bool integer_round_handles(const Dag *dag, const Graph *graph, const Node *node) {
    if (opcode_is(node->opcode, OPCODE_CORE) || node_operand_count(node) == 0)
        return true;
    ValueType operand = graph->nodes.items[node_operands(node)[0]].type;
    if (opcode_is(node->opcode, OPCODE_CONDITION))
        return !is_illegal_integer(dag, operand);
    ValueType type = is_illegal_integer(dag, node->type) ? node->type : operand;
    if (!is_illegal_integer(dag, type))
        return true;
    switch (node->opcode) {
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
    case OP_SELECT:
    case OP_BITCAST:
    case OP_SPLAT:
    case OP_REDUCE_ADD:
    case OP_REDUCE_UMAX: return true;
    case OP_MUL: return part_count(dag, type) <= MOST_PARTS_TO_MULTIPLY;
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM:
    case OP_UMIN:
    case OP_UMAX:
    case OP_SMIN:
    case OP_SMAX:
    case OP_ABS:
    case OP_CTPOP:
    case OP_CTLZ:
    case OP_CTTZ:
    case OP_BSWAP:
    case OP_BITREVERSE:
    case OP_FPTOSI:
    case OP_FPTOUI:
    case OP_SITOFP:
    case OP_UITOFP: return !is_split(dag, type);
    default: return false;
    }
}

// ---- Memory ----

NodeId load_bytes(Dag *dag, ValueType type, Access from, unsigned bytes) {
    if (bytes == vt_bytes(type))
        return dag_load(dag, type, from);
    unsigned first = 1U << floor_log2(bytes);
    if (first == bytes && type == VT_I32)
        return dag_add(dag, (Node){bytes == 1 ? OP_LOAD_U8 : OP_LOAD_U16, from.alignment_log2,
                                   from.flags, type, .operands = {from.address}});
    NodeId low = dag_resize(dag, OP_ZEXT, type, load_bytes(dag, VT_I32, from, first));
    if (first == bytes)
        return low;
    NodeId high = load_bytes(dag, type, dag_access_at(dag, from, first), bytes - first);
    return dag_binary(dag, OP_OR, low, dag_binary_constant(dag, OP_SHL, high, first * INT64_C(8)));
}

void store_bits(Dag *dag, Access to, NodeId value, unsigned bits) {
    if (bits % 8)
        value = dag_extend_in_place(dag, OP_ZEXT, value, bits);
    unsigned bytes = (bits + 7) / 8;
    for (unsigned done = 0, size; done < bytes; done += size) {
        size = 1U << floor_log2(bytes - done);
        NodeId piece = done ? dag_binary_constant(dag, OP_LSHR, value, done * INT64_C(8)) : value;
        piece = dag_resize(dag, OP_ANYEXT, size == 8 ? VT_I64 : VT_I32, piece);
        Access at = dag_access_at(dag, to, done);
        Opcode opcode = size == 1 ? OP_STORE8 : size == 2 ? OP_STORE16 : OP_STORE;
        dag_add(dag, (Node){opcode, at.alignment_log2, at.flags, VT_VOID,
                            .operands = {at.address, piece}});
    }
}

// ---- Promotion ----

NodeId promoted_operand(IntegerRound *round, NodeId old, Opcode extension) {
    return dag_extend_in_place(round->rewriter.dag, extension, round->rewriter.map[old],
                               vt_width(old_type(round, old)));
}

static NodeId add_operation(Dag *dag, Node node) {
    bool divides = opcode_is(node.opcode, OPCODE_TRAPS) && !vt_is_vector(node.type);
    NodeId result = divides ? divide_by_constant(dag, &node) : NO_NODE;
    return result ? result : dag_add(dag, node);
}

static NodeId promote_binary(IntegerRound *round, const Node *node, Opcode left, Opcode right) {
    NodeId a = promoted_operand(round, node->operands[0], left);
    NodeId b = promoted_operand(round, node->operands[1], right);
    return add_operation(round->rewriter.dag,
                         (Node){node->opcode, 0, node->flags & NODE_EXACT,
                                promoted_type(node->type), .operands = {a, b}});
}

static NodeId promote_compare(IntegerRound *round, const Node *node) {
    Dag *dag = round->rewriter.dag;
    ValueType type = old_type(round, node->operands[0]);
    unsigned spare = vt_width(promoted_type(type)) - vt_width(type);
    // Sign extension keeps unsigned order too, so take it if it has been done already.
    NodeId first = round->rewriter.map[node->operands[0]];
    bool by_sign = int_predicate_is_signed(node->variant) ||
                   (dag_known_bits(dag, first).zeros >> vt_width(type) == 0 &&
                    dag_sign_bits(dag, first) > spare);
    NodeId a = promoted_operand(round, node->operands[0], by_sign ? OP_SEXT : OP_ZEXT);
    NodeId b = promoted_operand(round, node->operands[1], by_sign ? OP_SEXT : OP_ZEXT);
    return dag_compare(dag, node->variant, a, b);
}

// Counts or reverses bits in the promoted type, and corrects for the bits that were added.
static NodeId promote_bit_operation(IntegerRound *round, const Node *node) {
    Dag *dag = round->rewriter.dag;
    ValueType type = promoted_type(node->type);
    unsigned width = vt_width(node->type);
    unsigned spare = vt_width(type) - width;
    NodeId a = round->rewriter.map[node->operands[0]];
    Node counted = {node->opcode, 0, node->flags, type, .operands = {a}};
    switch (node->opcode) {
    case OP_BSWAP:
    case OP_BITREVERSE: return dag_binary_constant(dag, OP_LSHR, dag_add(dag, counted), spare);
    case OP_CTTZ:
        if (!(node->flags & NODE_NOT_ZERO))
            counted.operands[0] =
                dag_binary(dag, OP_OR, a, dag_bit_range(dag, type, width, width + 1));
        counted.flags = NODE_NOT_ZERO;
        return dag_add(dag, counted);
    default:
        counted.operands[0] = promoted_operand(round, node->operands[0], OP_ZEXT);
        return dag_binary_constant(dag, OP_SUB, dag_add(dag, counted),
                                   node->opcode == OP_CTLZ ? spare : 0);
    }
}

// For a node whose result or first operand is promoted. Each case extends the operands whose high
// bits would affect the result, and leaves the others as they are.
static NodeId promote_node(IntegerRound *round, NodeId old) {
    Rewriter *rewriter = &round->rewriter;
    Dag *dag = rewriter->dag;
    const Node *node = rewrite_old(rewriter, old);
    NodeId first = node->operands[0];
    ValueType type = is_illegal_integer(dag, node->type) ? promoted_type(node->type) : node->type;
    switch (node->opcode) {
    case OP_CONST: return dag_constant(dag, type, (int64_t)node_unsigned(node));
    case OP_PARAMETER: return dag_extended_parameter(dag, type, (uint8_t)vt_width(node->type));
    case OP_LOAD: {
        Access from = {rewriter->map[first], node->variant, node->flags & NODE_VOLATILE};
        return dag_extend_in_place(dag, node->flags & NODE_SIGNED_LOAD ? OP_SEXT : OP_ANYEXT,
                                   load_bytes(dag, type, from, vt_bytes(node->type)),
                                   vt_width(node->type));
    }
    case OP_ADD:
    case OP_MUL: {
        bool is_constant = rewrite_old(rewriter, node->operands[1])->opcode == OP_CONST;
        return promote_binary(round, node, OP_ANYEXT, is_constant ? OP_SEXT : OP_ANYEXT);
    }
    case OP_SHL: return promote_binary(round, node, OP_ANYEXT, OP_ZEXT);
    case OP_ASHR: return promote_binary(round, node, OP_SEXT, OP_ZEXT);
    case OP_LSHR:
    case OP_UDIV:
    case OP_UREM:
    case OP_UMIN:
    case OP_UMAX: return promote_binary(round, node, OP_ZEXT, OP_ZEXT);
    case OP_SDIV:
    case OP_SREM:
    case OP_SMIN:
    case OP_SMAX: return promote_binary(round, node, OP_SEXT, OP_SEXT);
    case OP_ABS: return dag_unary(dag, OP_ABS, type, promoted_operand(round, first, OP_SEXT));
    case OP_CTPOP:
    case OP_CTLZ:
    case OP_CTTZ:
    case OP_BSWAP:
    case OP_BITREVERSE: return promote_bit_operation(round, node);
    case OP_TRUNC: return dag_resize(dag, OP_ANYEXT, type, rewriter->map[first]);
    case OP_ZEXT:
    case OP_SEXT:
    case OP_ANYEXT:
        return dag_resize(dag, node->opcode, type, promoted_operand(round, first, node->opcode));
    case OP_FPTOUI: return dag_unary(dag, OP_FPTOSI, type, rewriter->map[first]);
    case OP_SITOFP: return dag_unary(dag, OP_SITOFP, type, promoted_operand(round, first, OP_SEXT));
    case OP_UITOFP: return dag_unary(dag, OP_SITOFP, type, promoted_operand(round, first, OP_ZEXT));
    case OP_ICMP:
        if (is_illegal_integer(dag, old_type(round, first)))
            return promote_compare(round, node);
        break;
    default: break;
    }
    // The rest do not mind the high bits, and what their flags promise no longer holds.
    Node same = rewrite_mapped(rewriter, old);
    same.type = type;
    same.flags = 0;
    if ((node->opcode == OP_SELECT || node->opcode == OP_BRANCH) && old_type(round, first) == VT_I1)
        same.operands[0] = promoted_operand(round, first, OP_ZEXT);
    return dag_add(dag, same);
}

// ---- The round ----

static NodeId rewrite_store(IntegerRound *round, NodeId old) {
    Rewriter *rewriter = &round->rewriter;
    const Node *store = rewrite_old(rewriter, old);
    ValueType type = old_type(round, store->operands[1]);
    if (!is_illegal_integer(rewriter->dag, type))
        return rewrite_copy(rewriter, old);
    if (is_split(rewriter->dag, type))
        split_store(round, store);
    else
        store_bits(rewriter->dag,
                   (Access){rewriter->map[store->operands[0]], store->variant, store->flags},
                   rewriter->map[store->operands[1]], vt_width(type));
    return NO_NODE;
}

NodeId rewrite_integer_node(Rewriter *rewriter, NodeId old) {
    IntegerRound *round = (IntegerRound *)rewriter;
    Dag *dag = rewriter->dag;
    const Node *node = rewrite_old(rewriter, old);
    if (node->opcode == OP_STORE)
        return rewrite_store(round, old);
    ValueType operand =
        opcode_info[node->opcode].operand_count ? old_type(round, node->operands[0]) : VT_VOID;
    if (is_illegal_integer(dag, node->type) || is_illegal_integer(dag, operand)) {
        bool splits = is_split(dag, node->type) || is_split(dag, operand);
        return splits ? split_node(round, old) : promote_node(round, old);
    }
    if (opcode_is(node->opcode, OPCODE_TRAPS))
        return add_operation(dag, rewrite_mapped(rewriter, old));
    return rewrite_copy(rewriter, old);
}

static void rewrite_argument(Rewriter *rewriter, NodeId old, IndexArray *arguments) {
    IntegerRound *round = (IntegerRound *)rewriter;
    Dag *dag = rewriter->dag;
    const Node *node = rewrite_old(rewriter, old);
    if (is_split(dag, node->type)) {
        for (unsigned i = 0; i < part_count(dag, node->type); i++)
            array_push(dag->arena, arguments, round->parts[old][i]);
        return;
    }
    array_push(dag->arena, arguments,
               is_illegal_integer(dag, node->type) ? promoted_operand(round, old, OP_ZEXT)
                                                   : rewriter->map[old]);
}

const NodeId *integer_parts(const Rewriter *rewriter, NodeId old) {
    const IntegerRound *round = (const IntegerRound *)rewriter;
    return is_split(rewriter->dag, old_type(round, old)) ? round->parts[old] : NULL;
}

void legalize_integers(Dag *dag) {
    IntegerRound round = {
        .rewriter = {.strategy = {STRATEGY_EXPAND_OPERATIONS, .legalize = expand_illegal_operation},
                     .rewrite_node = rewrite_integer_node,
                     .rewrite_argument = rewrite_argument,
                     .parts_of = integer_parts}};
    rewrite_begin(&round.rewriter, dag);
    dag->boolean_type = VT_I32;
    rewrite_run(&round.rewriter);
}
