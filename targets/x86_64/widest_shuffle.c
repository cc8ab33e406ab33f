// Shuffles of 512 bits. One instruction can take any lanes of two registers, by numbers in a third.
// That costs a constant and is slow for narrow lanes, so the usual patterns are tried first.
#include "x86_64/wide_shuffle.h"

enum { QUARTERS = 4, QWORDS = 8, DWORDS = 16, WORDS = 32 };

// One of four instructions, for lanes of 8 to 64 bits.
static MachineOpcode for_lanes(const WideShuffle *shuffle, const MachineOpcode *opcodes) {
    return opcodes[floor_log2(ZMM_BYTES / (unsigned)shuffle->lane_count)];
}

// Whether each lane that is defined comes from lane `first + step * i`, modulo `ring`.
static bool is_progression(const WideShuffle *shuffle, int first, int step, int ring) {
    for (int i = 0; i < shuffle->lane_count; i++)
        if (shuffle->mask[i] >= 0 && shuffle->mask[i] % ring != (first + step * i) % ring)
            return false;
    return true;
}

// ---- Patterns. Each gives no operand if the shuffle is not of its kind. ----

static MachineOperand broadcast(Selector *selector, const WideShuffle *shuffle) {
    static const MachineOpcode opcodes[] = {I_ZBROADCAST8, I_ZBROADCAST16, I_ZBROADCAST32,
                                            I_ZBROADCAST64};
    if (!is_progression(shuffle, 0, 0, 2 * shuffle->lane_count))
        return operand_none();
    return EMIT(for_lanes(shuffle, opcodes),
                select_copy_of(selector, CLASS_XMM, shuffle->sources[0]));
}

// Each half of the result takes any two quarters of one source.
static MachineOperand move_quarters(Selector *selector, const WideShuffle *qwords) {
    WideShuffle shuffle = *qwords;
    if (shuffle.lane_count != QWORDS || !widen(&shuffle))
        return operand_none();
    int sources[2], immediate = 0;
    for (size_t half = 0; half < 2; half++) {
        int8_t low = shuffle.mask[2 * half], high = shuffle.mask[2 * half + 1];
        if (low >= 0 && high >= 0 && low / QUARTERS != high / QUARTERS)
            return operand_none();
        sources[half] = MAX(low, high) >= QUARTERS;
        immediate |= ((low & 3) | (high & 3) << 2) << 4 * half;
    }
    return EMIT(I_SHUFFLE_QUARTERS, shuffle.sources[sources[0]], shuffle.sources[sources[1]],
                operand_immediate(immediate));
}

static MachineOperand combine(Selector *selector, MachineOpcode opcode, const Shuffle *each,
                              unsigned first, unsigned immediate) {
    return EMIT(opcode, operand_virtual(each->sources[first]),
                operand_virtual(each->sources[!first]), operand_immediate(immediate));
}

// vshufps fills the low half of each quarter from one source, and the high half from another.
static MachineOperand shuffle_dwords(Selector *selector, const Shuffle *each) {
    Shuffle dwords = shuffle_narrowed(each, 4);
    const int8_t *mask = dwords.mask;
    unsigned lanes = LANES(mask[0] & 3, mask[1] & 3, mask[2] & 3, mask[3] & 3);
    if (shuffle_has_one_source(each))
        return EMIT(I_ZPSHUFD, operand_virtual(each->sources[0]), operand_immediate(lanes));
    unsigned first = MAX(mask[0], mask[1]) >= 4;
    for (unsigned i = 0; i < 4; i++)
        if (mask[i] >= 0 && (unsigned)mask[i] / 4 != (first ^ i / 2))
            return operand_none();
    return combine(selector, I_ZSHUFPS, each, first, lanes);
}

static MachineOperand shuffle_within_quarters(Selector *selector, const WideShuffle *shuffle) {
    static const MachineOpcode lows[] = {I_ZPUNPCKLB, I_ZPUNPCKLW, I_ZPUNPCKLD, I_ZPUNPCKLQ};
    static const MachineOpcode highs[] = {I_ZPUNPCKHB, I_ZPUNPCKHW, I_ZPUNPCKHD, I_ZPUNPCKHQ};
    Shuffle each;
    unsigned bytes;
    if (!repeats(shuffle, QUARTERS, &each))
        return operand_none();
    if (shuffle_matches(&each, SHUFFLE_INTERLEAVE_LOW))
        return combine(selector, for_lanes(shuffle, lows), &each, 0, 0);
    if (shuffle_matches(&each, SHUFFLE_INTERLEAVE_HIGH))
        return combine(selector, for_lanes(shuffle, highs), &each, 0, 0);
    if (each.lane_count <= 4) {
        MachineOperand result = shuffle_dwords(selector, &each);
        if (result.kind != OPERAND_NONE)
            return result;
    }
    if ((selector->features & FEATURE_AVX512BW) && shuffle_is_rotation(&each, &bytes))
        return combine(selector, I_ZPALIGNR, &each, 1, bytes);
    return operand_none();
}

