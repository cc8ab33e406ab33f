// Selecting inline assembly.
#ifndef ISELC_SELECT_INLINE_ASM_H
#define ISELC_SELECT_INLINE_ASM_H

#include "select/select.h"

// Emits a MACHINE_INLINE_ASM for the node, and defines its results.
void select_inline_asm(Selector *selector, NodeId node);

// After selection, once it is known whether there is a frame pointer. See select/asm_carriers.c.
void choose_asm_carriers(MachineFunction *machine);

#endif
