// What an instruction computes, in the terms of a DWARF expression. With this a debugger is told
// how to compute again, or salvage, a value that the code does not keep.
#ifndef ISELC_IR_DEBUG_ARITHMETIC_H
#define ISELC_IR_DEBUG_ARITHMETIC_H

#include "ir/debug_info.h"

// The DW_OP that does what a binary instruction does, or 0.
unsigned dwarf_operation_for(IrOpcode opcode);

// Removes the addition of a constant with which an expression starts. Gives that constant, or 0.
uint64_t expression_take_offset(DebugExpression *expression);

enum { MOST_INDICES = 6 };

// What a getelementptr adds to its base: `constant`, plus each index times its scale.
typedef struct ElementOffset {
    uint64_t constant, scales[MOST_INDICES];
    ValueId indices[MOST_INDICES];
    unsigned index_count;
} ElementOffset;

// False if the getelementptr has too many indices, or picks a struct's member by a vector.
bool find_element_offset(const Function *function, const Instruction *instruction,
                         ElementOffset *offset);

#endif
