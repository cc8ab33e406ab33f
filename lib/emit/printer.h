// Printing a machine function: its instructions as text, and all else through object/object.h.
#ifndef ISELC_EMIT_PRINTER_H
#define ISELC_EMIT_PRINTER_H

#include "machine/machine.h"
#include "object/gnu_syntax.h"

struct Printer {
    Object object;
    Buffer *out; // the object's assembly, for the text of instructions
    MachineFunction *machine;
    const Encoder *encoder;                // NULL if instructions are printed as text
    const MachineBlock *block;             // being printed
    const MachineInstruction *instruction; // being printed
    const RegisterInfo *registers;         // with their names in the syntax that is in force
    const AlternateSyntax *wanted_syntax;  // NULL for the usual one
    bool has_style;                        // see emit/styles.h
};

// The pass: appends the function with its section, unwind information, tables and constants.
void print_function(Object object, MachineFunction *machine);

static inline void print_register(Printer *printer, Register reg, unsigned view) {
    const RegisterName *name = &printer->registers[reg].views[view];
    char *at = buffer_reserve(printer->out, sizeof *name);
    printer->out->length += name->length;
    memcpy(at, name, sizeof *name);
}

// A register by its default name, a number, a symbol with its offset, or an edge's label.
void print_operand(Printer *printer, const MachineOperand *operand);

// The same, but a register by its name in the view.
static inline void print_view(Printer *printer, const MachineOperand *operand, unsigned view) {
    if (operand->kind == OPERAND_REGISTER)
        print_register(printer, (Register)operand->index, view);
    else
        print_operand(printer, operand);
}

static inline Label block_label(const Printer *printer, BlockId block) {
    return machine_label(printer->machine, TAG_BLOCK, block);
}

static inline void print_block_label(Printer *printer, BlockId block) {
    print_label(printer->out, block_label(printer, block));
}

// Prints one instruction from its table's text, or encodes it.
void print_instruction(Printer *printer, const MachineInstruction *instruction);

static inline bool is_unwind_note(const MachineInstruction *instruction, UnwindNote kind) {
    return instruction->opcode == MACHINE_UNWIND && instruction->operands[0].value == kind;
}

#endif
