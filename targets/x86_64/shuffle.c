// Shuffles in SSE2, which can permute 32-bit lanes freely, 16-bit ones within a half, and bytes not
// at all. A mask that is not one instruction is taken apart into simpler ones, so here the sources
// of a Shuffle are virtual registers.
#include "x86_64/rules.h"

static MachineOperand source(const Shuffle *shuffle, unsigned which) {
    return operand_virtual(shuffle->sources[which]);
}

static MachineOperand combine(Selector *selector, MachineOpcode opcode, const Shuffle *shuffle,
                              unsigned immediate) {
    return EMIT(opcode, source(shuffle, 0), source(shuffle, 1), operand_immediate(immediate));
}

static Shuffle undefined_shuffle(MachineOperand first, MachineOperand second, unsigned lane_count) {
    Shuffle shuffle = {{first.index, second.index}, lane_count, {0}};
    memset(shuffle.mask, UNDEFINED_LANE, sizeof shuffle.mask);
    return shuffle;
}

// The immediate for four lanes, each taken modulo four. An undefined one stays in place.
static MachineOperand four_lanes(const int8_t *mask) {
    unsigned lanes = 0;
    for (unsigned i = 0; i < 4; i++)
        lanes |= (mask[i] == UNDEFINED_LANE ? i : (unsigned)mask[i] % 4) << 2 * i;
    return operand_immediate(lanes);
}

// A bit for each source that the `count` lanes from `first` on read.
static unsigned sources_read(const Shuffle *shuffle, unsigned first, unsigned count) {
    unsigned read = 0;
    for (unsigned i = first; i < first + count; i++)
        if (shuffle->mask[i] != UNDEFINED_LANE)
            read |= 1U << (unsigned)shuffle->mask[i] / shuffle->lane_count;
    return read;
}

// ---- Any lane width ----

static MachineOperand interleave(Selector *selector, const Shuffle *shuffle, bool is_high) {
    static const MachineOpcode opcodes[2][4] = {{I_PUNPCKLB, I_PUNPCKLW, I_UNPCKLPS, I_UNPCKLPD},
                                                {I_PUNPCKHB, I_PUNPCKHW, I_UNPCKHPS, I_UNPCKHPD}};
    return combine(selector, opcodes[is_high][floor_log2(shuffle_lane_bytes(shuffle))], shuffle, 0);
}

static MachineOperand rotate(Selector *selector, const Shuffle *shuffle, unsigned bytes) {
    MachineOperand count = operand_immediate(bytes),
                   rest = operand_immediate(SHUFFLE_BYTES - bytes);
    unsigned wrapped = bytes / shuffle_lane_bytes(shuffle), kept = shuffle->lane_count - wrapped;
    if (!sources_read(shuffle, kept, wrapped))
        return EMIT(I_PSRLDQ, source(shuffle, 0), count);
    if (!sources_read(shuffle, 0, kept))
        return EMIT(I_PSLLDQ, source(shuffle, 1), rest);
    if (selector->features & FEATURE_SSSE3)
        return EMIT(I_PALIGNR, source(shuffle, 1), source(shuffle, 0), count);
    MachineOperand low = EMIT(I_PSRLDQ, source(shuffle, 0), count);
    return EMIT(I_POR, low, EMIT(I_PSLLDQ, source(shuffle, 1), rest));
}

// Gathers the bytes that come from one source, with pshufb. The other bytes become zero.
static MachineOperand look_up_bytes(Selector *selector, const Shuffle *shuffle, unsigned which) {
    uint8_t indices[SHUFFLE_BYTES];
    shuffle_byte_indices(shuffle, which, indices);
    return EMIT(I_PSHUFB, source(shuffle, which), x86_64_vector_constant(selector, indices));
}

