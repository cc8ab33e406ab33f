// The alignment round, for a function in which a misaligned access faults. It runs on a graph that
// is otherwise legal, so it sees every access that earlier passes and rounds have made, and cuts
// each that is not known to be aligned into integers that are.
#include "dag/scalable.h"
#include "legalize/legalize.h"

// A scalable vector is accessed a lane at a time. A predicate must be aligned to its least size.
static unsigned size_at_once(ValueType type) {
    return vt_bytes(vt_is_scalable(type) && vt_width(type) > 1 ? vt_element(type) : type);
}

// In bytes; 0 if the node is no plain access. An atomic one is aligned, or else it is a call.
static unsigned access_size(const Graph *graph, const Node *node) {
    switch (node->opcode) {
    case OP_LOAD:
    case OP_LOAD_ACTIVE: return size_at_once(node->type);
    case OP_STORE:
    case OP_STORE_ACTIVE: return size_at_once(graph->nodes.items[node->operands[1]].type);
    case OP_LOAD_U16:
    case OP_STORE16: return 2;
    default: return 0;
    }
}

static bool is_misaligned(const Dag *dag, const Graph *graph, const Node *node) {
    unsigned size = MIN(access_size(graph, node), dag->abi->layout.stack_alignment);
    return size && UINT64_C(1) << node->variant < size;
}

bool has_misaligned_access(const Dag *dag) {
    array_for_each (node, &dag->graph.nodes)
        if (is_misaligned(dag, &dag->graph, node))
            return true;
    return false;
}

// Both sizes are powers of two.
static NodeId load_in_pieces(Dag *dag, Access from, unsigned size, unsigned piece) {
    if (size == piece)
        return dag_load(dag, vt_integer(size * 8), from);
    NodeId low = load_in_pieces(dag, from, size / 2, piece);
    NodeId high = load_in_pieces(dag, dag_access_at(dag, from, size / 2), size / 2, piece);
    return dag_concatenate(dag, low, high);
}

// The predicate of the bytes that an access to a scalable vector of the type touches.
static NodeId active_bytes(Dag *dag, const Node *node, ValueType type, ValueType bytes) {
    if (node->opcode == OP_LOAD || node->opcode == OP_STORE)
        return dag_constant(dag, vt_with_width(bytes, 1), -1);
    NodeId predicate = node->operands[node->opcode == OP_LOAD_ACTIVE ? 1 : 2];
    NodeId mask = dag_unary(dag, OP_SEXT, vt_as_integer(type), predicate);
    return dag_compare_constant(dag, INT_NE, dag_bitcast(dag, bytes, mask), 0);
}

static NodeId access_as_bytes(Dag *dag, const Node *node, Access place, ValueType type) {
    ValueType bytes = vt_with_lanes(vt_with_width(type, 8), vt_bytes(type));
    NodeId active = active_bytes(dag, node, type, bytes);
    if (node->type != VT_VOID)
        return dag_bitcast(dag, type, dag_load_active(dag, bytes, place, active));
    dag_store_active(dag, place, dag_bitcast(dag, bytes, node->operands[1]), active);
    return dag->last_effect;
}

// Cuts a misaligned access into integer accesses as wide as its known alignment.
static NodeId rewrite_node(Rewriter *rewriter, NodeId old) {
    Dag *dag = rewriter->dag;
    if (!is_misaligned(dag, &rewriter->old, rewrite_old(rewriter, old)))
        return rewrite_copy(rewriter, old);
    unsigned size = access_size(&rewriter->old, rewrite_old(rewriter, old));
    Node node = rewrite_mapped(rewriter, old);
    Access place = {node.operands[0], node.variant, node.flags & NODE_VOLATILE};
    ValueType type = node.type == VT_VOID ? dag_type(dag, node.operands[1]) : node.type;
    if (vt_is_scalable(type))
        return access_as_bytes(dag, &node, place, type);
    unsigned piece = 1U << node.variant;
    if (node.opcode == OP_LOAD || node.opcode == OP_LOAD_U16) {
        NodeId bits = load_in_pieces(dag, place, size, piece);
        return node.opcode == OP_LOAD ? dag_bitcast(dag, node.type, bits)
                                      : dag_unary(dag, OP_ZEXT, node.type, bits);
    }
    NodeId bits = node.operands[1];
    bits = dag_bitcast(dag, vt_integer(vt_bits(dag_type(dag, bits))), bits);
    for (unsigned done = 0; done < size; done += piece)
        dag_store(dag, dag_access_at(dag, place, done),
                  dag_extract_bits(dag, bits, done * 8, piece * 8));
    return dag->last_effect;
}

void legalize_alignment(Dag *dag) {
    Rewriter rewriter = {.rewrite_node = rewrite_node};
    rewrite_begin(&rewriter, dag);
    rewrite_run(&rewriter);
}
