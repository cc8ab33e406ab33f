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
    bool (*accepts)(int64_t value); // optional: which of those numbers will do
    MachineOpcode flag_opcode;
    int64_t condition;
    bool is_intel_syntax; // of the text; not set by the target
};

// For a target's `classify`. The first two fill in the constraint and return true.
static inline bool asm_in_class(AsmConstraint *constraint, ClassId class_id,
                                ValueType register_type) {
    constraint->kind = ASM_CLASS;
    constraint->class_id = class_id;
    constraint->register_type = register_type;
    return true;
}

static inline bool asm_in_range(AsmConstraint *constraint, int64_t least, int64_t greatest) {
    constraint->kind = ASM_IMMEDIATE;
    constraint->least = least;
    constraint->greatest = greatest;
    return true;
}

// The number, below the limit, after one of the prefixes that spaces separate; otherwise -1.
int asm_register_number(Text name, const char *prefixes, int limit);

typedef enum AsmDirection { ASM_INPUT, ASM_OUTPUT, ASM_LABEL } AsmDirection;

#define NOT_TIED UINT32_MAX

// What $0, $1 and so on stand for. An output in memory is an input: its address.
typedef struct AsmOperand {
    AsmConstraint constraint;
    AsmDirection direction;
    bool is_early;           // an output that is written before all inputs are read
    uint32_t tied_to;        // of an input and an output in one place: the other
    MachineOperand constant; // for ASM_IMMEDIATE: a number, a symbol or an edge
    uint32_t part_count;     // of machine operands, one for each register
    uint32_t first_part;     // among the instruction's operands
} AsmOperand;

// The detail of an OP_INLINE_ASM node, and operand 0 of its MACHINE_INLINE_ASM. The node's operands
// are the parts of the inputs that need a register, and its results are the parts of the outputs.
typedef struct AsmStatement {
    const InlineAsm *source;
    ARRAY(AsmOperand) operands;
    UnitSet clobbers;
    uint32_t part_count; // of all operands
    uint32_t label_count;
} AsmStatement;

static inline const AsmStatement *asm_statement_of(const MachineInstruction *instruction) {
    return instruction->operands[0].detail;
}

// An upper bound on its size, in bytes.
uint32_t inline_asm_size(const MachineInstruction *instruction);

static inline bool asm_is_in_registers(const AsmOperand *operand) {
    return operand->constraint.kind == ASM_CLASS || operand->constraint.kind == ASM_REGISTER;
}

// Of an ASM_REGISTER operand: the units of all its parts, which are in consecutive registers.
static inline UnitSet asm_fixed_units(const MachineFunction *machine, const AsmOperand *operand) {
    UnitSet units = {0};
    for (uint32_t i = 0; operand->constraint.kind == ASM_REGISTER && i < operand->part_count; i++)
        units = units_union(units, machine_units(machine, (Register)(operand->constraint.reg + i)));
    return units;
}

#endif
