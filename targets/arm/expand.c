// The steps of ARM's pseudo-instructions that the tables cannot list.
#include "emit/expand.h"
#include "arm/rules.h"

// Marks the instruction that adds the pc to a literal. The literal, in its island, refers to this
// place by its own label with "_pc" at the end.
void arm_expand_pc_label(Printer *printer, MachineOperand literal_label) {
    Symbol label = *literal_label.symbol;
    Buffer name = {.arena = printer->machine->arena};
    buffer_text(&name, label.name);
    buffer_string(&name, "_pc");
    label.name = buffer_contents(&name);
    expand_label(printer, operand_symbol(&label, 0));
}

// What an exclusive loop does between its load and its store.
void arm_expand_operation(Printer *printer, AtomicOperation operation, MachineOperand result,
                          MachineOperand a, MachineOperand b) {
    static const MachineOpcode opcodes[] = {[ATOMIC_ADD] = I_ADD,
                                            [ATOMIC_SUB] = I_SUB,
                                            [ATOMIC_AND] = I_AND,
                                            [ATOMIC_OR] = I_ORR,
                                            [ATOMIC_XOR] = I_EOR};
    expand_to(printer, opcodes[operation], result, a, FLEXIBLE_REGISTER(b));
}
