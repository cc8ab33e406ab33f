// The steps of a pseudo-instruction's expansion.
#include "emit/expand.h"
#include "emit/sections.h"
#include "emit/styles.h"

void expand_to_with(Printer *printer, MachineOpcode opcode, MachineOperand *operands) {
    const MachineInstruction *pseudo = printer->instruction;
    MachineInstruction step = {.operands = operands,
                               .operand_count =
                                   printer->machine->tables->instructions[opcode].operand_count,
                               .opcode = opcode};
    (UNLIKELY(printer->has_style) ? print_styled_step : print_instruction)(printer, &step);
    printer->instruction = pseudo;
}

// A long run is left to the assembler, since the input can ask for billions of no-ops.
void expand_repeatedly(Printer *printer, MachineOpcode opcode, uint32_t count) {
    enum { MOST_SPELT_OUT = 8 };
    if (count > MOST_SPELT_OUT) {
        object_begin_repeat(printer->object, count);
        expand_to_bare(printer, opcode);
        object_end_repeat(printer->object);
    } else {
        while (count--)
            expand_to_bare(printer, opcode);
    }
}

MachineOperand expand_new_label(Printer *printer) {
    return operand_symbol(machine_new_label(printer->machine), 0);
}

void expand_label(Printer *printer, MachineOperand label) {
    expand_to(printer, MACHINE_LABEL, label);
}

MachineOperand expand_routine(Printer *printer, const char *name) {
    return operand_symbol(machine_external_symbol(printer->machine, name), 0);
}

void expand_alignment(Printer *printer, unsigned log2) {
    object_align(printer->object, log2);
}

void expand_subsection(Printer *printer, uint32_t number) {
    Section section = section_of_code(printer->machine);
    object_subsection(printer->object, &section, number);
}
