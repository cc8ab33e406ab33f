// Vectors of 256 bits. Most AVX instructions do the same thing to each 128-bit half, and move
// nothing between the halves. So a shuffle is built from one of those, and the few instructions
// that move whole halves or, with AVX2, 32-bit lanes.
#include "x86_64/wide_shuffle.h"

enum { HALVES = 2, WIDE_BYTES = HALVES * SHUFFLE_BYTES };

// ---- Halves ----

static MachineOperand half_of(Selector *selector, MachineOperand wide, unsigned which) {
    return which ? EMIT(I_EXTRACT_HIGH, wide) : select_copy_of(selector, CLASS_XMM, wide);
}

static MachineOperand join(Selector *selector, const MachineOperand *halves) {
    return EMIT(I_INSERT_HIGH, select_copy_of(selector, CLASS_YMM, halves[0]), halves[1]);
}

MachineOperand x86_64_as_wide(Selector *selector, NodeId half) {
    const Node *node = node_at(selector, half);
    return node->opcode == OP_LOW_HALF
               ? select_register(selector, node->operands[0])
               : select_copy_of(selector, CLASS_YMM, select_register(selector, half));
}

MachineOperand x86_64_low_half(Selector *selector, NodeId wide) {
    return half_of(selector, select_register(selector, wide), 0);
}

static MachineOperand half_of_node(Selector *selector, NodeId wide, unsigned which) {
    const Node *node = node_at(selector, wide);
    return node->opcode == OP_JOIN ? select_register(selector, node->operands[which])
                                   : half_of(selector, select_register(selector, wide), which);
}

MachineOperand x86_64_in_halves(Selector *selector, NodeId node, MachineOpcode opcode) {
    const NodeId *operands = node_at(selector, node)->operands;
    MachineOperand halves[2];
    for (unsigned which = 0; which < 2; which++) {
        MachineOperand a = half_of_node(selector, operands[0], which);
        halves[which] = EMIT(opcode, a, half_of_node(selector, operands[1], which));
    }
    return join(selector, halves);
}

// ---- Masks ----

static WideShuffle narrowed(const WideShuffle *shuffle, int lane_count) {
    WideShuffle narrow = *shuffle;
    int factor = lane_count / shuffle->lane_count;
    narrow.lane_count = lane_count;
    for (int i = 0; i < lane_count; i++) {
        int8_t lane = shuffle->mask[i / factor];
        narrow.mask[i] = (int8_t)(lane < 0 ? lane : lane * factor + i % factor);
    }
    return narrow;
}

// A bit for each of the sources' four halves that a half of the result reads.
static unsigned halves_read(const WideShuffle *shuffle, int half) {
    int count = shuffle->lane_count / 2;
    unsigned read = 0;
    for (int i = half * count; i < (half + 1) * count; i++)
        if (shuffle->mask[i] >= 0)
            read |= 1U << shuffle->mask[i] / count;
    return read;
}

static bool stays_within_halves(const WideShuffle *shuffle) {
    return !(halves_read(shuffle, 0) & 0xa) && !(halves_read(shuffle, 1) & 0x5);
}

// Whether every lane keeps its place.
static bool is_blend(const WideShuffle *shuffle) {
    for (int i = 0; i < shuffle->lane_count; i++)
        if (shuffle->mask[i] >= 0 && shuffle->mask[i] % shuffle->lane_count != i)
            return false;
    return true;
}

static bool is_splat_of_first(const WideShuffle *shuffle) {
    for (int i = 0; i < shuffle->lane_count; i++)
        if (shuffle->mask[i] > 0)
            return false;
    return true;
}

// The lanes that come from one source, as a shuffle of that alone.
static WideShuffle lanes_from(const WideShuffle *shuffle, int which) {
    WideShuffle part = *shuffle;
    part.sources[!which] = part.sources[which];
    for (int i = 0; i < shuffle->lane_count; i++) {
        bool is_own = shuffle->mask[i] >= 0 && shuffle->mask[i] / shuffle->lane_count == which;
        part.mask[i] = (int8_t)(is_own ? shuffle->mask[i] % shuffle->lane_count : UNDEFINED_LANE);
    }
    return part;
}

