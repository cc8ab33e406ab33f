// Shuffles. A few have an instruction of their own, and vperm does any other. The left operand of
// each instruction supplies the more significant lanes, so a shuffle's second source goes there.
#include "select/shuffle.h"
#include "ppc64le/rules.h"

typedef struct PatternInstruction {
    unsigned lane_count;
    ShufflePattern pattern;
    MachineOpcode opcode;
} PatternInstruction;

static const PatternInstruction pattern_instructions[] = {
    {4, SHUFFLE_INTERLEAVE_LOW, I_XXMRGLW}, {4, SHUFFLE_INTERLEAVE_HIGH, I_XXMRGHW},
    {4, SHUFFLE_TRANSPOSE_EVEN, I_VMRGOW},  {4, SHUFFLE_TRANSPOSE_ODD, I_VMRGEW},
    {4, SHUFFLE_EVEN_LANES, I_VPKUDUM},     {8, SHUFFLE_INTERLEAVE_LOW, I_VMRGLH},
    {8, SHUFFLE_INTERLEAVE_HIGH, I_VMRGHH}, {8, SHUFFLE_EVEN_LANES, I_VPKUWUM},
    {16, SHUFFLE_INTERLEAVE_LOW, I_VMRGLB}, {16, SHUFFLE_INTERLEAVE_HIGH, I_VMRGHB},
    {16, SHUFFLE_EVEN_LANES, I_VPKUHUM},
};

MachineOperand ppc64le_permute(Selector *selector, MachineOperand low, MachineOperand high,
                               const int8_t *table) {
    uint8_t control[SHUFFLE_BYTES];
    for (unsigned byte = 0; byte < SHUFFLE_BYTES; byte++)
        control[byte] = (uint8_t)(2 * SHUFFLE_BYTES - 1 - MAX(table[byte], 0));
    MachineOperand positions = ppc64le_vector_bytes(selector, control);
    return machine_emit_value(selector->machine, I_VPERM, high, low, positions);
}

// `immediate` is ignored by an instruction that has none.
static MachineOperand combine(Selector *selector, MachineOpcode opcode, NodeId low, NodeId high,
                              unsigned immediate) {
    MachineOperand right = select_register(selector, low);
    MachineOperand left = high == low ? right : select_register(selector, high);
    return machine_emit_value(selector->machine, opcode, left, right, operand_immediate(immediate));
}

static MachineOperand shuffle_doublewords(Selector *selector, const Shuffle *shuffle) {
    unsigned low = (unsigned)MAX(shuffle->mask[0], 0), high = (unsigned)MAX(shuffle->mask[1], 0);
    if (low == 1 && high == 0)
        return machine_emit_value(selector->machine, I_XXSWAPD,
                                  select_register(selector, shuffle->sources[0]));
    return combine(selector, I_XXPERMDI, shuffle->sources[low / 2], shuffle->sources[high / 2],
                   (~high & 1) << 1 | (~low & 1));
}

// Widens the lanes as far as the mask allows. Then tries doublewords, a splat, the merges and
// packs, and a rotation, before it falls back on vperm.
MachineOperand ppc64le_shuffle(Selector *selector, NodeId node) {
    Shuffle shuffle = shuffle_from_node(selector->dag, node_at(selector, node));
    if (shuffle_is_identity(&shuffle))
        return select_register(selector, shuffle.sources[0]);
    while (shuffle_widen(&shuffle))
        continue;
    unsigned lanes = shuffle.lane_count, lane, bytes;
    if (lanes == 2)
        return shuffle_doublewords(selector, &shuffle);
    if (shuffle_is_splat(&shuffle, &lane)) {
        MachineOpcode opcode = lanes == 4 ? I_VSPLTW : lanes == 8 ? I_VSPLTH : I_VSPLTB;
        MachineOperand source = select_register(selector, shuffle.sources[0]);
        return machine_emit_value(selector->machine, opcode, source,
                                  operand_immediate(lanes - 1 - lane));
    }
    for (size_t index = 0; index < COUNT_OF(pattern_instructions); index++) {
        const PatternInstruction *candidate = &pattern_instructions[index];
        if (candidate->lane_count == lanes && shuffle_matches(&shuffle, candidate->pattern))
            return combine(selector, candidate->opcode, shuffle.sources[0], shuffle.sources[1], 0);
    }
    if (shuffle_is_rotation(&shuffle, &bytes))
        return combine(selector, I_VSLDOI, shuffle.sources[0], shuffle.sources[1],
                       SHUFFLE_BYTES - bytes);
    MachineOperand low = select_register(selector, shuffle.sources[0]);
    MachineOperand high = select_register(selector, shuffle.sources[1]);
    return ppc64le_permute(selector, low, high, shuffle_narrowed(&shuffle, SHUFFLE_BYTES).mask);
}
