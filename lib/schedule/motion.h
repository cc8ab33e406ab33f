// What the two walks of global code motion share.
#ifndef ISELC_SCHEDULE_MOTION_H
#define ISELC_SCHEDULE_MOTION_H

#include "machine/machine.h"

typedef struct Moved Moved;
// An instruction on its way to another block.
struct Moved {
    MachineInstruction instruction;
    Moved *next;
};

typedef struct CodeMotion {
    MachineFunction *machine;
    const FlowGraph *flow;
    Moved **arrivals; // for each block, the instructions moved to it, latest first
    bool *is_copied;  // for each register: whether a user needs a copy of it in a place of its own
} CodeMotion;

// Goes backwards: removes dead instructions, and moves others down to rarer blocks.
void sink_instructions(CodeMotion *motion);
// Goes forwards: removes instructions that repeat an earlier one, and hoists others out of loops.
void run_cse_and_licm(CodeMotion *motion);

static inline bool has_side_effects(const MachineInstruction *instruction) {
    return (instruction->properties &
            (PROPERTY_STORES | PROPERTY_EFFECTS | PROPERTY_TERMINATOR | PROPERTY_CALLS)) ||
           (instruction->flags & MACHINE_VOLATILE) ||
           (instruction->opcode > MACHINE_UNDEFINED && instruction->opcode < FIRST_TARGET_OPCODE);
}

static inline void move_instruction(CodeMotion *motion, MachineInstruction *instruction,
                                    BlockId to) {
    Moved *moved = arena_new(motion->machine->arena, Moved, 1);
    *moved = (Moved){*instruction, motion->arrivals[to]};
    motion->arrivals[to] = moved;
    machine_delete(instruction);
}

#endif
