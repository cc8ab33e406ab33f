// Choosing the instructions for a vector shuffle. A table lookup can do any, but needs its table
// from memory, so each permutation that the machine has by name is tried first.
#include "arm_common/shuffle.h"
#include "aarch64/rules.h"

// Each row has an instruction for lanes of 1, 2, 4 and 8 bytes.
static const MachineOpcode patterns[][4] = {
    [SHUFFLE_INTERLEAVE_LOW] = {I_VZIP1_8, I_VZIP1_16, I_VZIP1_32, I_VZIP1_64},
    [SHUFFLE_INTERLEAVE_HIGH] = {I_VZIP2_8, I_VZIP2_16, I_VZIP2_32, I_VZIP2_64},
    [SHUFFLE_EVEN_LANES] = {I_VUZP1_8, I_VUZP1_16, I_VUZP1_32, I_VUZP1_64},
    [SHUFFLE_ODD_LANES] = {I_VUZP2_8, I_VUZP2_16, I_VUZP2_32, I_VUZP2_64},
    [SHUFFLE_TRANSPOSE_EVEN] = {I_VTRN1_8, I_VTRN1_16, I_VTRN1_32, I_VTRN1_64},
    [SHUFFLE_TRANSPOSE_ODD] = {I_VTRN2_8, I_VTRN2_16, I_VTRN2_32, I_VTRN2_64},
};
static const MachineOpcode splats[] = {I_VDUP_LANE8, I_VDUP_LANE16, I_VDUP_LANE32, I_VDUP_LANE64};
static const MachineOpcode insertions[] = {I_VINS_LANE8, I_VINS_LANE16, I_VINS_LANE32,
                                           I_VINS_LANE64};
// By the log2 of the group's bytes.
static const MachineOpcode reversals[][4] = {[1] = {I_VREV16_8},
                                             [2] = {I_VREV32_8, I_VREV32_16},
                                             [3] = {I_VREV64_8, I_VREV64_16, I_VREV64_32}};

// The result of one instruction that does the shuffle in its own lanes, or operand_none().
static MachineOperand permute_by_name(Selector *selector, Shuffle shuffle) {
    MachineFunction *machine = selector->machine;
    unsigned size = floor_log2(shuffle_lane_bytes(&shuffle)), number;
    if (shuffle_is_splat(&shuffle, &number))
        return machine_emit_value(machine, splats[size], source(selector, &shuffle, 0),
                                  operand_immediate(number));
    unsigned group = reversed_group_log2(&shuffle);
    if (group)
        return machine_emit_value(machine, reversals[group][size], source(selector, &shuffle, 0));
    MachineOpcode opcode = shuffle_is_rotation(&shuffle, &number) ? I_VEXT : 0;
    for (unsigned pattern = 0; !opcode && pattern < COUNT_OF(patterns); pattern++) {
        if (shuffle_matches(&shuffle, pattern))
            opcode = patterns[pattern][size];
    }
    if (opcode) {
        MachineOperand a = source(selector, &shuffle, 0), b = source(selector, &shuffle, 1);
        return opcode == I_VEXT
                   ? machine_emit_value(machine, opcode, a, b, operand_immediate(number))
                   : machine_emit_value(machine, opcode, a, b);
    }
    LaneInsertion insertion;
    if (!shuffle_is_insertion(&shuffle, &insertion))
        return operand_none();
    MachineOperand into = source(selector, &shuffle, 0);
    return machine_emit_value(machine, insertions[size], into, operand_immediate(insertion.to_lane),
                              source(selector, &shuffle, insertion.from_source),
                              operand_immediate(insertion.from_lane));
}

static MachineOperand lookup_table(Selector *selector, const Shuffle *shuffle, unsigned which) {
    uint8_t indices[SHUFFLE_BYTES];
    shuffle_byte_indices(shuffle, which, indices);
    return aarch64_load_vector(selector->machine, indices);
}

