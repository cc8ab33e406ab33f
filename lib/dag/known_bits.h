// Known-bits analysis: what a value's operands, a few nodes deep, prove about its bits.
#ifndef ISELC_DAG_KNOWN_BITS_H
#define ISELC_DAG_KNOWN_BITS_H

#include "dag/dag.h"

// What is known of each bit of a value, or of every lane, no wider than 64 bits.
typedef struct KnownBits {
    uint64_t zeros, ones;
} KnownBits;

KnownBits dag_known_bits(const Dag *dag, NodeId node);
// How many of the top bits are known to be equal: at least 1.
unsigned dag_sign_bits(const Dag *dag, NodeId node);

#endif
