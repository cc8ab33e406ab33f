// A choice of bits by a mask. NEON has three instructions for it, and each overwrites one input.
#ifndef ISELC_ARM_COMMON_BLEND_H
#define ISELC_ARM_COMMON_BLEND_H

#include "emit/printer.h"

// The result gets `where_set` where the mask is set, and `where_clear` elsewhere. `select`
// overwrites the mask. The two instructions after it insert into their result where the mask is
// set, and where it is clear. `move` copies a register.
void expand_blend(Printer *printer, MachineOperand result, MachineOperand mask,
                  MachineOperand where_set, MachineOperand where_clear, MachineOpcode move,
                  MachineOpcode select);

#endif