// ---- Shuffles ----

static MachineOperand emit_wide_shuffle(Selector *selector, WideShuffle shuffle);

static MachineOperand constant(Selector *selector, const void *bytes) {
    const Symbol *symbol = machine_pool_constant(selector->machine, bytes, WIDE_BYTES);
    return EMIT(I_YMOVUPS_POOL, operand_symbol(symbol, 0));
}

static MachineOperand move_halves(Selector *selector, const WideShuffle *shuffle) {
    int8_t low = MAX(shuffle->mask[0], 0), high = MAX(shuffle->mask[1], 0);
    const MachineOperand *sources = shuffle->sources;
    if (low % 2 == 0 && high % 2 == 0)
        return EMIT(I_INSERT_HIGH, sources[low / 2], half_of(selector, sources[high / 2], 0));
    return EMIT(I_PERMUTE_HALVES, sources[0], sources[1], operand_immediate(high << 4 | low));
}

// Takes each lane from `first` or `second`, as the shuffle takes it from its own sources.
static MachineOperand blend(Selector *selector, const WideShuffle *shuffle, MachineOperand first,
                            MachineOperand second) {
    WideShuffle bytes = narrowed(shuffle, WIDE_BYTES);
    unsigned dwords = 0;
    for (int i = 0; i < WIDE_BYTES; i++) {
        bytes.mask[i] = (int8_t)(bytes.mask[i] >= WIDE_BYTES ? -1 : 0);
        dwords |= (bytes.mask[i] & 1U) << i / 4;
    }
    if (shuffle->lane_count <= 8)
        return EMIT(I_YBLENDPS, first, second, operand_immediate(dwords));
    return EMIT(I_YPBLENDVB, first, second, constant(selector, bytes.mask));
}

static MachineOperand permute_and_blend(Selector *selector, const WideShuffle *shuffle) {
    MachineOperand first = emit_wide_shuffle(selector, lanes_from(shuffle, 0));
    return blend(selector, shuffle, first, emit_wide_shuffle(selector, lanes_from(shuffle, 1)));
}

// Shuffles one source, by an instruction that takes the lanes' numbers from a constant vector.
static MachineOperand look_up(Selector *selector, const WideShuffle *shuffle) {
    if (shuffle->lane_count > 8)
        return EMIT(I_YPSHUFB, shuffle->sources[0],
                    constant(selector, narrowed(shuffle, WIDE_BYTES).mask));
    WideShuffle dwords = narrowed(shuffle, 8);
    uint8_t numbers[WIDE_BYTES] = {0};
    for (size_t i = 0; i < 8; i++)
        numbers[4 * i] = (uint8_t)dwords.mask[i] % 8;
    return EMIT(stays_within_halves(shuffle) ? I_PERMILPSv : I_PERMPS, shuffle->sources[0],
                constant(selector, numbers));
}

// Whether vshufpd can do the shuffle: it takes 64-bit lanes from its two sources in turn. If so,
// `bits` is its immediate.
static bool alternates_qwords(const WideShuffle *shuffle, unsigned *bits) {
    *bits = 0;
    for (int i = 0; i < shuffle->lane_count; i++) {
        if (shuffle->mask[i] >= 0 && !has_one_source(shuffle) && shuffle->mask[i] / 4 != i % 2)
            return false;
        *bits |= (shuffle->mask[i] & 1U) << i;
    }
    return shuffle->lane_count == 4;
}

static MachineOperand shuffle_within_halves(Selector *selector, const WideShuffle *shuffle) {
    Shuffle each;
    unsigned bits;
    if (alternates_qwords(shuffle, &bits))
        return EMIT(I_YSHUFPD, shuffle->sources[0], shuffle->sources[1], operand_immediate(bits));
    if (!repeats(shuffle, HALVES, &each))
        return has_one_source(shuffle) ? look_up(selector, shuffle)
                                       : permute_and_blend(selector, shuffle);
    selector->machine->form = FORM_WIDE;
    return leave_form(selector, FORM_VEX, x86_64_emit_shuffle(selector, each));
}

