// NEON's constants and shuffles.
#include "arm/rules.h"
#include "arm_common/shuffle.h"

#define EMIT(opcode, ...) machine_emit_value(selector->machine, opcode, __VA_ARGS__)

// ---- Constants ----

static MachineOperand from_pool(Selector *selector, const void *bytes) {
    const Symbol *symbol = machine_pool_constant(selector->machine, bytes, SHUFFLE_BYTES);
    return EMIT(I_QPOOL, arm_address_of(selector->machine, operand_symbol(symbol, 0)));
}

static MachineOperand from_words(Selector *selector, const uint64_t *words) {
    if (words[0] != words[1])
        return from_pool(selector, words);
    ShiftedByte form = as_shifted_byte(words[0]);
    if (form.lane_width) {
        uint64_t lane = (form.is_inverted ? ~words[0] : words[0]) & low_mask(form.lane_width);
        return EMIT(form.is_inverted ? I_QMVNi : I_QMOVi, operand_immediate(form.lane_width),
                    operand_immediate((int64_t)lane));
    }
    if (is_byte_mask(words[0]))
        return EMIT(I_QMOVi, operand_immediate(64), operand_immediate((int64_t)words[0]));
    if (words[0] == replicate(words[0], 32))
        return EMIT(I_QDUP32, arm_constant(selector, (int32_t)words[0]));
    return from_pool(selector, words);
}

MachineOperand arm_vector_constant(Selector *selector, NodeId node) {
    const Node *constant = node_at(selector, node);
    uint64_t words[2] = {node_constant_bits(constant, 0, 64), node_constant_bits(constant, 64, 64)};
    return from_words(selector, words);
}

MachineOperand arm_in_each_lane(Selector *selector, int64_t value, unsigned width) {
    uint64_t words[2] = {0, 0};
    for (unsigned start = 0; start < 128; start += width)
        words_deposit(words, start, width, (uint64_t)value);
    return from_words(selector, words);
}

// ---- Shuffles ----

