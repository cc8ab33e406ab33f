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
    uint8_t twice[2 * SHUFFLE_BYTES];
    memcpy(twice, bytes, SHUFFLE_BYTES);
    memcpy(twice + SHUFFLE_BYTES, bytes, SHUFFLE_BYTES);
    uint32_t size = selector->machine->form == FORM_WIDE ? sizeof twice : SHUFFLE_BYTES;
    const Symbol *symbol = machine_pool_constant(selector->machine, twice, size);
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
    uint8_t form = enter_form_of(selector, node);
    return leave_form(selector, form, x86_64_in_each_lane(selector, width, ~low_mask(width - 1)));
}

MachineOperand x86_64_magnitude_bits(Selector *selector, NodeId node) {
    unsigned width = vt_width(node_at(selector, node)->type);
    uint8_t form = enter_form_of(selector, node);
    return leave_form(selector, form, x86_64_in_each_lane(selector, width, low_mask(width - 1)));
}

MachineOperand x86_64_blend(Selector *selector, MachineOperand mask, MachineOperand where_set,
                            MachineOperand where_clear) {
    if (selector->features & FEATURE_AVX)
        return EMIT(selector->machine->form == FORM_WIDE ? I_YPBLENDVB : I_VPBLENDVB, where_clear,
                    where_set, mask);
    MachineOperand set = EMIT(I_ANDPS, where_set, mask);
    return EMIT(I_ORPS, EMIT(I_ANDNPS, mask, where_clear), set);
}

MachineOperand x86_64_blend_floats(Selector *selector, NodeId node, MachineOperand mask,
                                   MachineOperand where_set, MachineOperand where_clear) {
    if (!(selector->features & FEATURE_AVX))
        return x86_64_blend(selector, mask, where_set, where_clear);
    bool is_wide = vt_bits(node_at(selector, node)->type) > 128;
    return EMIT(is_wide ? I_YBLENDVPS : I_VBLENDVPS, where_clear, where_set, mask);
}

// ---- Fused products ----

// Takes a negation off the node, and says whether there was one.
static bool strip_negation(const Selector *selector, NodeId *node) {
    if (node_at(selector, *node)->opcode != OP_FNEG)
        return false;
    *node = node_at(selector, *node)->operands[0];
    return true;
}

static bool is_foldable_load(const Selector *selector, NodeId node) {
    return node_at(selector, node)->opcode == OP_LOAD && select_can_fold(selector, node);
}

// Whether the node's register can be overwritten with no need for a copy.
static bool dies_here(const Selector *selector, NodeId node) {
    return selector->use_counts[node] == 1 && node >= selector->block_start &&
           !opcode_is(node_at(selector, node)->opcode, OPCODE_FLOATING);
}

// Selects a fused multiply-add, choosing the variant that absorbs negations, overwrites an operand
// that dies, and folds a load. The opcode is computed from `first`, since the table lists a type's
// instructions by their signs, then by the order of their operands, then from a register and from
// memory, and last by their forms.
MachineOperand x86_64_multiply_add(Selector *selector, NodeId node, MachineOpcode first) {
    enum { ORDER_231, ORDER_213, ORDER_132, ORDER_COUNT };
    const Node *root = node_at(selector, node);
    NodeId a = root->operands[0], b = root->operands[1], c = root->operands[2];
    unsigned signs = 2U * (strip_negation(selector, &a) != strip_negation(selector, &b));
    signs += strip_negation(selector, &c);
    if (is_foldable_load(selector, a) ||
        (!is_foldable_load(selector, b) && !dies_here(selector, a)))
        SWAP(a, b);
    unsigned order = ORDER_231;
    NodeId operands[3] = {c, a, b};
    if ((!dies_here(selector, c) || is_foldable_load(selector, c)) && dies_here(selector, a)) {
        order = is_foldable_load(selector, b) ? ORDER_132 : ORDER_213;
        memcpy(operands, order == ORDER_132 ? (NodeId[]){a, c, b} : (NodeId[]){a, b, c},
               sizeof operands);
    }
    unsigned forms = vt_bytes(root->type) == ZMM_BYTES ? 1 : vt_is_vector(root->type) ? 3 : 2;
    MachineOpcode opcode = (MachineOpcode)(first + (signs * ORDER_COUNT + order) * 2 * forms);
    MachineOperand overwritten = select_register(selector, operands[0]);
    MachineOperand other = select_register(selector, operands[1]);
    bool is_direct = operands[2] == root->operands[0] || operands[2] == root->operands[1] ||
                     operands[2] == root->operands[2];
    if (!is_direct || !is_foldable_load(selector, operands[2]))
        return EMIT(opcode, overwritten, other, select_register(selector, operands[2]));
    OperandGroup address = x86_64_address(selector, node_at(selector, operands[2])->operands[0]);
    return EMIT(opcode + forms, overwritten, other, GROUP_OPERANDS(address));
}

