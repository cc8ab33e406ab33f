// Printing a machine function as GNU assembly.
#ifndef ISELC_EMIT_PRINTER_H
#define ISELC_EMIT_PRINTER_H

#include "machine/machine.h"

struct Printer {
    Buffer *out;
    MachineFunction *machine;
    const MachineBlock *block;             // being printed
    const MachineInstruction *instruction; // being printed
    bool is_in_intel_syntax;
};

// The pass: appends the function with its section, unwind information, tables and constants.
void print_function(Buffer *out, MachineFunction *machine);

static inline void print_register(Printer *printer, Register reg, unsigned view) {
    const RegisterName *name = &printer->machine->tables->registers[reg].views[view];
    char *at = buffer_reserve(printer->out, sizeof *name);
    printer->out->length += name->length;
    memcpy(at, name, sizeof *name);
}

// A register by its default name, a number, a symbol with its offset, or an edge's label.
void print_operand(Printer *printer, const MachineOperand *operand);
// "+8", "-8" or nothing.
void print_offset(Buffer *out, int64_t offset);
// A label of this function: ".L", the tag, the function's number, "_" and `number`.
void print_local_label(Printer *printer, char tag, uint32_t number);
void print_block_label(Printer *printer, BlockId block);
// Prints one instruction from its table's text.
void print_instruction(Printer *printer, const MachineInstruction *instruction);

#endif
