// A choice of bits by a mask, on machines whose instructions for it each overwrite one input.
#ifndef ISELC_EMIT_BLEND_H
#define ISELC_EMIT_BLEND_H

#include "emit/printer.h"

// The operands are the result, the mask, and what to take where it is set and where it is clear.
// `prefix` comes before each mnemonic and `suffix` after each register.
void print_blend(Printer *printer, const MachineOperand *operands, const char *prefix,
                 const char *suffix);

// The result gets `where_set` where the mask is set, and `where_clear` elsewhere. `select`
// overwrites the mask. The two instructions after it insert into their result where the mask is
// set, and where it is clear. `move` copies a register.
void expand_blend(Printer *printer, MachineOperand result, MachineOperand mask,
                  MachineOperand where_set, MachineOperand where_clear, MachineOpcode move,
                  MachineOpcode select);

#endif