// Moves the lanes of each source into place, then chooses between the two with a mask.
static MachineOperand permute_and_blend(Selector *selector, const Shuffle *shuffle) {
    unsigned count = shuffle->lane_count, lane_bytes = shuffle_lane_bytes(shuffle);
    Shuffle parts[2] = {undefined_shuffle(source(shuffle, 0), source(shuffle, 0), count),
                        undefined_shuffle(source(shuffle, 1), source(shuffle, 1), count)};
    uint8_t from_first[SHUFFLE_BYTES] = {0};
    for (unsigned i = 0; i < count; i++) {
        if (shuffle->mask[i] == UNDEFINED_LANE)
            continue;
        unsigned lane = (unsigned)shuffle->mask[i];
        parts[lane / count].mask[i] = (int8_t)(lane % count);
        if (lane < count)
            memset(&from_first[(size_t)i * lane_bytes], UINT8_MAX, lane_bytes);
    }
    MachineOperand first = x86_64_emit_shuffle(selector, parts[0]);
    MachineOperand second = x86_64_emit_shuffle(selector, parts[1]);
    if (count == 8 && (selector->features & FEATURE_SSE4_1)) {
        unsigned words = 0;
        for (size_t i = 0; i < count; i++)
            words |= (from_first[2 * i] & 1U) << i;
        return EMIT(I_PBLENDW, second, first, operand_immediate(words));
    }
    return x86_64_blend(selector, x86_64_vector_constant(selector, from_first), first, second);
}

// Where the result takes its lanes from each source in turn, gathers them and interleaves.
static bool permute_and_interleave(Selector *selector, const Shuffle *shuffle,
                                   MachineOperand *result) {
    unsigned count = shuffle->lane_count, read[2] = {0, 0};
    for (unsigned i = 0; i < count; i++)
        read[i % 2] |= sources_read(shuffle, i, 1);
    if (read[0] & read[1])
        return false;
    Shuffle gathered = *shuffle;
    for (unsigned parity = 0; parity < 2; parity++) {
        Shuffle part = undefined_shuffle(source(shuffle, 0), source(shuffle, 1), count);
        for (unsigned i = parity; i < count; i += 2)
            part.mask[i / 2] = shuffle->mask[i];
        gathered.sources[parity] = x86_64_emit_shuffle(selector, part).index;
    }
    *result = interleave(selector, &gathered, false);
    return true;
}

// ---- Lanes of 32 bits ----

// shufps fills each half of its result from one register. Gives such a register for the half, and
// renumbers the half's lanes to suit it.
static MachineOperand gather_half(Selector *selector, Shuffle *shuffle, unsigned first) {
    unsigned read = sources_read(shuffle, first, 2);
    if (read != 3)
        return source(shuffle, read == 2);
    int8_t *mask = &shuffle->mask[first];
    MachineOperand both =
        EMIT(I_SHUFPS, source(shuffle, mask[0] >= 4), source(shuffle, mask[1] >= 4),
             operand_immediate(LANES(mask[0] % 4, 0, mask[1] % 4, 0)));
    mask[0] = 0;
    mask[1] = 2;
    return both;
}

static MachineOperand shuffle_dwords(Selector *selector, Shuffle shuffle) {
    LaneInsertion insertion;
    if (selector->machine->form != FORM_WIDE && shuffle_is_insertion(&shuffle, &insertion)) {
        if (insertion.to_lane == 0 && insertion.from_lane == 0)
            return combine(selector, I_MOVSS, &shuffle, 0);
        if (selector->features & FEATURE_SSE4_1)
            return combine(selector, I_INSERTPS, &shuffle,
                           insertion.from_lane << 6 | insertion.to_lane << 4);
    }
    MachineOperand low = gather_half(selector, &shuffle, 0);
    MachineOperand high = gather_half(selector, &shuffle, 2);
    return EMIT(I_SHUFPS, low, high, four_lanes(shuffle.mask));
}

// ---- Lanes of 16 bits ----

// Finds the two 32-bit lanes that hold the words of a half of the result, and renumbers the words
// as they will lie in those. False if it takes more.
static bool choose_dwords(int8_t *words, int8_t *dwords, int first_dword) {
    bool stays = true;
    for (int i = 0; i < 4; i++)
        stays &= words[i] == UNDEFINED_LANE || words[i] / 4 == first_dword / 2;
    if (stays)
        return true;
    for (int i = 0; i < 4; i++) {
        if (words[i] == UNDEFINED_LANE)
            continue;
        int8_t dword = (int8_t)(words[i] / 2);
        int place = dwords[0] != UNDEFINED_LANE && dwords[0] != dword;
        if (dwords[place] != UNDEFINED_LANE && dwords[place] != dword)
            return false;
        dwords[place] = dword;
        words[i] = (int8_t)(2 * place + words[i] % 2);
    }
    return true;
}

