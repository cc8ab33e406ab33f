// Inline assembly, from its constraints to its text.
//
// lower/asm/constraints.c and lower/asm/registers.c choose a place for each operand, and record it
// in an AsmStatement. That becomes one instruction, whose operands the allocator fills in like any
// other's. frame/asm_carriers.c deals with the places that the allocator does not manage, and
// emit/inline_asm.c prints the text.
#ifndef ISELC_MACHINE_INLINE_ASM_H
#define ISELC_MACHINE_INLINE_ASM_H

#include "machine/machine.h"

// ---- Constraints ----

typedef enum AsmConstraintKind {
    ASM_CLASS,     // a register of `class_id`
    ASM_REGISTER,  // `reg`, which is of `class_id` or is a reserved one
    ASM_SPECIAL,   // place `number` of a kind that no value is allocated to, such as a flag
    ASM_STACKED,   // `number` places below the top of a stack of registers
    ASM_MEMORY,    // an address, whose base is a register of `class_id`
    ASM_IMMEDIATE, // a number from `least` to `greatest`
    ASM_IGNORED,   // a clobber of what is never live, such as the flags
} AsmConstraintKind;

// Whether an address may be more than a register.
typedef enum AsmOffsets {
    OFFSETS_NEVER,
    // LLVM always gives a bare register, so some assembly counts on one.
    OFFSETS_IF_SHORT_OF_REGISTERS,
    OFFSETS_ALWAYS,
} AsmOffsets;

enum { ANY_NUMBER = -1 };

typedef struct AsmConstraint {
    AsmConstraintKind kind;
    ClassId class_id;
    Register reg; // for ASM_SPECIAL, what number 0 overwrites, or NO_REGISTER
    // If `choice_count` is not 0, only that many places will do. They are registers, `choice_step`
    // apart from `reg` on, or else numbers from 0 on. A clobber names them all.
    uint8_t choice_count, choice_step;
    // The legal type that a register holds. A wider value takes several, an operand for each.
    ValueType register_type;
    uint8_t shift; // how many bits up its register the value lies

    // For ASM_SPECIAL, `put` has the operands (number, value) and `get` has (result, number). For
    // ASM_STACKED they push and pop, and take no number. An output needs no `put`.
    int number;
    MachineOpcode put, get;

    int64_t least, greatest;
    bool (*accepts)(int64_t value); // optional: which of those numbers will do
    bool takes_symbol;              // as the immediate, or as the whole address
    AsmOffsets offsets;

    // These are not set by the target.
    ValueType type;  // of the value
    uint8_t segment; // of an address: 0, or 1 more than the number in lower/helpers/segments.h
    bool is_intel_syntax;
} AsmConstraint;

// For a target's `classify_code` and `classify_register`. Each fills in the constraint and returns
// true.
bool asm_in_class(AsmConstraint *constraint, ClassId class_id, ValueType register_type);
bool asm_in_memory(AsmConstraint *constraint, ClassId base_class, AsmOffsets offsets);
bool asm_in_range(AsmConstraint *constraint, int64_t least, int64_t greatest);
bool asm_in_set(AsmConstraint *constraint, int64_t least, int64_t greatest,
                bool (*accepts)(int64_t value));
bool asm_is_symbol(AsmConstraint *constraint);
// These narrow down what asm_in_class has filled in.
bool asm_in_register(AsmConstraint *constraint, unsigned reg);
bool asm_among(AsmConstraint *constraint, Register first, uint8_t count, uint8_t step);
bool asm_in_special(AsmConstraint *constraint, MachineOpcode put, MachineOpcode get, int number);
// True only for a clobber.
bool asm_is_never_live(AsmConstraint *constraint);

// The number, below the limit, after one of the prefixes that spaces separate; otherwise -1.
int asm_register_number(Text name, const char *prefixes, int limit);

// ---- What a target supplies ----

// A state of the assembler that a piece of assembly may change, but must not leave changed.
typedef struct AssemblerMode {
    const char *directives;     // that change it, separated by spaces
    const char *before, *after; // whole lines that go round such a piece
} AssemblerMode;

