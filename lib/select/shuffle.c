// Recognises the masks of shuffles.
#include "select/shuffle.h"

Shuffle shuffle_from_node(const Dag *dag, const Node *node) {
    Shuffle shuffle = {{node->operands[0], node->operands[1]}, vt_lanes(node->type), {0}};
    int count = (int)shuffle.lane_count;
    for (int i = 0; i < count; i++) {
        int lane = node->mask[i];
        bool is_undefined = lane < 0 || dag_is(dag, shuffle.sources[lane >= count], OP_UNDEF);
        shuffle.mask[i] = (int8_t)(is_undefined ? UNDEFINED_LANE : lane);
    }
    shuffle_drop_unread_source(&shuffle);
    return shuffle;
}

void shuffle_drop_unread_source(Shuffle *shuffle) {
    int count = (int)shuffle->lane_count;
    bool is_read[2] = {false, false};
    for (int i = 0; i < count; i++)
        if (shuffle->mask[i] != UNDEFINED_LANE)
            is_read[shuffle->mask[i] >= count] = true;
    if (!is_read[1])
        shuffle->sources[1] = shuffle->sources[0];
    else if (!is_read[0])
        shuffle->sources[0] = shuffle->sources[1];
    if (shuffle_has_one_source(shuffle))
        for (int i = 0; i < count; i++)
            if (shuffle->mask[i] >= count)
                shuffle->mask[i] = (int8_t)(shuffle->mask[i] - count);
}

static void shuffle_swap_sources(Shuffle *shuffle) {
    if (shuffle_has_one_source(shuffle))
        return;
    SWAP(shuffle->sources[0], shuffle->sources[1]);
    for (unsigned i = 0; i < shuffle->lane_count; i++)
        if (shuffle->mask[i] != UNDEFINED_LANE)
            shuffle->mask[i] = (int8_t)((unsigned)shuffle->mask[i] ^ shuffle->lane_count);
}

// Whether lane `index` may be taken to come from `lane`. A lone source serves as both.
static bool lane_is(const Shuffle *shuffle, unsigned index, unsigned lane) {
    if (shuffle_has_one_source(shuffle))
        lane &= shuffle->lane_count - 1;
    return shuffle->mask[index] == UNDEFINED_LANE || shuffle->mask[index] == (int)lane;
}

// The place of the first lane that is defined, or the lane count.
static unsigned first_defined(const Shuffle *shuffle) {
    unsigned index = 0;
    while (index < shuffle->lane_count && shuffle->mask[index] == UNDEFINED_LANE)
        index++;
    return index;
}

bool shuffle_widen_mask(const int8_t *mask, unsigned lane_count, int8_t *wide) {
    for (unsigned i = 0; i < lane_count; i += 2) {
        int8_t even = mask[i], odd = mask[i + 1];
        if ((even >= 0 && even % 2 != 0) || (odd >= 0 && odd % 2 == 0) ||
            (even >= 0 && odd >= 0 && odd != even + 1))
            return false;
        wide[i / 2] = (int8_t)(MAX(even, odd) < 0 ? UNDEFINED_LANE : MAX(even, odd) / 2);
    }
    return true;
}

bool shuffle_widen(Shuffle *shuffle) {
    Shuffle wide = *shuffle;
    wide.lane_count /= 2;
    if (wide.lane_count < 2)
        return false;
    for (unsigned i = 0; i < shuffle->lane_count; i += 2) {
        int either = MAX(shuffle->mask[i], shuffle->mask[i + 1]);
        unsigned even = (unsigned)either & ~1U;
        if (!lane_is(shuffle, i, even) || !lane_is(shuffle, i + 1, even + 1))
            return false;
        wide.mask[i / 2] = (int8_t)(either == UNDEFINED_LANE ? UNDEFINED_LANE : either / 2);
    }
    *shuffle = wide;
    return true;
}

Shuffle shuffle_narrowed(const Shuffle *shuffle, unsigned lane_count) {
    Shuffle narrow = *shuffle;
    narrow.lane_count = lane_count;
    int factor = (int)(lane_count / shuffle->lane_count);
    for (int i = 0; i < (int)lane_count; i++) {
        int8_t lane = shuffle->mask[i / factor];
        narrow.mask[i] = (int8_t)(lane == UNDEFINED_LANE ? lane : lane * factor + i % factor);
    }
    return narrow;
}

