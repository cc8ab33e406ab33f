// Vector operations that SSE2 does in several steps, chosen by what is known of the operands.
#include "x86_64/rules.h"

static MachineOperand permute(Selector *selector, MachineOperand vector, int lanes) {
    return EMIT(I_PSHUFD, vector, operand_immediate(lanes));
}

static MachineOperand shift(Selector *selector, MachineOpcode opcode, MachineOperand vector,
                            int count) {
    return EMIT(opcode, vector, operand_immediate(count));
}

MachineOperand x86_64_vector_constant(Selector *selector, const void *bytes) {
    const Symbol *symbol = machine_pool_constant(selector->machine, bytes, 16);
    return EMIT(I_MOVUPS_POOL, operand_symbol(symbol, 0));
}

MachineOperand x86_64_in_each_lane(Selector *selector, unsigned width, uint64_t bits) {
    uint64_t words[2] = {0, 0};
    for (unsigned start = 0; start < 128; start += width)
        words_deposit(words, start, width, bits);
    return x86_64_vector_constant(selector, words);
}

MachineOperand x86_64_sign_bits(Selector *selector, NodeId node) {
    unsigned width = vt_width(node_at(selector, node)->type);
    return x86_64_in_each_lane(selector, width, ~low_mask(width - 1));
}

MachineOperand x86_64_magnitude_bits(Selector *selector, NodeId node) {
    unsigned width = vt_width(node_at(selector, node)->type);
    return x86_64_in_each_lane(selector, width, low_mask(width - 1));
}

MachineOperand x86_64_blend(Selector *selector, MachineOperand mask, MachineOperand where_set,
                            MachineOperand where_clear) {
    MachineOperand set = EMIT(I_ANDPS, where_set, mask);
    return EMIT(I_ORPS, EMIT(I_ANDNPS, mask, where_clear), set);
}

// ---- Products. pmuludq multiplies the low halves of 64-bit lanes. ----

MachineOperand x86_64_multiply_dwords(Selector *selector, NodeId a, NodeId b) {
    MachineOperand left = select_register(selector, a), right = select_register(selector, b);
    // pmaddwd adds the signed products of the halves, and that of the high ones is zero.
    bool a_is_short = x86_64_fits_bits(selector, a, 15),
         b_is_short = x86_64_fits_bits(selector, b, 15);
    if ((a_is_short && dag_sign_bits(selector->dag, b) > 16) ||
        (b_is_short && dag_sign_bits(selector->dag, a) > 16))
        return EMIT(I_PMADDWD, left, right);

    MachineOperand left_odd = permute(selector, left, LANES(1, 1, 3, 3));
    MachineOperand right_odd = node_at(selector, b)->opcode == OP_CONST
                                   ? right
                                   : permute(selector, right, LANES(1, 1, 3, 3));
    MachineOperand even = permute(selector, EMIT(I_PMULUDQ, left, right), LANES(0, 2, 2, 3));
    MachineOperand odd = permute(selector, EMIT(I_PMULUDQ, left_odd, right_odd), LANES(0, 2, 2, 3));
    return EMIT(I_PUNPCKLD, even, odd);
}

// A register whose lanes have the same low halves as the node's.
static MachineOperand low_halves(Selector *selector, NodeId node) {
    return x86_64_low_bits(selector, node, UINT32_MAX);
}

static MachineOperand high_halves(Selector *selector, NodeId node) {
    const Node *factor = node_at(selector, node);
    if (factor->opcode == OP_CONST)
        return x86_64_in_each_lane(selector, 64, node_unsigned(factor) >> 32);
    return permute(selector, select_register(selector, node), LANES(1, 1, 3, 3));
}

MachineOperand x86_64_multiply_qwords(Selector *selector, NodeId a, NodeId b) {
    NodeId factors[2] = {a, b};
    MachineOperand low[2] = {low_halves(selector, a), low_halves(selector, b)};
    MachineOperand cross = operand_none();
    for (int side = 0; side < 2; side++) {
        if (x86_64_fits_bits(selector, factors[side], 32))
            continue;
        MachineOperand term = EMIT(I_PMULUDQ, high_halves(selector, factors[side]), low[!side]);
        cross = cross.kind == OPERAND_NONE ? term : EMIT(I_PADDQ, cross, term);
    }
    MachineOperand product = EMIT(I_PMULUDQ, low[0], low[1]);
    if (cross.kind == OPERAND_NONE)
        return product;
    return EMIT(I_PADDQ, product, shift(selector, I_PSLLQi, cross, 32));
}

// ---- Narrowing. The instructions saturate, so each lane is first brought into range. ----

static bool fits_signed_half(const Selector *selector, NodeId node) {
    return dag_sign_bits(selector->dag, node) > vt_width(node_at(selector, node)->type) / 2;
}

