// What the shuffles of 256 bits and those of 512 bits share.
#ifndef ISELC_X86_64_WIDE_SHUFFLE_H
#define ISELC_X86_64_WIDE_SHUFFLE_H

#include "x86_64/rules.h"

// As a Shuffle, but with registers for sources. The lanes of the second source are numbered after
// those of the first.
typedef struct WideShuffle {
    MachineOperand sources[2];
    int lane_count;
    int8_t mask[ZMM_BYTES];
} WideShuffle;

static inline bool has_one_source(const WideShuffle *shuffle) {
    return shuffle->sources[0].index == shuffle->sources[1].index;
}

// Restates the shuffle in lanes twice as wide. False, with no change, if that is impossible.
static inline bool widen(WideShuffle *shuffle) {
    WideShuffle wide = *shuffle;
    wide.lane_count /= 2;
    if (!shuffle_widen_mask(shuffle->mask, (unsigned)shuffle->lane_count, wide.mask))
        return false;
    *shuffle = wide;
    return true;
}

// The vector has `pieces` pieces of 128 bits. Whether the shuffle keeps every lane in its piece,
// and does the same in all of them. If so, `each` is what it does in one.
static inline bool repeats(const WideShuffle *shuffle, int pieces, Shuffle *each) {
    int count = shuffle->lane_count / pieces;
    *each = (Shuffle){{shuffle->sources[0].index, shuffle->sources[1].index}, (unsigned)count, {0}};
    memset(each->mask, UNDEFINED_LANE, sizeof each->mask);
    for (int i = 0; i < shuffle->lane_count; i++) {
        int from = shuffle->mask[i] % shuffle->lane_count;
        if (from < 0)
            continue;
        int8_t lane = (int8_t)(shuffle->mask[i] / shuffle->lane_count * count + from % count);
        if (from / count != i / count ||
            (each->mask[i % count] >= 0 && each->mask[i % count] != lane))
            return false;
        each->mask[i % count] = lane;
    }
    return true;
}

#endif