struct InlineAsmHooks {
    // These two fill in a constraint whose type is already set, from a code such as "r" or "Q", or
    // from a register's name. They return false if that means nothing for the type.
    bool (*classify_code)(Text code, FeatureSet features, AsmConstraint *constraint);
    bool (*classify_register)(Text name, FeatureSet features, AsmConstraint *constraint);
    // Prints an operand under a modifier letter, or 0 for none. False if that makes no sense. An
    // address is a symbol, a number, or a register with an offset as its `value`.
    bool (*print_operand)(Printer *printer, const AsmConstraint *constraint,
                          const MachineOperand *operand, char modifier);
    const char *usual_immediate; // the code for the numbers that arithmetic can encode
    const char *usual_float;     // the code for a floating-point register
    const char *stack_mnemonics; // optional: those that move the stack pointer without naming it
    // Beside the frame pointer, those that compiled code needs to find unchanged, although nothing
    // is allocated to them.
    Register kept_registers[2];
    uint8_t dialect; // which text to take from $(first$|second$), unless the syntax is Intel's
    const char *long_mnemonics;     // optional: those that may stand for up to eight instructions
    const AssemblerMode *modes;     // ends with one that has no directives
    const char *feature_directives; // optional: those that change the declared features
    // Whole lines that switch the assembler to Intel's syntax and back; NULL if it has none.
    const char *enter_intel_syntax, *leave_intel_syntax;
};

// Says what a constraint code, or a register's name in braces, means for a value of the type, which
// is VT_VOID for a clobber. False if it means nothing.
bool asm_classify(const MachineFunction *machine, Text code, ValueType type,
                  AsmConstraint *constraint);

// ---- Statements ----

typedef enum AsmDirection { ASM_INPUT, ASM_OUTPUT, ASM_LABEL } AsmDirection;

#define NOT_TIED UINT32_MAX

// What $0, $1 and so on stand for. An output in memory is an input: its address.
typedef struct AsmOperand {
    AsmConstraint constraint;
    AsmDirection direction;
    bool is_early;    // an output that is written before all inputs are read
    bool is_address;  // printed as memory, but the value is the address and not what is there
    bool is_result;   // an address where the assembly leaves one of the results of the call
    bool is_folded;   // an address that may be a slot, or have an offset
    bool is_carried;  // see frame/asm_carriers.c
    int32_t offset;   // of an address from its base
    uint32_t tied_to; // if an input and an output share a place, the index of the other
    // The operand itself, if it has no value in the DAG: a number, a symbol, an edge, the stack
    // pointer or a place in a stack of registers.
    MachineOperand literal;
    uint32_t part_count; // of machine operands, one for each register
    uint32_t first_part; // among the instruction's operands
} AsmOperand;

// Where a statement is in the source, so far as the IR says. What is unknown is 0.
typedef struct AsmOrigin {
    Text file;
    uint32_t line;
    uint32_t cookie; // from !srcloc
} AsmOrigin;

// The detail of an OP_INLINE_ASM node, and operand 0 of its MACHINE_INLINE_ASM. The node's operands
// are the parts of the inputs that are not literal, and its results are those of the outputs.
struct AsmStatement {
    const InlineAsm *source;
    AsmOrigin origin;
    ARRAY(AsmOperand) operands;
    UnitSet clobbers;
    UnitSet restored;    // the kept registers that it changes, and that must be put back
    uint32_t part_count; // of all operands
    uint32_t label_count;
    uint32_t size;      // in bytes, at most; known once selection ends
    bool is_of_program; // and not a snippet of the target's own

    // Of a snippet: see target/snippets.h.
    MachineOpcode sequence; // or 0 if it has a text
    const Symbol *symbol;   // the label of its sled, or what it only refers to; otherwise NULL
};

static inline AsmStatement *asm_statement_of(const MachineInstruction *instruction) {
    return (AsmStatement *)instruction->operands[0].detail;
}

static inline bool asm_is_in_registers(const AsmOperand *operand) {
    AsmConstraintKind kind = operand->constraint.kind;
    return kind == ASM_CLASS || kind == ASM_REGISTER || kind == ASM_SPECIAL || kind == ASM_STACKED;
}

static inline bool asm_is_literal(const AsmOperand *operand) {
    return operand->literal.kind != OPERAND_NONE;
}

// Whether the class has `count` consecutive registers from `first` on.
bool asm_class_has_run(const MachineFunction *machine, ClassId class_id, unsigned first,
                       unsigned count);
// The units of an operand in particular registers. Its parts are in consecutive ones.
UnitSet asm_fixed_units(const MachineFunction *machine, const AsmOperand *operand);
// Those of all its operands, and its clobbers.
UnitSet asm_named_units(const MachineFunction *machine, const AsmStatement *statement);

// Whether an instruction that accesses the operand can hold such an offset.
bool asm_offset_fits(const MachineFunction *machine, const AsmConstraint *constraint,
                     int64_t offset);

// Whether a module's assembly or a template defines a macro, or includes a file that may.
bool assembly_defines_macros(const Target *target, Text assembly);

// An upper bound, in bytes, on the size of any selected instruction.
uint32_t greatest_size(const MachineFunction *machine, const MachineInstruction *instruction);

// After selection: gives each statement its size.
void measure_inline_asm(MachineFunction *machine);

#endif
