// These changes all fit in the nodes that are there, so the graph is not copied.
#include "dag/combine.h"

// How far back a store looks for its neighbour.
enum { STORE_WINDOW = 24 };

// ---- Extending loads ----

typedef enum Reading { READS_EITHER_WAY, READS_SIGNED, READS_UNSIGNED } Reading;

static Reading reading_of(const Node *user) {
    switch (user->opcode) {
    case OP_SEXT:
    case OP_SITOFP:
    case OP_ASHR:
    case OP_SDIV:
    case OP_SREM:
    case OP_SMIN:
    case OP_SMAX: return READS_SIGNED;
    case OP_ZEXT:
    case OP_UITOFP:
    case OP_LSHR:
    case OP_UDIV:
    case OP_UREM:
    case OP_UMIN:
    case OP_UMAX: return READS_UNSIGNED;
    case OP_ICMP:
        return int_predicate_is_equality(user->variant) ? READS_EITHER_WAY
               : int_predicate_is_signed(user->variant) ? READS_SIGNED
                                                        : READS_UNSIGNED;
    default: return READS_EITHER_WAY;
    }
}

// A narrow load whose users want its sign is extended once, as it is loaded, and not by each.
static void vote_on_loads(Node *nodes, const Node *user, uint8_t *readings) {
    Reading reading = reading_of(user);
    for (unsigned i = 0; reading && i < opcode_info[user->opcode].operand_count; i++) {
        Node *load = &nodes[user->operands[i]];
        if (load->opcode != OP_LOAD || (load->type != VT_I8 && load->type != VT_I16))
            continue;
        uint8_t before = readings[user->operands[i]];
        readings[user->operands[i]] |= reading;
        load->flags &= (uint16_t)~NODE_SIGNED_LOAD;
        if (before == READS_SIGNED && reading == READS_SIGNED)
            load->flags |= NODE_SIGNED_LOAD;
    }
}

// ---- Merging stores ----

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

void combine(Dag *dag) {
    if (!machine_applies(dag->machine, OPTIMIZE_COMBINING))
        return;
    Node *nodes = dag->graph.nodes.items;
    uint8_t *readings = arena_zeroed(dag->arena, uint8_t, dag->graph.nodes.count);
    for (NodeId id = 1; id < dag->graph.nodes.count; id++) {
        vote_on_loads(nodes, &nodes[id], readings);
        while (merge_with_previous(dag, nodes, id))
            continue;
    }
}