static MachineOperand in_range_of_pack(Selector *selector, NodeId node, MachineOpcode pack) {
    MachineOperand lanes = select_register(selector, node);
    if (pack == I_PACKUSWB && !x86_64_fits_bits(selector, node, 8))
        return EMIT(I_PAND, lanes, x86_64_in_each_lane(selector, 16, UINT8_MAX));
    if (pack == I_PACKSSDW && !fits_signed_half(selector, node))
        return shift(selector, I_PSRADi, shift(selector, I_PSLLDi, lanes, 16), 16);
    return lanes;
}

MachineOperand x86_64_narrow(Selector *selector, NodeId low, NodeId high) {
    ValueType type = node_at(selector, low)->type;
    MachineOpcode pack = type == VT_V2I64 ? I_SHUFPS : I_PACKSSDW;
    if (type == VT_V8I16)
        pack = fits_signed_half(selector, low) && fits_signed_half(selector, high) ? I_PACKSSWB
                                                                                   : I_PACKUSWB;
    MachineOperand first = in_range_of_pack(selector, low, pack);
    MachineOperand second = high == low ? first : in_range_of_pack(selector, high, pack);
    return EMIT(pack, first, second, operand_immediate(LANES(0, 2, 0, 2)));
}

// ---- Insertion ----

static bool is_undefined(const Selector *selector, NodeId node) {
    return node_at(selector, node)->opcode == OP_UNDEF;
}

// pinsrw replaces two bytes, so the other one is taken from the vector, or from the insertion that
// put it there.
MachineOperand x86_64_insert_byte(Selector *selector, NodeId vector, NodeId byte, int64_t lane) {
    const Node *before = node_at(selector, vector);
    MachineOperand place = operand_immediate(lane / 2), word, into;
    MachineOperand value = select_register(selector, byte);
    if (before->opcode == OP_INSERT_LANE &&
        node_at(selector, before->operands[2])->value == (lane ^ 1)) {
        MachineOperand low = select_register(selector, before->operands[1]);
        if (!is_odd(lane))
            SWAP(low, value);
        word = EMIT(I_OR32, shift(selector, I_SHL32i, value, 8), EMIT(I_ZEXT8, low));
        if (lane < 2 && is_undefined(selector, before->operands[0]))
            return EMIT(I_TO_XMM32, word);
        into = select_register(selector, before->operands[0]);
    } else {
        into = select_register(selector, vector);
        MachineOperand kept = EMIT(I_AND32i, EMIT(I_PEXTRW, into, place),
                                   operand_immediate(is_odd(lane) ? 0xff : 0xff00));
        value = is_odd(lane) ? shift(selector, I_SHL32i, value, 8) : EMIT(I_ZEXT8, value);
        word = EMIT(I_OR32, kept, value);
    }
    return EMIT(I_PINSRW, into, word, place);
}

// Whether the node is made by inserting lanes below `lane`, and no others, into nothing.
static bool has_only_lanes_below(const Selector *selector, NodeId node, int64_t lane) {
    for (const Node *insertion; (insertion = node_at(selector, node))->opcode == OP_INSERT_LANE;
         node = insertion->operands[0]) {
        int64_t inserted = node_at(selector, insertion->operands[2])->value;
        if (inserted >= lane)
            return false;
        lane = inserted;
    }
    return is_undefined(selector, node);
}

static MachineOperand scalar_in_vector(Selector *selector, NodeId scalar) {
    MachineOperand value = select_register(selector, scalar);
    return node_at(selector, scalar)->type == VT_I32 ? EMIT(I_TO_XMM32, value) : value;
}

MachineOperand x86_64_insert_dword(Selector *selector, NodeId vector, NodeId scalar, int64_t lane) {
    const Node *before = node_at(selector, vector);
    MachineOperand value = scalar_in_vector(selector, scalar);
    if (lane == 3 && before->opcode == OP_INSERT_LANE &&
        node_at(selector, before->operands[2])->value == 2) {
        MachineOperand third = scalar_in_vector(selector, before->operands[1]);
        MachineOperand high = EMIT(I_UNPCKLPS, third, value);
        return EMIT(I_UNPCKLPD, select_register(selector, before->operands[0]), high);
    }
    MachineOperand into = select_register(selector, vector);
    if (lane == 0)
        return EMIT(I_MOVSS, into, value);
    if (lane < 3 && has_only_lanes_below(selector, vector, lane))
        return EMIT(lane == 1 ? I_UNPCKLPS : I_UNPCKLPD, into, value);

    // Pair the new lane with its neighbour, then join that half to the other.
    int neighbour = (int)lane ^ 1;
    MachineOperand pair = EMIT(I_SHUFPS, value, into, operand_immediate(LANES(0, 0, neighbour, 0)));
    if (lane == 1)
        return EMIT(I_SHUFPS, pair, into, operand_immediate(LANES(2, 0, 2, 3)));
    return EMIT(I_SHUFPS, into, pair,
                operand_immediate(lane == 2 ? LANES(0, 1, 0, 2) : LANES(0, 1, 2, 0)));
}