static MachineOperand permute_four(Selector *selector, MachineOpcode opcode, MachineOperand vector,
                                   const int8_t *mask) {
    MachineOperand lanes = four_lanes(mask);
    return lanes.value == LANES(0, 1, 2, 3) ? vector : EMIT(opcode, vector, lanes);
}

static MachineOperand permute_words(Selector *selector, const Shuffle *shuffle) {
    MachineOperand vector = source(shuffle, 0);
    int8_t words[8], dwords[4] = {UNDEFINED_LANE, UNDEFINED_LANE, UNDEFINED_LANE, UNDEFINED_LANE};
    memcpy(words, shuffle->mask, sizeof words);
    if (choose_dwords(words, dwords, 0) && choose_dwords(words + 4, dwords + 2, 2)) {
        vector = permute_four(selector, I_PSHUFD, vector, dwords);
        vector = permute_four(selector, I_PSHUFLW, vector, words);
        return permute_four(selector, I_PSHUFHW, vector, words + 4);
    }
    // Each word is in the right half either of the source or of the source with its halves swapped.
    Shuffle halves = *shuffle;
    halves.sources[1] = EMIT(I_PSHUFD, vector, operand_immediate(LANES(2, 3, 0, 1))).index;
    for (int i = 0; i < 8; i++)
        if (halves.mask[i] != UNDEFINED_LANE && halves.mask[i] / 4 != i / 4)
            halves.mask[i] = (int8_t)(8 + (halves.mask[i] ^ 4));
    return permute_and_blend(selector, &halves);
}

// ---- Lanes of 8 and 16 bits ----

// The even or odd lanes are the low or high halves of wider ones, which can be packed.
static MachineOperand pack_halves(Selector *selector, const Shuffle *shuffle, bool is_odd) {
    bool is_bytes = shuffle->lane_count == SHUFFLE_BYTES;
    MachineOperand width = operand_immediate(is_bytes ? 8 : 16), halves[2];
    for (unsigned which = 0; which < 2; which++) {
        MachineOperand lanes = source(shuffle, which);
        if (which == 1 && shuffle_has_one_source(shuffle))
            halves[1] = halves[0];
        else if (is_odd)
            halves[which] = EMIT(is_bytes ? I_PSRLWi : I_PSRADi, lanes, width);
        else if (is_bytes)
            halves[which] = EMIT(I_PAND, lanes, x86_64_in_each_lane(selector, 16, UINT8_MAX));
        else
            halves[which] = EMIT(I_PSRADi, EMIT(I_PSLLDi, lanes, width), width);
    }
    return EMIT(is_bytes ? I_PACKUSWB : I_PACKSSDW, halves[0], halves[1]);
}

// Makes a word of each byte, shuffles the words, and packs them. If the bytes of the result come in
// equal pairs, those words are the result.
static MachineOperand permute_bytes(Selector *selector, const Shuffle *shuffle) {
    MachineOperand vector = source(shuffle, 0);
    bool has_pairs = true;
    for (unsigned i = 0; i < SHUFFLE_BYTES; i += 2)
        has_pairs &= shuffle->mask[i] == shuffle->mask[i + 1] ||
                     MIN(shuffle->mask[i], shuffle->mask[i + 1]) == UNDEFINED_LANE;
    MachineOperand upper =
        has_pairs ? vector
                  : machine_emit(selector->machine, I_XMM_ZERO, operand_none())->operands[0];
    MachineOperand low = EMIT(I_PUNPCKLB, vector, upper), high = EMIT(I_PUNPCKHB, vector, upper);
    Shuffle words = undefined_shuffle(low, high, 8);
    if (has_pairs) {
        for (unsigned i = 0; i < SHUFFLE_BYTES; i += 2)
            words.mask[i / 2] = MAX(shuffle->mask[i], shuffle->mask[i + 1]);
        return x86_64_emit_shuffle(selector, words);
    }
    memcpy(words.mask, shuffle->mask, 8);
    low = x86_64_emit_shuffle(selector, words);
    memcpy(words.mask, shuffle->mask + 8, 8);
    return EMIT(I_PACKUSWB, low, x86_64_emit_shuffle(selector, words));
}