// ---- Products. pmuludq multiplies the low halves of 64-bit lanes. ----

// A register whose lanes have the node's low halves, and zeros above them if it `clears`.
static MachineOperand low_words(Selector *selector, NodeId id, bool clears) {
    const Node *node = node_at(selector, id);
    if (node->opcode != OP_SEXT_LOW && node->opcode != OP_SEXT_HIGH) {
        MachineOperand whole = select_register(selector, id);
        return clears && !select_fits_unsigned(selector, id, 16)
                   ? EMIT(I_PAND, whole, x86_64_in_each_lane(selector, 32, UINT16_MAX))
                   : whole;
    }
    MachineOperand words = select_register(selector, node->operands[0]);
    MachineOperand upper =
        clears ? machine_emit(selector->machine, I_XMM_ZERO, operand_none())->operands[0] : words;
    return EMIT(node->opcode == OP_SEXT_LOW ? I_PUNPCKLW : I_PUNPCKHW, words, upper);
}

MachineOperand x86_64_multiply_dwords(Selector *selector, NodeId a, NodeId b) {
    // pmaddwd adds the signed products of the halves, and that of the high ones is made zero.
    if (dag_sign_bits(selector->dag, a) > 16 && dag_sign_bits(selector->dag, b) > 16) {
        if (select_fits_unsigned(selector, a, 16))
            SWAP(a, b);
        MachineOperand first = low_words(selector, a, false);
        return EMIT(I_PMADDWD, first, low_words(selector, b, true));
    }
    MachineOperand left = select_register(selector, a), right = select_register(selector, b);
    MachineOperand left_odd = permute(selector, left, LANES(1, 1, 3, 3));
    MachineOperand right_odd = node_at(selector, b)->opcode == OP_CONST
                                   ? right
                                   : permute(selector, right, LANES(1, 1, 3, 3));
    MachineOperand even = permute(selector, EMIT(I_PMULUDQ, left, right), LANES(0, 2, 2, 3));
    MachineOperand odd = permute(selector, EMIT(I_PMULUDQ, left_odd, right_odd), LANES(0, 2, 2, 3));
    return EMIT(I_PUNPCKLD, even, odd);
}

// The low byte of a product of words depends only on their low bytes.
MachineOperand x86_64_multiply_bytes(Selector *selector, NodeId node) {
    MachineOperand a = select_register(selector, node_at(selector, node)->operands[0]);
    MachineOperand b = select_register(selector, node_at(selector, node)->operands[1]);
    uint8_t form = enter_form_of(selector, node);
    MachineOperand low_bytes = x86_64_in_each_lane(selector, 16, UINT8_MAX);
    MachineOperand even = EMIT(I_PAND, EMIT(I_PMULLW, a, b), low_bytes);
    MachineOperand odd_of_a = shift(selector, I_PSRLWi, a, 8);
    MachineOperand odd = EMIT(I_PMULLW, odd_of_a, EMIT(I_PANDN, low_bytes, b));
    return leave_form(selector, form, EMIT(I_POR, even, odd));
}

