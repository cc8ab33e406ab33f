// Printing a machine function as GNU assembly.
#ifndef ISELC_EMIT_PRINTER_H
#define ISELC_EMIT_PRINTER_H

#include "machine/machine.h"

struct Printer {
    Buffer *out;
    MachineFunction *machine;
    const MachineBlock *block;             // being printed
    const MachineInstruction *instruction; // being printed
    const RegisterInfo *registers;         // with their names in the syntax that is in force
    const AlternateSyntax *wanted_syntax;  // NULL for the usual one
    bool has_style;                        // see emit/styles.h
};

// The pass: appends the function with its section, unwind information, tables and constants.
void print_function(Buffer *out, MachineFunction *machine);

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

// "+8", "-8" or nothing.
void print_offset(Buffer *out, int64_t offset);
// A label of this function: ".L", the tag, the function's number, "_" and `number`.
void print_local_label(Printer *printer, char tag, uint32_t number);
void print_block_label(Printer *printer, BlockId block);
// Prints one instruction from its table's text.
void print_instruction(Printer *printer, const MachineInstruction *instruction);

#endif
