// Two searches within a block, for machines that move two registers at once or that write an
// address back to its base: one for accesses that are neighbours in memory, and one for an
// increment of the base near an access. Both look only a few instructions ahead. Registers may be
// virtual or physical.
#ifndef ISELC_SCHEDULE_ADJACENT_H
#define ISELC_SCHEDULE_ADJACENT_H

#include "machine/machine.h"

// A load or store of one register at a constant distance from a base.
typedef struct PlainAccess {
    MachineOperand value;
    MachineOperand base; // a register, or a slot: its own offset is then ignored
    int64_t offset;
    uint32_t size;
} PlainAccess;

// Whether two accesses may touch the same byte. Their bases have not changed between them.
bool accesses_may_overlap(const PlainAccess *a, const PlainAccess *b);

typedef struct AccessHooks {
    // False if the instruction is no plain access. It then counts as touching any memory.
    bool (*describe)(const MachineInstruction *instruction, PlainAccess *access);
    // Optional. Makes `place` one instruction that does the work of two accesses of one opcode,
    // `low` being just below `high` in memory. False, with no change, if the machine has none.
    bool (*make_pair)(MachineFunction *machine, MachineInstruction *place, const PlainAccess *low,
                      const PlainAccess *high);
    // Whether the instruction only adds a constant to a register, in place and at full width.
    bool (*is_increment)(const MachineInstruction *instruction, Register *reg, int64_t *amount);
} AccessHooks;

// Joins the block's adjacent accesses in pairs. Loads meet at the first, and stores at the second.
void pair_adjacent_accesses(MachineFunction *machine, MachineBlock *block,
                            const AccessHooks *hooks);

typedef struct Increment {
    MachineInstruction *instruction; // or NULL
    int64_t amount;
} Increment;

// After allocation: an increment of `base`, before or after the access, that could be done in the
// access's place instead.
Increment find_increment_before(const MachineFunction *machine, MachineBlock *block,
                                MachineInstruction *access, Register base,
                                const AccessHooks *hooks);
Increment find_increment_after(const MachineFunction *machine, MachineBlock *block,
                               MachineInstruction *access, Register base, const AccessHooks *hooks);

#endif
