// A region: a run of a block's instructions that the list scheduler may reorder, and the graph of
// their dependences. It is short enough for a set of its instructions to be one word.
#ifndef ISELC_SCHEDULE_REGION_H
#define ISELC_SCHEDULE_REGION_H

#include "schedule/adjacent.h"
#include "schedule/pressure.h"
#include "target/timing.h"

enum { LONGEST_REGION = 64, MOST_TASK_OPERANDS = 12 };

// A bit for each instruction, by its index in the region.
typedef uint64_t TaskSet;

static inline TaskSet task_bit(unsigned index) {
    return (TaskSet)1 << index;
}

#define for_each_task(index, set)                                      \
    for (TaskSet index##_left = (set), index;                          \
         index##_left && (index = trailing_zeros(index##_left), true); \
         index##_left &= index##_left - 1)

// One instruction.
typedef struct Task {
    TaskSet before, after; // those that must come before it, and after it
    TaskSet producers;     // those of the first whose results it waits for
    Cost cost;
    bool takes_slot; // a copy will probably vanish
    bool is_plain_access;
    PlainAccess access;
} Task;

// What the region does with a value. It is out of date unless `region` is the region's number.
typedef struct Mention {
    TaskSet definer, users;
    uint32_t region;
    // The parameter that the value is passed to, or NO_VREG. This never goes out of date.
    VReg replaces;
} Mention;

typedef struct Region {
    const MachineFunction *machine;
    const Timing *timing;
    const Core *core;
    Mention *mentions; // for each value
    uint32_t number;
    MachineInstruction *instructions;
    unsigned count;
    Task tasks[LONGEST_REGION];
} Region;

// Whether the instruction may be part of a region. Nothing moves across one that may not.
bool can_be_scheduled(const MachineFunction *machine, const MachineInstruction *instruction);

// Fills in the tasks, and the mentions of the values, of the next region.
void find_dependences(Region *region, MachineInstruction *instructions, unsigned count);

#endif
