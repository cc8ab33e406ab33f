// Legalising each node as it is created, for the one-pass selector.
#ifndef ISELC_LEGALIZE_DIRECT_H
#define ISELC_LEGALIZE_DIRECT_H

#include "dag/dag.h"

// Why a function must take the long way, and where.
typedef struct Obstacle {
    const char *what;
    Origin origin;
} Obstacle;

// The arrays that hold a function's nodes. They are long and little used, so functions that share
// an arena use the same ones in turn. All zeros at first.
typedef struct NodeSpace {
    uint32_t capacity;
    Node *nodes;
    Origin *origins;
    uint32_t *use_counts;
    NodeId *map;
    bool *is_word;
} NodeSpace;

// Walks the function once, and gives legal nodes with their use counts. They are not shared, and
// dead ones lie among them. NULL if there is an obstacle, which leaves the machine function spoilt.
Dag *build_directly(MachineFunction *machine, const Function *function, NodeSpace *space,
                    Obstacle *obstacle);

#endif