// Every lane keeps its place.
static MachineOperand blend(Selector *selector, const WideShuffle *shuffle) {
    static const MachineOpcode moves[] = {I_ZMOVE8k, I_ZMOVE16k, I_ZMOVE32k, I_ZMOVE64k};
    static const MachineOpcode to_mask[] = {I_TO_MASK64, I_TO_MASK32, I_TO_MASK16, I_TO_MASK16};
    if (!is_progression(shuffle, 0, 1, shuffle->lane_count))
        return operand_none();
    uint64_t bits = 0;
    for (int i = 0; i < shuffle->lane_count; i++)
        bits |= (uint64_t)(shuffle->mask[i] >= shuffle->lane_count) << i;
    MachineOperand mask = EMIT(for_lanes(shuffle, to_mask), x86_64_mask_bits(selector, bits));
    return EMIT(for_lanes(shuffle, moves), shuffle->sources[1], shuffle->sources[0], mask);
}

// The end of one source, followed by the start of the other.
static MachineOperand rotate(Selector *selector, const WideShuffle *shuffle) {
    int count = shuffle->lane_count, ring = has_one_source(shuffle) ? count : 2 * count, i = 0;
    while (shuffle->mask[i] < 0)
        i++;
    int start = (shuffle->mask[i] - i + ring) % ring;
    if (count > DWORDS || !is_progression(shuffle, start, 1, ring))
        return operand_none();
    return EMIT(count == DWORDS ? I_ZALIGND : I_ZALIGNQ, shuffle->sources[start < count],
                shuffle->sources[start >= count], operand_immediate(start % count));
}

// Lanes of 8 or 16 bits that stay within their quarters of one source.
static MachineOperand look_up_bytes(Selector *selector, const WideShuffle *shuffle) {
    int size = ZMM_BYTES / shuffle->lane_count;
    uint8_t numbers[ZMM_BYTES];
    for (int i = 0; i < ZMM_BYTES; i++) {
        int from = shuffle->mask[i / size] < 0 ? i : shuffle->mask[i / size] * size + i % size;
        if (size > 2 || from / SHUFFLE_BYTES != i / SHUFFLE_BYTES)
            return operand_none();
        numbers[i] = (uint8_t)(from % SHUFFLE_BYTES);
    }
    return EMIT(I_ZPSHUFB, shuffle->sources[0], x86_64_widest_bytes(selector, numbers));
}

// ---- Any shuffle ----

static MachineOperand permute(Selector *selector, const WideShuffle *shuffle) {
    static const MachineOpcode of_one[] = {I_ZPERMB, I_ZPERMW, I_ZPERMD, I_ZPERMQ};
    static const MachineOpcode of_two[] = {I_ZPERMT2B, I_ZPERMT2W, I_ZPERMT2D, I_ZPERMT2Q};
    uint8_t bytes[ZMM_BYTES] = {0};
    for (int i = 0; i < shuffle->lane_count; i++)
        bytes[(size_t)i * (size_t)(ZMM_BYTES / shuffle->lane_count)] =
            (uint8_t)MAX(shuffle->mask[i], 0);
    MachineOperand numbers = x86_64_widest_bytes(selector, bytes);
    if (has_one_source(shuffle))
        return EMIT(for_lanes(shuffle, of_one), shuffle->sources[0], numbers);
    return EMIT(for_lanes(shuffle, of_two), shuffle->sources[0], numbers, shuffle->sources[1]);
}