// A register whose lanes have the same low halves as the node's. A shuffle needs no copy before it.
static MachineOperand low_dwords(Selector *selector, NodeId id) {
    const Node *node = node_at(selector, id);
    if (node->opcode == OP_LSHR_ALL && dag_is_value(selector->dag, node->operands[1], 32) &&
        !(selector->features & FEATURE_AVX))
        return permute(selector, select_register(selector, node->operands[0]), LANES(1, 1, 3, 3));
    return select_register(selector, select_low_bits(selector, id, 32));
}

static MachineOperand high_halves(Selector *selector, NodeId node, MachineOperand whole) {
    const Node *factor = node_at(selector, node);
    if (factor->opcode == OP_CONST)
        return x86_64_in_each_lane(selector, 64, node_unsigned(factor) >> 32);
    return permute(selector, whole, LANES(1, 1, 3, 3));
}

// Multiplies lanes of 64 bits from products of their 32-bit halves: low * low, plus the two cross
// terms shifted up by 32. A cross term is left out if its high half is known to be zero.
MachineOperand x86_64_multiply_qwords(Selector *selector, NodeId node) {
    const NodeId *factors = node_at(selector, node)->operands;
    MachineOperand low[2];
    bool is_short[2], is_signed = selector->features & FEATURE_SSE4_1;
    for (int side = 0; side < 2; side++) {
        is_short[side] = select_fits_unsigned(selector, factors[side], 32);
        is_signed &= dag_sign_bits(selector->dag, factors[side]) > 32;
        low[side] = is_short[side] ? low_dwords(selector, factors[side])
                                   : select_register(selector, factors[side]);
    }
    uint8_t form = enter_form_of(selector, node);
    if (is_signed)
        return leave_form(selector, form, EMIT(I_PMULDQ, low[0], low[1]));
    MachineOperand cross = operand_none();
    for (int side = 0; side < 2; side++) {
        if (is_short[side])
            continue;
        MachineOperand term =
            EMIT(I_PMULUDQ, high_halves(selector, factors[side], low[side]), low[!side]);
        cross = cross.kind == OPERAND_NONE ? term : EMIT(I_PADDQ, cross, term);
    }
    MachineOperand product = EMIT(I_PMULUDQ, low[0], low[1]);
    if (cross.kind != OPERAND_NONE)
        product = EMIT(I_PADDQ, product, shift(selector, I_PSLLQi, cross, 32));
    return leave_form(selector, form, product);
}

// ---- Extending, with SSE4.1 ----

// The load that gives at least the first `bytes` of the vector and can be folded, or NO_NODE.
static NodeId load_of_first_bytes(const Selector *selector, NodeId id, unsigned bytes) {
    for (; select_can_fold(selector, id);) {
        const Node *node = node_at(selector, id);
        if (node->opcode == OP_LOAD || node->opcode == OP_LOAD_U16)
            return (node->opcode == OP_LOAD ? vt_bytes(node->type) : 2) >= bytes ? id : NO_NODE;
        if (node->opcode == OP_BITCAST)
            id = node->operands[0];
        else if (node->opcode == OP_INSERT_LANE && vt_width(node->type) >= 8 * bytes &&
                 dag_is_value(selector->dag, node->operands[2], 0))
            id = node->operands[1];
        else
            break;
    }
    return NO_NODE;
}

