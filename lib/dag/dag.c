// The bits of constant nodes, and the lists that hold a node's operands.
#include "dag/dag.h"

// Bits of a `const`, which repeats its sign within a lane and its lane within a vector.
static uint64_t splat_bits(const Node *node, unsigned start, unsigned width) {
    unsigned lane_width = vt_width(node->type);
    uint64_t bits = 0;
    for (unsigned done = 0; done < width;) {
        unsigned at = (start + done) % lane_width;
        unsigned taken = MIN(width - done, lane_width - at);
        bits |= ((uint64_t)(node->value >> MIN(at, 63)) & low_mask(taken)) << done;
        done += taken;
    }
    return bits;
}

uint64_t node_constant_bits(const Node *node, unsigned start, unsigned width) {
    unsigned bits = vt_bits(node->type);
    if (start >= bits)
        return 0;
    width = MIN(width, bits - start);
    return node->opcode == OP_CONST ? splat_bits(node, start, width)
                                    : words_extract(node->words, start, width);
}

NodeList *dag_new_list(Dag *dag, uint32_t count) {
    NodeList *list = arena_allocate(dag->arena, sizeof(NodeList) + count * sizeof(NodeId));
    list->count = count;
    return list;
}