// Whether pshuflw or pshufhw can do it alone.
static bool stays_in_one_half(const Shuffle *shuffle) {
    unsigned moved = 0;
    for (int i = 0; i < (int)shuffle->lane_count; i++)
        if (shuffle->mask[i] != UNDEFINED_LANE && shuffle->mask[i] != i)
            moved |= 1U << i / 4 | 1U << shuffle->mask[i] / 4;
    return shuffle->lane_count == 8 && moved != 3;
}

// Shuffles lanes of 8 or 16 bits. It tries the cheapest patterns first, and ends with permuting
// each source and blending, which can do anything.
static MachineOperand shuffle_narrow_lanes(Selector *selector, Shuffle shuffle) {
    unsigned bytes;
    MachineOperand result;
    if (shuffle_is_rotation(&shuffle, &bytes))
        return rotate(selector, &shuffle, bytes);
    bool has_lookup = selector->features & FEATURE_SSSE3;
    if (shuffle_has_one_source(&shuffle) && has_lookup && !stays_in_one_half(&shuffle))
        return look_up_bytes(selector, &shuffle, 0);
    if (shuffle_matches(&shuffle, SHUFFLE_EVEN_LANES))
        return pack_halves(selector, &shuffle, false);
    if (shuffle_matches(&shuffle, SHUFFLE_ODD_LANES))
        return pack_halves(selector, &shuffle, true);
    if (shuffle_has_one_source(&shuffle))
        return shuffle.lane_count == 8 ? permute_words(selector, &shuffle)
                                       : permute_bytes(selector, &shuffle);
    unsigned from_second;
    if (shuffle_is_blend(&shuffle, &from_second))
        return permute_and_blend(selector, &shuffle);
    if (has_lookup) {
        result = look_up_bytes(selector, &shuffle, 0);
        return EMIT(I_POR, result, look_up_bytes(selector, &shuffle, 1));
    }
    if (permute_and_interleave(selector, &shuffle, &result))
        return result;
    return permute_and_blend(selector, &shuffle);
}

MachineOperand x86_64_emit_shuffle(Selector *selector, Shuffle shuffle) {
    shuffle_drop_unread_source(&shuffle);
    while (shuffle_widen(&shuffle))
        continue;
    if (shuffle_is_identity(&shuffle))
        return source(&shuffle, 0);
    if (shuffle.lane_count <= 4 && shuffle_has_one_source(&shuffle))
        return EMIT(selector->machine->form == FORM_WIDE ? I_PERMILPS : I_PSHUFD,
                    source(&shuffle, 0), four_lanes(shuffle_narrowed(&shuffle, 4).mask));
    if (shuffle_matches(&shuffle, SHUFFLE_INTERLEAVE_LOW))
        return interleave(selector, &shuffle, false);
    if (shuffle_matches(&shuffle, SHUFFLE_INTERLEAVE_HIGH))
        return interleave(selector, &shuffle, true);
    if (shuffle.lane_count > 4)
        return shuffle_narrow_lanes(selector, shuffle);
    unsigned from_second;
    shuffle = shuffle_narrowed(&shuffle, 4);
    if ((selector->features & FEATURE_SSE4_1) && shuffle_is_blend(&shuffle, &from_second))
        return combine(selector, I_BLENDPS, &shuffle, from_second << 4 | from_second);
    return shuffle_dwords(selector, shuffle);
}

MachineOperand x86_64_shuffle(Selector *selector, NodeId node) {
    Shuffle shuffle = shuffle_from_node(selector->dag, node_at(selector, node));
    bool has_one_source = shuffle_has_one_source(&shuffle);
    shuffle.sources[0] = select_register(selector, shuffle.sources[0]).index;
    shuffle.sources[1] =
        has_one_source ? shuffle.sources[0] : select_register(selector, shuffle.sources[1]).index;
    return x86_64_emit_shuffle(selector, shuffle);
}
