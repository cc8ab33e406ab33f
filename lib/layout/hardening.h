// Hardening passes that several targets run once the blocks are in their final order.
#ifndef ISELC_LAYOUT_HARDENING_H
#define ISELC_LAYOUT_HARDENING_H

#include "machine/hardening.h"

// After layout: emits `marker` wherever an indirect jump may land, other than the function's entry.
void mark_jump_targets(MachineFunction *machine, MachineOpcode marker);

// ---- "zero-call-used-regs" ----

// The registers of a target that can be cleared.
typedef struct ZeroingRules {
    UnitSet all, general, arguments;
    // Clears each register that lies wholly within the units, just before the instruction `exit`.
    void (*emit)(MachineFunction *machine, UnitSet units, const MachineInstruction *exit);
} ZeroingRules;

// After layout: clears the registers that the function asks to, before each return and tail call.
void zero_call_used_registers(MachineFunction *machine, const ZeroingRules *rules);

#endif
