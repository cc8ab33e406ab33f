// What the mask of a legal, 128-bit shuffle does, in the terms that instruction sets have.
//
// An undefined lane matches anything. A test that takes a mutable shuffle tries the sources in both
// orders, and on success leaves them in the order that matched.
#ifndef ISELC_SELECT_SHUFFLE_H
#define ISELC_SELECT_SHUFFLE_H

#include "dag/dag.h"

enum { SHUFFLE_BYTES = 16, UNDEFINED_LANE = -1 };

typedef struct Shuffle {
    NodeId sources[2]; // the same node twice if only one is read: the mask then names the first
    unsigned lane_count;
    int8_t mask[SHUFFLE_BYTES]; // the second source's lanes are numbered after the first's
} Shuffle;

Shuffle shuffle_from_node(const Dag *dag, const Node *node);

static inline bool shuffle_has_one_source(const Shuffle *shuffle) {
    return shuffle->sources[0] == shuffle->sources[1];
}

static inline unsigned shuffle_lane_bytes(const Shuffle *shuffle) {
    return SHUFFLE_BYTES / shuffle->lane_count;
}

// Brings a shuffle that was put together by hand into the form described above.
void shuffle_drop_unread_source(Shuffle *shuffle);
// Restates it in lanes twice as wide, of at most 64 bits. False, with no change, if it cannot be.
bool shuffle_widen(Shuffle *shuffle);
// The same for a mask of any length, into `wide`.
bool shuffle_widen_mask(const int8_t *mask, unsigned lane_count, int8_t *wide);
// The same shuffle in `lane_count` lanes, which is no fewer than it has. With SHUFFLE_BYTES lanes,
// the mask is the table for a byte permutation.
Shuffle shuffle_narrowed(const Shuffle *shuffle, unsigned lane_count);

// For each byte of the result, its place in one of the sources, or 255 if it is not from there.
void shuffle_byte_indices(const Shuffle *shuffle, unsigned which, uint8_t *indices);

// Whether it gives its first source unchanged.
bool shuffle_is_identity(const Shuffle *shuffle);
// Whether every lane is `lane` of the first source.
bool shuffle_is_splat(const Shuffle *shuffle, unsigned *lane);
// Whether it reverses the order of the first source's lanes within each group of so many bytes.
bool shuffle_is_reversal(const Shuffle *shuffle, unsigned group_bytes);
// Whether every lane keeps its place. Bit n is set if lane n comes from the second source.
bool shuffle_is_blend(const Shuffle *shuffle, unsigned *from_second);

// Patterns of two sources, a and b, shown for four lanes.
typedef enum ShufflePattern {
    SHUFFLE_INTERLEAVE_LOW,  // a0 b0 a1 b1
    SHUFFLE_INTERLEAVE_HIGH, // a2 b2 a3 b3
    SHUFFLE_EVEN_LANES,      // a0 a2 b0 b2
    SHUFFLE_ODD_LANES,       // a1 a3 b1 b3
    SHUFFLE_TRANSPOSE_EVEN,  // a0 b0 a2 b2
    SHUFFLE_TRANSPOSE_ODD,   // a1 b1 a3 b3
} ShufflePattern;

bool shuffle_matches(Shuffle *shuffle, ShufflePattern pattern);
// Whether it is the first source less its lowest `bytes`, followed by those of the second.
bool shuffle_is_rotation(Shuffle *shuffle, unsigned *bytes);

typedef struct LaneInsertion {
    unsigned to_lane;
    unsigned from_source, from_lane;
} LaneInsertion;

// Whether it is the first source with one lane replaced.
bool shuffle_is_insertion(Shuffle *shuffle, LaneInsertion *insertion);

#endif
