// The scheduler's two walks, and what they share.
#ifndef ISELC_SCHEDULE_MOTION_H
#define ISELC_SCHEDULE_MOTION_H

#include "machine/machine.h"

typedef struct Moved Moved;
struct Moved {
    MachineInstruction instruction;
    Moved *next;
};

typedef struct Scheduler {
    MachineFunction *machine;
    const FlowGraph *flow;
    Moved **arrivals; // for each block, the instructions moved to it, latest first
    bool *is_copied;  // for each register: whether a user needs a copy of it in a place of its own
} Scheduler;

// Goes backwards: removes dead instructions, and moves others down to rarer blocks.
void sink_instructions(Scheduler *scheduler);
// Goes forwards: shares equal instructions, and moves others up out of loops.
void hoist_instructions(Scheduler *scheduler);

static inline bool has_side_effects(const MachineInstruction *instruction) {
    return (instruction->properties &
            (PROPERTY_STORES | PROPERTY_EFFECTS | PROPERTY_TERMINATOR | PROPERTY_CALLS)) ||
           (instruction->flags & MACHINE_VOLATILE) ||
           (instruction->opcode > MACHINE_UNDEFINED && instruction->opcode < FIRST_TARGET_OPCODE);
}

static inline void move_instruction(Scheduler *scheduler, MachineInstruction *instruction,
                                    BlockId to) {
    Moved *moved = arena_new(scheduler->machine->arena, Moved, 1);
    *moved = (Moved){*instruction, scheduler->arrivals[to]};
    scheduler->arrivals[to] = moved;
    machine_delete(instruction);
}

#endif
