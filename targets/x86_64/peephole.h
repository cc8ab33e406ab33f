// What the peephole optimisations share: repeated_work.c before allocation, and peephole.c after.
#ifndef ISELC_X86_64_PEEPHOLE_H
#define ISELC_X86_64_PEEPHOLE_H

#include "x86_64/hooks.h"

// How many instructions a search looks at.
enum { WINDOW = 12 };

// Whether the opcode is that of an instruction in either width.
#define IS(opcode, name, form) ((opcode) == I_##name##32##form || (opcode) == I_##name##64##form)

// The instruction that set the flags as they are before this one, or NULL if it is far away.
static inline MachineInstruction *flags_setter(const MachineBlock *block,
                                               MachineInstruction *instruction) {
    for (int seen = 0; seen < WINDOW && instruction != block->instructions; seen++)
        if ((--instruction)->properties & (PROPERTY_SETS_FLAGS | PROPERTY_CALLS))
            return instruction;
    return NULL;
}

#endif
