// Inline assembly, from its constraints to its text.
#ifndef ISELC_MACHINE_INLINE_ASM_H
#define ISELC_MACHINE_INLINE_ASM_H

#include "machine/machine.h"

typedef enum AsmConstraintKind {
    ASM_CLASS,     // any register of `class_id`
    ASM_REGISTER,  // `reg`, which is of `class_id`; it may be a reserved one
    ASM_MEMORY,    // an address, held in a register of `class_id`
    ASM_IMMEDIATE, // a number from `least` to `greatest`, or a symbol
    ASM_FLAGS,     // an output: `flag_opcode` with the operands (result, `condition`) reads it
    ASM_IGNORED,   // a clobber of what is never live, such as the flags
} AsmConstraintKind;

struct AsmConstraint {
    AsmConstraintKind kind;
    ClassId class_id;
    Register reg;
    // The legal type that a register holds. A wider value takes several, an operand for each.
    ValueType register_type;
    ValueType type; // of the value; not set by the target
    int64_t least, greatest;
    MachineOpcode flag_opcode;
    int64_t condition;
};

#endif
