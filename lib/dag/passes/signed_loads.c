// Each user of a narrow load says how it reads the value.
#include "dag/passes/signed_loads.h"

typedef enum Reading { READS_EITHER_WAY, READS_SIGNED, READS_UNSIGNED } Reading;

// Whether the operation takes its operands to be signed, unsigned, or neither.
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

// An i32 is used as it is, so only its extensions to 64 bits have a say. Its load is marked if they
// are all by the sign.
static void vote_on_word(Node *load, const Node *extension, uint8_t *readings) {
    *readings |= reading_of(extension);
    load->flags &= (uint16_t)~NODE_SIGNED_LOAD;
    if (*readings == READS_SIGNED)
        load->flags |= NODE_SIGNED_LOAD;
}

// A narrower load is marked once two users have read it as signed, and for as long as none reads it
// as unsigned. `readings` has the set of Reading so far for each node.
static void vote_on_loads(Node *nodes, const Node *user, uint8_t *readings) {
    Reading reading = reading_of(user);
    for (unsigned i = 0; reading && i < opcode_info[user->opcode].operand_count; i++) {
        Node *load = &nodes[user->operands[i]];
        if (load->opcode == OP_LOAD && load->type == VT_I32 && user->type == VT_I64)
            vote_on_word(load, user, &readings[user->operands[i]]);
        if (load->opcode != OP_LOAD || (load->type != VT_I8 && load->type != VT_I16))
            continue;
        uint8_t before = readings[user->operands[i]];
        readings[user->operands[i]] |= reading;
        load->flags &= (uint16_t)~NODE_SIGNED_LOAD;
        if (before == READS_SIGNED && reading == READS_SIGNED)
            load->flags |= NODE_SIGNED_LOAD;
    }
}

void mark_signed_loads(Dag *dag) {
    Node *nodes = dag->graph.nodes.items;
    uint8_t *readings = arena_zeroed(dag->arena, uint8_t, dag->graph.nodes.count);
    for (NodeId id = 1, end = dag->graph.nodes.count; id < end; id++)
        vote_on_loads(nodes, &nodes[id], readings);
}
