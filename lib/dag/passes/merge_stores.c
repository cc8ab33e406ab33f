// Store merging. Each merger fits in the two nodes that are there, so the graph is not copied.
#include "dag/passes/merge_stores.h"
#include "dag/legality.h"

// How far back a store looks for its neighbour.
enum { STORE_WINDOW = 24 };

// A store of a few bytes, at an offset from a node or from a floating node's start.
typedef struct SmallStore {
    Node base;
    int64_t offset;
    unsigned bytes;
    NodeId source;  // NO_NODE for a constant
    NodeId shifted; // the source, shifted right by `bits`
    uint64_t bits;  // or the constant
} SmallStore;

static bool describe_value(const Node *nodes, const Node *value, SmallStore *described) {
    if (value->opcode == OP_CONST) {
        described->bits = node_unsigned(value);
        return true;
    }
    if (value->opcode != OP_TRUNC)
        return false;
    const Node *shift = &nodes[described->source = described->shifted = value->operands[0]];
    if (shift->opcode == OP_LSHR && nodes[shift->operands[1]].opcode == OP_CONST) {
        described->source = shift->operands[0];
        described->bits = node_unsigned(&nodes[shift->operands[1]]);
    }
    return true;
}

// False unless the node is a plain store of a small constant, or of some bytes of a wider integer.
static bool describe_store(const Node *nodes, const Node *store, SmallStore *described) {
    if (store->opcode != OP_STORE || store->flags)
        return false;
    const Node *value = &nodes[store->operands[1]], *address = &nodes[store->operands[0]];
    if (value->type != VT_I8 && value->type != VT_I16 && value->type != VT_I32 &&
        (value->type != VT_F32 || value->opcode != OP_CONST))
        return false;
    *described = (SmallStore){{.operands = {store->operands[0]}}, .bytes = vt_bytes(value->type)};
    if (address->opcode == OP_SLOT || address->opcode == OP_SYMBOL) {
        described->base = *address;
        SWAP(described->base.offset, described->offset);
    } else if (address->opcode == OP_ADD && nodes[address->operands[1]].opcode == OP_CONST) {
        described->base.operands[0] = address->operands[0];
        described->offset = nodes[address->operands[1]].value;
    }
    return describe_value(nodes, value, described);
}

// The last node before this one that touches memory or ends a block, if it is near.
static NodeId previous_access(const Node *nodes, NodeId id) {
    for (int seen = 0; seen < STORE_WINDOW && --id != NO_NODE; seen++)
        if (opcode_is(nodes[id].opcode, OPCODE_EFFECT | OPCODE_READS | OPCODE_TERMINATOR))
            return id;
    return NO_NODE;
}

// Makes the value that stands for both. False if that would be no gain.
static bool join_values(const Node *nodes, const SmallStore *low, const SmallStore *high,
                        Node *joint) {
    unsigned width = low->bytes * 8;
    ValueType type = vt_integer(2 * width);
    if (low->source || high->source) {
        Opcode opcode = nodes[low->source].type == type ? OP_BITCAST : OP_TRUNC;
        *joint = (Node){.opcode = opcode, .type = type, .operands = {low->shifted}};
        return low->source == high->source && high->bits == low->bits + width &&
               nodes[low->source].type >= type;
    }
    int64_t value = sign_extend(low->bits | high->bits << width, 2 * width);
    *joint = (Node){.opcode = OP_CONST, .type = type, .value = value};
    // A wider constant that is not small may take more instructions than the merger saves.
    return type != VT_I64 || fits_signed(value, 32) || low->bits != high->bits;
}

// The later of two adjacent stores does the work of both, and the earlier becomes its value.
static bool merge_with_previous(const Dag *dag, Node *nodes, NodeId later) {
    SmallStore low, high;
    if (!describe_store(nodes, &nodes[later], &high))
        return false;
    NodeId earlier = previous_access(nodes, later), lower = earlier;
    if (!describe_store(nodes, &nodes[earlier], &low) || low.bytes != high.bytes ||
        low.base.opcode != high.base.opcode || low.base.value != high.base.value)
        return false;
    if (high.offset < low.offset) {
        SWAP(low, high);
        lower = later;
    }
    if (dag_needs_alignment(dag) && UINT64_C(1) << nodes[lower].variant <= low.bytes)
        return false;
    Node joint;
    if ((uint64_t)high.offset - (uint64_t)low.offset != low.bytes || low.shifted > earlier ||
        low.bytes == vt_bytes(dag->pointer_type) || !join_values(nodes, &low, &high, &joint))
        return false;
    nodes[later] =
        (Node){OP_STORE, nodes[lower].variant, .operands = {nodes[lower].operands[0], earlier}};
    nodes[earlier] = joint;
    return true;
}

void merge_stores(Dag *dag) {
    Node *nodes = dag->graph.nodes.items;
    for (NodeId id = 1, end = dag->graph.nodes.count; id < end; id++)
        while (nodes[id].opcode == OP_STORE && merge_with_previous(dag, nodes, id))
            continue;
}