static MachineOperand permute_qwords(Selector *selector, MachineOperand vector,
                                     const int8_t *mask) {
    return EMIT(I_PERMPD, vector,
                operand_immediate(LANES(mask[0] & 3, mask[1] & 3, mask[2] & 3, mask[3] & 3)));
}

// Packing the lanes of two vectors leaves the middle quarters swapped, and interleaving them needs
// those swapped first. This gives the shuffle that is left to do if the middle quarters of the
// sources, or else of the result, are swapped by a separate instruction.
static WideShuffle with_quarters_swapped(const WideShuffle *shuffle, bool of_sources) {
    WideShuffle swapped = *shuffle;
    int quarter = shuffle->lane_count / 4;
    for (int i = 0; i < shuffle->lane_count; i++) {
        int lane = of_sources ? shuffle->mask[i] : i, place = lane / quarter % 4;
        if (lane >= 0 && (place == 1 || place == 2))
            lane ^= 3 * quarter;
        swapped.mask[i] = (int8_t)(of_sources ? lane : shuffle->mask[lane]);
    }
    return swapped;
}

static bool shuffle_by_quarters(Selector *selector, const WideShuffle *shuffle,
                                MachineOperand *result) {
    static const int8_t swap[] = {0, 2, 1, 3};
    Shuffle each;
    WideShuffle inner = with_quarters_swapped(shuffle, false);
    if (repeats(&inner, HALVES, &each)) {
        *result = permute_qwords(selector, emit_wide_shuffle(selector, inner), swap);
        return true;
    }
    inner = with_quarters_swapped(shuffle, true);
    if (!repeats(&inner, HALVES, &each))
        return false;
    inner.sources[0] = permute_qwords(selector, shuffle->sources[0], swap);
    inner.sources[1] = has_one_source(shuffle)
                           ? inner.sources[0]
                           : permute_qwords(selector, shuffle->sources[1], swap);
    *result = emit_wide_shuffle(selector, inner);
    return true;
}

// For a shuffle in which each half of the result reads at most two halves of the sources. Moves
// those halves to where they are needed, which leaves a shuffle that stays within halves.
static MachineOperand gather_halves(Selector *selector, const WideShuffle *shuffle) {
    int count = shuffle->lane_count / 2;
    WideShuffle moves[2] = {{{shuffle->sources[0], shuffle->sources[1]}, 2, {-1, -1}}},
                inner = *shuffle;
    moves[1] = moves[0];
    for (int i = 0; i < shuffle->lane_count; i++) {
        if (shuffle->mask[i] < 0)
            continue;
        int half = i / count, from = shuffle->mask[i] / count;
        int which = from != (int)trailing_zeros(halves_read(shuffle, half));
        moves[which].mask[half] = (int8_t)from;
        inner.mask[i] = (int8_t)((2 * which + half) * count + shuffle->mask[i] % count);
    }
    for (int which = 0; which < 2; which++)
        inner.sources[which] = emit_wide_shuffle(selector, moves[which]);
    return emit_wide_shuffle(selector, inner);
}

// The last resort: makes one half of the result with 128-bit shuffles, one for each source and one
// to blend them.
static MachineOperand make_half(Selector *selector, const WideShuffle *shuffle, int half) {
    int count = shuffle->lane_count / 2;
    Shuffle both = {{0, 0}, (unsigned)count, {0}};
    for (int which = 0; which < 2; which++) {
        WideShuffle own = lanes_from(shuffle, which);
        Shuffle part = both;
        for (unsigned side = 0; side < 2; side++)
            part.sources[side] =
                half_of(selector, own.sources[0], halves_read(&own, half) >> side & side).index;
        for (int i = 0; i < count; i++) {
            part.mask[i] = own.mask[half * count + i];
            if (which == 0 || part.mask[i] >= 0)
                both.mask[i] = (int8_t)(part.mask[i] < 0 ? UNDEFINED_LANE : which * count + i);
        }
        both.sources[which] = x86_64_emit_shuffle(selector, part).index;
    }
    return x86_64_emit_shuffle(selector, both);
}

