// Constant islands: literals laid among a function's instructions, for targets whose pc-relative
// loads reach only a little way.
#ifndef ISELC_LAYOUT_ISLANDS_H
#define ISELC_LAYOUT_ISLANDS_H

#include "machine/machine.h"

// An instruction that loads a literal has the operands (result, value, label). The label is filled
// in when the literal is placed.
typedef struct LiteralUse {
    MachineOpcode data; // defines a literal, given (value, label); 0 if the instruction needs none
    uint16_t reach;     // how many bytes after the instruction's start the literal may start
    bool is_shareable;  // with other loads of the same value
} LiteralUse;

typedef struct IslandRules {
    LiteralUse (*use)(const MachineInstruction *instruction);
    MachineOpcode skip; // jumps to the label that is its operand
} IslandRules;

// For when the blocks are in their order. Nothing may be added between instructions afterwards.
void place_islands(MachineFunction *machine, const IslandRules *rules);

#endif
