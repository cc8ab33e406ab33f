// Register pressure before allocation: an upper bound on how much of each file of registers is in
// use at each instruction.
//
// The instructions are numbered along the blocks' order, in which each loop is contiguous. A value
// counts as live from its definition to its last use, or to the end of the outermost loop that uses
// it but does not define it. That is the live interval of a linear-scan allocator. It takes one
// pass, and errs only on the high side, except in a loop that has two entries.
#ifndef ISELC_SCHEDULE_PRESSURE_H
#define ISELC_SCHEDULE_PRESSURE_H

#include "machine/machine.h"

// Classes whose registers overlap are in one *bank*. Pressure is a share of the bank, so that
// registers of different sizes can be added up.
enum { MAX_BANKS = 4, WHOLE_BANK = 960 };

typedef struct Pressure {
    int32_t banks[MAX_BANKS];
} Pressure;

typedef struct ClassShare {
    uint8_t bank;
    uint16_t share; // of one register
} ClassShare;

typedef struct Intervals {
    const MachineFunction *machine;
    ClassShare *shares;            // for each class
    Pressure limit;                // leaves the allocator a little room
    Pressure limit_without_saving; // the same, of the registers that a function need not save

    uint32_t *ends; // for each value, the number of its last instruction; 0 if it has no use
    uint32_t *block_starts; // by position in the order: the number of the block's first instruction
    Pressure *at_starts;    // likewise: the pressure there
} Intervals;

Intervals find_intervals(const MachineFunction *machine);

static inline ClassShare share_of(const Intervals *intervals, VReg reg) {
    return intervals->shares[intervals->machine->classes.items[reg]];
}

// Takes the pressure past the instruction of this number.
void advance_pressure(const Intervals *intervals, Pressure *pressure,
                      const MachineInstruction *instruction, uint32_t number);

#endif
