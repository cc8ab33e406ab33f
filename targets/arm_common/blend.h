// A bitwise select by a mask. NEON has three instructions for it, bsl, bit and bif, and each
// overwrites one input.
#ifndef ISELC_ARM_COMMON_BLEND_H
#define ISELC_ARM_COMMON_BLEND_H

#include "emit/printer.h"

// The result gets `where_set` where the mask is set, and `where_clear` elsewhere. `select` is the
// opcode of bsl, which overwrites the mask; the table must list bit and bif right after it. `move`
// copies a register.
void expand_blend(Printer *printer, MachineOperand result, MachineOperand mask,
                  MachineOperand where_set, MachineOperand where_clear, MachineOpcode move,
                  MachineOpcode select);

#endif