void shuffle_byte_indices(const Shuffle *shuffle, unsigned which, uint8_t *indices) {
    Shuffle bytes = shuffle_narrowed(shuffle, SHUFFLE_BYTES);
    for (unsigned byte = 0; byte < SHUFFLE_BYTES; byte++) {
        unsigned index = (unsigned)bytes.mask[byte] - which * SHUFFLE_BYTES;
        indices[byte] = index < SHUFFLE_BYTES ? (uint8_t)index : UINT8_MAX;
    }
}

bool shuffle_is_identity(const Shuffle *shuffle) {
    return shuffle_is_reversal(shuffle, shuffle_lane_bytes(shuffle));
}

bool shuffle_is_splat(const Shuffle *shuffle, unsigned *lane) {
    unsigned first = first_defined(shuffle);
    *lane = first < shuffle->lane_count ? (unsigned)shuffle->mask[first] : 0;
    for (unsigned i = first; i < shuffle->lane_count; i++)
        if (!lane_is(shuffle, i, *lane))
            return false;
    return true;
}

bool shuffle_is_reversal(const Shuffle *shuffle, unsigned group_bytes) {
    unsigned group_lanes = group_bytes / shuffle_lane_bytes(shuffle);
    for (unsigned i = 0; i < shuffle->lane_count; i++)
        if (group_lanes == 0 || !lane_is(shuffle, i, i ^ (group_lanes - 1)))
            return false;
    return true;
}

bool shuffle_is_blend(const Shuffle *shuffle, unsigned *from_second) {
    *from_second = 0;
    for (unsigned i = 0; i < shuffle->lane_count; i++) {
        if (lane_is(shuffle, i, i))
            continue;
        if (!lane_is(shuffle, i, i + shuffle->lane_count))
            return false;
        *from_second |= 1U << i;
    }
    return true;
}

static unsigned pattern_lane(ShufflePattern pattern, unsigned index, unsigned count) {
    unsigned source = index % 2 * count;
    switch (pattern) {
    case SHUFFLE_INTERLEAVE_LOW: return source + index / 2;
    case SHUFFLE_INTERLEAVE_HIGH: return source + (count + index) / 2;
    case SHUFFLE_EVEN_LANES: return 2 * index;
    case SHUFFLE_ODD_LANES: return 2 * index + 1;
    case SHUFFLE_TRANSPOSE_EVEN: return source + (index & ~1U);
    default: return source + (index | 1);
    }
}

bool shuffle_matches(Shuffle *shuffle, ShufflePattern pattern) {
    unsigned count = shuffle->lane_count;
    for (int order = 0; order < 2; order++, shuffle_swap_sources(shuffle)) {
        unsigned matched = 0;
        while (matched < count && lane_is(shuffle, matched, pattern_lane(pattern, matched, count)))
            matched++;
        if (matched == count)
            return true;
    }
    return false;
}

bool shuffle_is_rotation(Shuffle *shuffle, unsigned *bytes) {
    unsigned count = shuffle->lane_count, first = first_defined(shuffle);
    if (first == count)
        return false;
    // The two sources form a ring, so a start in the second is a rotation of the other order.
    unsigned ring = 2 * count - 1;
    unsigned start = ((unsigned)shuffle->mask[first] - first) & ring;
    for (unsigned i = first; i < count; i++)
        if (!lane_is(shuffle, i, (start + i) & ring))
            return false;
    if (start >= count)
        shuffle_swap_sources(shuffle);
    *bytes = start % count * shuffle_lane_bytes(shuffle);
    return true;
}

bool shuffle_is_insertion(Shuffle *shuffle, LaneInsertion *insertion) {
    unsigned count = shuffle->lane_count;
    for (int order = 0; order < 2; order++, shuffle_swap_sources(shuffle)) {
        unsigned replaced = 0;
        for (unsigned i = 0; i < count; i++)
            replaced |= (unsigned)!lane_is(shuffle, i, i) << i;
        if (is_power_of_two(replaced)) {
            unsigned to = trailing_zeros(replaced), from = (unsigned)shuffle->mask[to];
            *insertion = (LaneInsertion){to, from / count, from % count};
            return true;
        }
    }
    return false;
}
