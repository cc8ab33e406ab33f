// How long a target's instructions take on its processors, for the list scheduler. iselc-gen makes
// this of the statements `work`, `core` and `accesses`, which docs/tables.md describes.
#ifndef ISELC_TARGET_TIMING_H
#define ISELC_TARGET_TIMING_H

#include "target/tables.h"

enum { MAX_WORKS = 32, MAX_PIPES = 12 };

// What one kind of work costs on a core, in cycles.
typedef struct Cost {
    uint8_t latency; // until another instruction can use the result
    uint8_t busy;    // until its pipe can start another; 0 if the core has pipes enough
    uint8_t pipe;
} Cost;

typedef struct Core {
    const char *cpus; // their names, separated by spaces
    uint8_t width;    // how many instructions can start in one cycle
    Cost costs[MAX_WORKS];
} Core;

typedef struct PlainAccess PlainAccess;

typedef struct Timing {
    const uint8_t *works; // the kind of work of each opcode
    const Core *cores;    // the first serves any CPU that no other names
    uint32_t core_count;
    // Optional. As AccessHooks.describe in schedule/adjacent.h, but only before allocation.
    bool (*describe_access)(const MachineInstruction *instruction, PlainAccess *access);
} Timing;

#endif
