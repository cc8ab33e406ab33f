// Legalising each node as it is created. This is what makes -fast-isel fast: the function is
// lowered as usual, but the graph is legal at once and goes straight to the selector, with no CSE
// and no pass that copies it.
#ifndef ISELC_LEGALIZE_ON_THE_FLY_H
#define ISELC_LEGALIZE_ON_THE_FLY_H

#include "dag/dag.h"

// Why a function needs the full legaliser, and where.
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
Dag *build_legal_dag(MachineFunction *machine, const Function *function, NodeSpace *space,
                     Obstacle *obstacle);

#endif
