// What the two targets' choices of NEON permutations have in common. The choices themselves differ:
// ARM works on the halves of a register, and its zips and transposes overwrite both inputs.
#ifndef ISELC_ARM_COMMON_SHUFFLE_H
#define ISELC_ARM_COMMON_SHUFFLE_H

#include "select/select.h"
#include "select/shuffle.h"

static inline MachineOperand source(Selector *selector, const Shuffle *shuffle, unsigned which) {
    return select_register(selector, shuffle->sources[which]);
}

// If rev16, rev32 or rev64 does the shuffle, the log2 of the bytes in each group that it reverses.
// Otherwise 0.
static inline unsigned reversed_group_log2(const Shuffle *shuffle) {
    for (unsigned group = floor_log2(shuffle_lane_bytes(shuffle)) + 1; group <= 3; group++)
        if (shuffle_is_reversal(shuffle, 1U << group))
            return group;
    return 0;
}

#endif