// tbl can look up two registers at once only if they are consecutive, so each source gets a lookup
// of its own.
static MachineOperand permute_by_table(Selector *selector, const Shuffle *shuffle) {
    MachineOperand table = lookup_table(selector, shuffle, 0);
    MachineOperand result =
        machine_emit_value(selector->machine, I_VTBL, source(selector, shuffle, 0), table);
    if (shuffle_has_one_source(shuffle))
        return result;
    table = lookup_table(selector, shuffle, 1);
    return machine_emit_value(selector->machine, I_VTBX, result, source(selector, shuffle, 1),
                              table);
}

// ---- Four lanes ----

static bool is_one_instruction(Shuffle shuffle) {
    unsigned number;
    LaneInsertion insertion;
    bool matches = shuffle_is_splat(&shuffle, &number) || shuffle_is_reversal(&shuffle, 8) ||
                   shuffle_is_rotation(&shuffle, &number) ||
                   shuffle_is_insertion(&shuffle, &insertion);
    for (unsigned pattern = 0; !matches && pattern < COUNT_OF(patterns); pattern++)
        matches = shuffle_matches(&shuffle, pattern);
    return matches || shuffle_widen(&shuffle);
}

// The shuffle with the lanes in the set left undefined.
static Shuffle without_lanes(Shuffle shuffle, unsigned lanes) {
    for (unsigned i = 0; i < shuffle.lane_count; i++)
        if (lanes >> i & 1)
            shuffle.mask[i] = UNDEFINED_LANE;
    shuffle_drop_unread_source(&shuffle);
    return shuffle;
}

static MachineOperand permute(Selector *selector, Shuffle shuffle);

// Does all but at most `most` of the four lanes with one instruction, and inserts the others one by
// one. Returns operand_none() if there is no such way.
static MachineOperand permute_and_insert(Selector *selector, const Shuffle *shuffle,
                                         unsigned most) {
    static const uint8_t sets[] = {1, 2, 4, 8, 3, 12, 5, 10, 6, 9};
    for (size_t i = 0; i < COUNT_OF(sets) && count_ones(sets[i]) <= most; i++) {
        Shuffle start = without_lanes(*shuffle, sets[i]);
        if (!is_one_instruction(start))
            continue;
        MachineOperand result = permute(selector, start);
        for (unsigned lane = 0; lane < 4; lane++) {
            int8_t from = shuffle->mask[lane];
            if ((sets[i] >> lane & 1) && from != UNDEFINED_LANE)
                result = machine_emit_value(
                    selector->machine, I_VINS_LANE32, result, operand_immediate(lane),
                    source(selector, shuffle, from >= 4), operand_immediate(from % 4));
        }
        return result;
    }
    return operand_none();
}

// ---- The choice ----

static MachineOperand permute(Selector *selector, Shuffle shuffle) {
    if (shuffle_is_identity(&shuffle))
        return source(selector, &shuffle, 0);
    do {
        MachineOperand result = permute_by_name(selector, shuffle);
        if (result.kind != OPERAND_NONE)
            return result;
    } while (shuffle_widen(&shuffle));

    if (!shuffle_is_reversal(&shuffle, SHUFFLE_BYTES)) {
        // In a loop, the tables can be loaded beforehand.
        unsigned most = selector->in_loop ? !shuffle_has_one_source(&shuffle) : 2;
        MachineOperand result =
            shuffle.lane_count == 4 ? permute_and_insert(selector, &shuffle, most) : operand_none();
        return result.kind != OPERAND_NONE ? result : permute_by_table(selector, &shuffle);
    }
    MachineOpcode reverse = reversals[3][floor_log2(shuffle_lane_bytes(&shuffle))];
    MachineOperand halves =
        machine_emit_value(selector->machine, reverse, source(selector, &shuffle, 0));
    return machine_emit_value(selector->machine, I_VEXT, halves, halves, operand_immediate(8));
}

MachineOperand aarch64_shuffle(Selector *selector, NodeId node) {
    return permute(selector, shuffle_from_node(selector->dag, node_at(selector, node)));
}
