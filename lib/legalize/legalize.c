// The order of the legaliser's rounds, and what becomes of an operation that the target lacks.
#include "legalize/scalar/integers.h"

// Each round takes every operation a step down, and no way down is nearly this long.
enum { MOST_ROUNDS = 64 };

static NodeId select_by_branches(Dag *dag, const Node *node) {
    BlockId join = dag_new_block(dag);
    dag_unary(dag, OP_BRANCH, VT_VOID, node->operands[0]);
    for (unsigned side = 1; side <= 2; side++) {
        dag_add_argument(dag, node->operands[side]);
        dag_add_edge(dag, join, EDGE_ORDINARY, 0.5F);
    }
    dag_begin_block(dag, join);
    return dag_parameter(dag, node->type);
}

// Integers may be accessed at any alignment.
static NodeId access_as_integer(Dag *dag, const Node *node) {
    Access place = {node->operands[0], node->variant, node->flags};
    if (node->opcode == OP_LOAD)
        return dag_bitcast(dag, node->type, dag_load(dag, vt_integer(vt_bits(node->type)), place));
    ValueType bits = vt_integer(vt_bits(dag_type(dag, node->operands[1])));
    dag_store(dag, place, dag_bitcast(dag, bits, node->operands[1]));
    return NO_NODE;
}

NodeId expand_scalar_operation(Dag *dag, const Node *node) {
    bool involves_floats = vt_is_float(node->type) || vt_is_float(dag_type(dag, node->operands[0]));
    NodeId result =
        involves_floats ? expand_float_operation(dag, node) : expand_integer_operation(dag, node);
    if (!result)
        result = expand_to_library_call(dag, node);
    if (result)
        return result;
    Buffer what = {.arena = dag->arena};
    buffer_format(&what, "the operation %s on ", opcode_names[node->opcode]);
    vt_print(&what, dag_type(dag, node->operands[0]));
    buffer_char(&what, '\0');
    dag_unsupported(dag, what.bytes);
}

NodeId expand_illegal_operation(Dag *dag, const Node *node) {
    switch (node->opcode) {
    case OP_SELECT: return select_by_branches(dag, node);
    case OP_LOAD:
    case OP_STORE: return access_as_integer(dag, node);
    default: return expand_scalar_operation(dag, node);
    }
}

static NodeId expand_if_unsplittable(Rewriter *rewriter, NodeId old) {
    if (integer_round_handles(rewriter->dag, &rewriter->old, rewrite_old(rewriter, old)))
        return rewrite_copy(rewriter, old);
    Node node = rewrite_mapped(rewriter, old);
    return expand_scalar_operation(rewriter->dag, &node);
}

// The integer round knows only the basic operations on illegal integers. This round puts the others
// in those terms first, still on the illegal type. False if there were none.
static bool expand_unsplittable_operations(Dag *dag) {
    const Node *node = dag->graph.nodes.items;
    const Node *end = node + dag->graph.nodes.count;
    while (node < end &&
           (opcode_is(node->opcode, OPCODE_CORE) || integer_round_handles(dag, &dag->graph, node)))
        node++;
    if (node == end)
        return false;
    Rewriter rewriter = {.rewrite_node = expand_if_unsplittable};
    rewrite_begin(&rewriter, dag);
    rewrite_run(&rewriter);
    return true;
}

static _Noreturn void report_survivor(Dag *dag) {
    NodeId id = 1;
    while (id + 1 < dag->graph.nodes.count && !dag_illegality(dag, dag_at(dag, id)))
        id++;
    Buffer type = {.arena = dag->arena};
    vt_print(&type, dag_type(dag, id));
    fail_internally(dag->arena->failure, machine_location(dag->machine, dag->graph.origins[id]),
                    "%s.%s cannot be legalised", opcode_names[dag_at(dag, id)->opcode],
                    buffer_terminated(&type));
}

static void legalize_types_and_operations(Dag *dag) {
    bool integers_are_due = true;
    for (int round = 0; dag->illegal || integers_are_due; round++) {
        if (round == MOST_ROUNDS)
            report_survivor(dag);
        integers_are_due = true;
        if (dag->illegal & ILLEGAL_SCALABLE) {
            legalize_scalable_vectors(dag);
        } else if (dag->illegal & ILLEGAL_VECTOR) {
            legalize_vectors(dag);
        } else if (dag->illegal & ILLEGAL_FLOAT) {
            legalize_floats(dag);
        } else if (!(dag->illegal & ILLEGAL_INTEGER) || !expand_unsplittable_operations(dag)) {
            legalize_integers(dag);
            integers_are_due = false;
        }
    }
}

void legalize(Dag *dag) {
    legalize_types_and_operations(dag);
    if (LIKELY(!dag_needs_alignment(dag)) || !has_misaligned_access(dag))
        return;
    legalize_alignment(dag);
    legalize_types_and_operations(dag);
    if (has_misaligned_access(dag))
        fail_internally(dag->arena->failure, NO_LOCATION, "an access is still misaligned");
}
