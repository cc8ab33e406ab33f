// Legalising each node as it is created, for the one-pass selector.
#ifndef ISELC_LEGALIZE_DIRECT_H
#define ISELC_LEGALIZE_DIRECT_H

#include "dag/dag.h"

// Why a function must take the long way, and where.
typedef struct Obstacle {
    const char *what;
    Location location;
} Obstacle;

// Walks the function once, and gives legal nodes with their use counts. They are not shared, and
// dead ones lie among them. NULL if there is an obstacle, which leaves the machine function spoilt.
Dag *build_directly(MachineFunction *machine, const Function *function, Obstacle *obstacle);

#endif