// Without AVX512VBMI. For the even bytes and then the odd ones, brings to each word of the result
// the word that holds its byte, and picks the byte out of that.
static MachineOperand permute_bytes_as_words(Selector *selector, const WideShuffle *shuffle) {
    enum { GIVES_ZERO = 0x80 };
    MachineOperand picked[2];
    for (int parity = 0; parity < 2; parity++) {
        WideShuffle words = {{shuffle->sources[0], shuffle->sources[1]}, WORDS, {0}};
        uint8_t numbers[ZMM_BYTES];
        memset(numbers, GIVES_ZERO, sizeof numbers);
        for (int i = parity; i < ZMM_BYTES; i += 2) {
            words.mask[i / 2] = (int8_t)(MAX(shuffle->mask[i], 0) / 2);
            numbers[i] = (uint8_t)((i - parity) % SHUFFLE_BYTES + (shuffle->mask[i] & 1));
        }
        MachineOperand moved = permute(selector, &words);
        picked[parity] = EMIT(I_ZPSHUFB, moved, x86_64_widest_bytes(selector, numbers));
    }
    return EMIT(I_ZPORD, picked[0], picked[1]);
}

// Without AVX512BW. Each half of the result is a blend of shuffles of the two sources' halves.
static MachineOperand shuffle_in_halves(Selector *selector, const WideShuffle *shuffle) {
    int count = shuffle->lane_count / 2;
    MachineOperand halves[2];
    for (int half = 0; half < 2; half++) {
        MachineOperand taken[2];
        int8_t both[ZMM_BYTES / 2], own[ZMM_BYTES / 2];
        for (int which = 0; which < 2; which++) {
            for (int i = 0; i < count; i++) {
                int8_t lane = shuffle->mask[half * count + i];
                bool is_own = lane >= 0 && lane / shuffle->lane_count == which;
                own[i] = (int8_t)(is_own ? lane % shuffle->lane_count : UNDEFINED_LANE);
                both[i] = (int8_t)(lane < 0 ? lane : lane / shuffle->lane_count * count + i);
            }
            MachineOperand sources[2] = {x86_64_wide_half(selector, shuffle->sources[which], 0)};
            sources[1] = x86_64_wide_half(selector, shuffle->sources[which], 1);
            taken[which] = x86_64_emit_wide_shuffle(selector, sources, own, count);
        }
        halves[half] = x86_64_emit_wide_shuffle(selector, taken, both, count);
    }
    return x86_64_join_wide_halves(selector, halves);
}

static MachineOperand emit_shuffle(Selector *selector, WideShuffle shuffle) {
    typedef MachineOperand Pattern(Selector *, const WideShuffle *);
    static Pattern *const patterns[] = {broadcast, move_quarters, shuffle_within_quarters,
                                        blend,     rotate,        look_up_bytes};
    if (is_progression(&shuffle, 0, 1, 2 * shuffle.lane_count))
        return shuffle.sources[0];
    while (shuffle.lane_count > QWORDS && widen(&shuffle))
        continue;
    if (shuffle.lane_count > DWORDS && !(selector->features & FEATURE_AVX512BW))
        return shuffle_in_halves(selector, &shuffle);
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        MachineOperand result = patterns[i](selector, &shuffle);
        if (result.kind != OPERAND_NONE)
            return result;
    }
    return shuffle.lane_count > WORDS && !(selector->features & FEATURE_AVX512VBMI)
               ? permute_bytes_as_words(selector, &shuffle)
               : permute(selector, &shuffle);
}

// If only one operand is read, it becomes both sources, and the mask names the first.
MachineOperand x86_64_widest_shuffle(Selector *selector, NodeId node) {
    const Node *root = node_at(selector, node);
    int count = (int)vt_lanes(root->type);
    WideShuffle shuffle = {.lane_count = count};
    unsigned read = 0;
    for (int i = 0; i < count; i++) {
        int32_t lane = root->mask[i];
        bool is_defined =
            lane >= 0 && !dag_is(selector->dag, root->operands[lane / count], OP_UNDEF);
        shuffle.mask[i] = (int8_t)(is_defined ? lane : UNDEFINED_LANE);
        read |= is_defined ? 1U << lane / count : 0;
    }
    bool reads_both = read == 3 && root->operands[0] != root->operands[1];
    shuffle.sources[0] = select_register(selector, root->operands[read == 2]);
    shuffle.sources[1] =
        reads_both ? select_register(selector, root->operands[1]) : shuffle.sources[0];
    for (int i = 0; i < count && !reads_both; i++)
        shuffle.mask[i] = (int8_t)(shuffle.mask[i] % count);
    return emit_shuffle(selector, shuffle);
}