// Each row has an instruction for lanes of 1, 2 and 4 bytes.
#define SIZES(NAME) \
    { I_##NAME##8, I_##NAME##16, I_##NAME##32 }

static bool high_half_is_undefined(const Shuffle *shuffle) {
    for (unsigned i = shuffle->lane_count / 2; i < shuffle->lane_count; i++)
        if (shuffle->mask[i] != UNDEFINED_LANE)
            return false;
    return true;
}

static MachineOperand move_halves(Selector *selector, const Shuffle *shuffle) {
    static const MachineOpcode moves[2][2] = {{I_QMOVE_LOW_LOW, I_QMOVE_LOW_HIGH},
                                              {I_QMOVE_HIGH_LOW, I_QMOVE_HIGH_HIGH}};
    unsigned moved = shuffle->mask[0] % 2 == 0, kept = (unsigned)shuffle->mask[!moved];
    unsigned from = (unsigned)shuffle->mask[moved];
    MachineOperand into = source(selector, shuffle, kept / 2);
    return EMIT(moves[moved][from % 2], into, source(selector, shuffle, from / 2));
}

// The even or odd lanes are the low or high halves of wider ones.
static MachineOperand pack(Selector *selector, const Shuffle *shuffle, unsigned size, bool is_odd) {
    static const MachineOpcode low[2][3] = {SIZES(QMOVN), SIZES(QSHRN)};
    static const MachineOpcode high[2][3] = {SIZES(QMOVN_HIGH), SIZES(QSHRN_HIGH)};
    MachineOperand width = operand_immediate(8 << size);
    MachineOperand result = EMIT(low[is_odd][size], source(selector, shuffle, 0), width);
    return high_half_is_undefined(shuffle)
               ? result
               : EMIT(high[is_odd][size], result, source(selector, shuffle, 1), width);
}

// Emits a shuffle that NEON has an instruction for, such as vext, vdup, vrev, vzip or vtrn. Returns
// operand_none() for any other.
static MachineOperand permute_by_name(Selector *selector, Shuffle shuffle) {
    static const MachineOpcode splats[] = SIZES(QDUP_LANE), zips[] = SIZES(QZIP),
                               transposes[] = SIZES(QTRN);
    // By the log2 of the group's bytes.
    static const MachineOpcode reversals[][3] = {[1] = {I_QREV16_8},
                                                 [2] = {I_QREV32_8, I_QREV32_16},
                                                 [3] = {I_QREV64_8, I_QREV64_16, I_QREV64_32}};
    unsigned size = floor_log2(shuffle_lane_bytes(&shuffle)), number;
    if (shuffle_is_rotation(&shuffle, &number)) {
        MachineOperand first = source(selector, &shuffle, 0);
        return EMIT(I_QEXT, first, source(selector, &shuffle, 1), operand_immediate(number));
    }
    if (shuffle.lane_count == 2)
        return move_halves(selector, &shuffle);
    if (shuffle_is_splat(&shuffle, &number))
        return EMIT(splats[size], source(selector, &shuffle, 0),
                    operand_immediate(ARM_LANE(number, 8U << size)));
    unsigned group = reversed_group_log2(&shuffle);
    if (group)
        return EMIT(reversals[group][size], source(selector, &shuffle, 0));
    for (ShufflePattern pattern = 0; pattern <= SHUFFLE_TRANSPOSE_ODD; pattern++) {
        if (!shuffle_matches(&shuffle, pattern))
            continue;
        if (pattern == SHUFFLE_EVEN_LANES || pattern == SHUFFLE_ODD_LANES)
            return pack(selector, &shuffle, size, pattern == SHUFFLE_ODD_LANES);
        MachineOperand a = source(selector, &shuffle, 0), b = source(selector, &shuffle, 1);
        MachineOpcode opcode = (pattern <= SHUFFLE_INTERLEAVE_HIGH ? zips : transposes)[size];
        return machine_emit(selector->machine, opcode, operand_none(), operand_none(), a, b)
            ->operands[pattern % 2];
    }
    return operand_none();
}

// join_words makes each half of its result from the high word of one d register and the low word of
// another. This finds a register and lane for word `index`, first swapping the words of each half
// if it lies at the wrong end.
static void bring_to_joint(Selector *selector, const Shuffle *shuffle, unsigned index,
                           MachineOperand *operands) {
    unsigned from =
        shuffle->mask[index] == UNDEFINED_LANE ? ~index & 1 : (unsigned)shuffle->mask[index];
    operands[0] = source(selector, shuffle, from / 4);
    operands[1] = operand_immediate(ARM_LANE(from % 4, 32));
    if (from % 2 == index % 2)
        operands[0] = EMIT(I_QREV64_32, operands[0]);
}

static MachineOperand join_words(Selector *selector, const Shuffle *shuffle) {
    MachineOperand operands[4];
    bring_to_joint(selector, shuffle, 0, operands);
    bring_to_joint(selector, shuffle, 1, operands + 2);
    MachineOperand low = EMIT(I_QJOIN_LOW, operands[0], operands[1], operands[2], operands[3]);
    if (high_half_is_undefined(shuffle))
        return low;
    bring_to_joint(selector, shuffle, 2, operands);
    bring_to_joint(selector, shuffle, 3, operands + 2);
    return EMIT(I_QJOIN_HIGH, low, operands[0], operands[1], operands[2], operands[3]);
}

static MachineOperand permute_by_table(Selector *selector, const Shuffle *shuffle) {
    uint8_t indices[SHUFFLE_BYTES];
    bool is_short = high_half_is_undefined(shuffle);
    shuffle_byte_indices(shuffle, 0, indices);
    MachineOperand table = from_pool(selector, indices);
    MachineOperand result =
        EMIT(is_short ? I_QTBL_LOW : I_QTBL, source(selector, shuffle, 0), table);
    if (shuffle_has_one_source(shuffle))
        return result;
    shuffle_byte_indices(shuffle, 1, indices);
    table = from_pool(selector, indices);
    return EMIT(is_short ? I_QTBX_LOW : I_QTBX, result, source(selector, shuffle, 1), table);
}

MachineOperand arm_shuffle(Selector *selector, NodeId node) {
    Shuffle shuffle = shuffle_from_node(selector->dag, node_at(selector, node));
    if (shuffle_is_identity(&shuffle))
        return source(selector, &shuffle, 0);
    while (shuffle_widen(&shuffle))
        continue;
    MachineOperand result = permute_by_name(selector, shuffle);
    if (result.kind != OPERAND_NONE)
        return result;
    if (!shuffle_is_reversal(&shuffle, SHUFFLE_BYTES))
        return shuffle.lane_count == 4 ? join_words(selector, &shuffle)
                                       : permute_by_table(selector, &shuffle);
    static const MachineOpcode reversals[] = SIZES(QREV64_);
    result =
        EMIT(reversals[floor_log2(shuffle_lane_bytes(&shuffle))], source(selector, &shuffle, 0));
    return EMIT(I_QEXT, result, result, operand_immediate(8));
}
