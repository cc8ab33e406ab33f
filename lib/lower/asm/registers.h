// The second half of planning inline assembly: the choices that the allocator cannot make.
#ifndef ISELC_LOWER_ASM_REGISTERS_H
#define ISELC_LOWER_ASM_REGISTERS_H

#include "lower/asm/plan.h"

// Once each operand has its constraint code.
void choose_asm_registers(Dag *dag, AsmPlan *plan);
// The first operand of the same direction in the same particular register: most often itself.
const AsmOperand *asm_register_holder(const AsmStatement *statement, const AsmOperand *operand);

#endif