static MachineOperand shuffle_across_halves(Selector *selector, const WideShuffle *shuffle) {
    static const MachineOpcode broadcasts[] = {I_YBROADCAST64, I_YBROADCAST32, I_YBROADCAST16,
                                               I_YBROADCAST8};
    MachineOperand result;
    bool has_avx2 = selector->features & FEATURE_AVX2;
    if (has_avx2 && is_splat_of_first(shuffle))
        return EMIT(broadcasts[floor_log2((unsigned)shuffle->lane_count / 4)],
                    half_of(selector, shuffle->sources[0], 0));
    if (has_avx2 && has_one_source(shuffle) && shuffle->lane_count <= 8)
        return shuffle->lane_count == 4
                   ? permute_qwords(selector, shuffle->sources[0], shuffle->mask)
                   : look_up(selector, shuffle);
    if (has_avx2 && shuffle_by_quarters(selector, shuffle, &result))
        return result;
    bool reads_few =
        count_ones(halves_read(shuffle, 0)) <= 2 && count_ones(halves_read(shuffle, 1)) <= 2;
    if (reads_few && !(has_avx2 && shuffle->lane_count == 8))
        return gather_halves(selector, shuffle);
    return permute_and_blend(selector, shuffle);
}

static MachineOperand emit_wide_shuffle(Selector *selector, WideShuffle shuffle) {
    unsigned read = halves_read(&shuffle, 0) | halves_read(&shuffle, 1);
    if (!(read & 0xc) || !(read & 0x3))
        shuffle = lanes_from(&shuffle, read > 0x3);
    while (shuffle.lane_count > 2 && widen(&shuffle))
        continue;
    if (is_blend(&shuffle) && has_one_source(&shuffle))
        return shuffle.sources[0];
    if (shuffle.lane_count > 8 && !(selector->features & FEATURE_AVX2)) {
        MachineOperand halves[2] = {make_half(selector, &shuffle, 0)};
        halves[1] = make_half(selector, &shuffle, 1);
        return join(selector, halves);
    }
    if (is_blend(&shuffle) && shuffle.lane_count <= 8)
        return blend(selector, &shuffle, shuffle.sources[0], shuffle.sources[1]);
    if (shuffle.lane_count == 2)
        return move_halves(selector, &shuffle);
    return stays_within_halves(&shuffle) ? shuffle_within_halves(selector, &shuffle)
                                         : shuffle_across_halves(selector, &shuffle);
}

MachineOperand x86_64_emit_wide_shuffle(Selector *selector, const MachineOperand *sources,
                                        const int8_t *mask, int lane_count) {
    WideShuffle shuffle = {{sources[0], sources[1]}, lane_count, {0}};
    memcpy(shuffle.mask, mask, (size_t)lane_count);
    return emit_wide_shuffle(selector, shuffle);
}

MachineOperand x86_64_wide_shuffle(Selector *selector, NodeId node) {
    const Node *root = node_at(selector, node);
    WideShuffle shuffle = {.lane_count = (int)vt_lanes(root->type)};
    bool is_same = root->operands[0] == root->operands[1];
    for (int i = 0; i < shuffle.lane_count; i++) {
        int32_t lane =
            is_same && root->mask[i] > 0 ? root->mask[i] % shuffle.lane_count : root->mask[i];
        bool is_undefined =
            lane < 0 || dag_is(selector->dag, root->operands[lane / shuffle.lane_count], OP_UNDEF);
        shuffle.mask[i] = (int8_t)(is_undefined ? UNDEFINED_LANE : lane);
    }
    for (int which = 0; which < 2; which++)
        shuffle.sources[which] = select_register(selector, root->operands[which]);
    return emit_wide_shuffle(selector, shuffle);
}