// Selects pmovzx or pmovsx. One instruction does a whole chain of extensions, and may fold a load.
MachineOperand x86_64_extend(Selector *selector, NodeId node) {
    // By the log2 of the bytes in a lane, before and after; each from xmm, to ymm and from memory.
#define FORMS(NAME) \
    { I_##NAME, I_Y##NAME, I_##NAME##m }
#define WIDTHS(X)                                                                       \
    {                                                                                   \
        {[1] = FORMS(PMOV##X##BW), FORMS(PMOV##X##BD), FORMS(PMOV##X##BQ)},             \
            {[2] = FORMS(PMOV##X##WD), FORMS(PMOV##X##WQ)}, {[3] = FORMS(PMOV##X##DQ)}, \
    }
    static const MachineOpcode opcodes[2][3][4][3] = {WIDTHS(ZX), WIDTHS(SX)};
    const Node *root = node_at(selector, node);
    bool is_signed = root->opcode == OP_SEXT_LOW || root->opcode == OP_SEXT_ALL;
    NodeId source = root->operands[0];
    bool is_alone = true;
    while (node_at(selector, source)->opcode == (is_signed ? OP_SEXT_LOW : OP_ZEXT_LOW)) {
        is_alone &= selector->use_counts[source] == 1;
        source = node_at(selector, source)->operands[0];
    }
    unsigned from = vt_width(node_at(selector, source)->type) / 8;
    const MachineOpcode *forms =
        opcodes[is_signed][floor_log2(from)][floor_log2(vt_width(root->type) / 8)];
    NodeId load = load_of_first_bytes(selector, source, from * vt_lanes(root->type));
    if (!load || !is_alone)
        return EMIT(forms[vt_bits(root->type) > 128], select_register(selector, source));
    OperandGroup address = x86_64_address(selector, node_at(selector, load)->operands[0]);
    uint8_t form = enter_form_of(selector, node);
    return leave_form(selector, form, EMIT(forms[2], GROUP_OPERANDS(address)));
}

// ---- Narrowing. The instructions saturate, so each lane is first brought into range. ----

static bool is_undefined(const Selector *selector, NodeId node) {
    return node_at(selector, node)->opcode == OP_UNDEF;
}

static bool fits_signed_half(const Selector *selector, NodeId node) {
    return dag_sign_bits(selector->dag, node) > vt_width(node_at(selector, node)->type) / 2;
}

static MachineOperand in_range_of_pack(Selector *selector, NodeId node, MachineOperand lanes,
                                       MachineOpcode pack) {
    if (pack == I_PACKUSWB && !select_fits_unsigned(selector, node, 8))
        return EMIT(I_PAND, lanes, x86_64_in_each_lane(selector, 16, UINT8_MAX));
    if (pack == I_PACKUSDW && !select_fits_unsigned(selector, node, 16))
        return EMIT(I_PAND, lanes, x86_64_in_each_lane(selector, 32, UINT16_MAX));
    if (pack == I_PACKSSDW && !fits_signed_half(selector, node))
        return shift(selector, I_PSRADi, shift(selector, I_PSLLDi, lanes, 16), 16);
    return lanes;
}

// Packs two vectors into one. A 256-bit pack works within each half, so its middle quarters then
// have to be swapped.
MachineOperand x86_64_pack(Selector *selector, MachineOpcode pack, MachineOperand low,
                           MachineOperand high) {
    MachineOperand packed = EMIT(pack, low, high, operand_immediate(LANES(0, 2, 0, 2)));
    bool is_wide = selector->machine->classes.items[packed.index] == CLASS_YMM;
    return is_wide ? EMIT(I_PERMPD, packed, operand_immediate(LANES(0, 2, 1, 3))) : packed;
}

MachineOperand x86_64_narrow(Selector *selector, NodeId low, NodeId high) {
    unsigned width = vt_width(node_at(selector, low)->type);
    if (is_undefined(selector, high))
        high = low;
    bool is_signed = fits_signed_half(selector, low) && fits_signed_half(selector, high);
    MachineOpcode pack = I_SHUFPS;
    if (width == 16)
        pack = is_signed ? I_PACKSSWB : I_PACKUSWB;
    else if (width == 32)
        pack = is_signed || !(selector->features & FEATURE_SSE4_1) ? I_PACKSSDW : I_PACKUSDW;
    MachineOperand first = select_register(selector, low), second = select_register(selector, high);
    if (node_at(selector, low)->type == VT_V2I64 && high == low)
        return permute(selector, first, LANES(0, 2, 0, 2));
    uint8_t form = enter_form_of(selector, low);
    first = in_range_of_pack(selector, low, first, pack);
    second = high == low ? first : in_range_of_pack(selector, high, second, pack);
    return leave_form(selector, form, x86_64_pack(selector, pack, first, second));
}

// ---- Insertion ----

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
