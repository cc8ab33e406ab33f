// The code that hardens a function on x86-64.
#include "machine/hardening.h"
#include "x86_64/hooks.h"
#include "x86_64/rules.h"

// ---- The stack ----

void x86_64_print_probe(Printer *printer, const MachineOperand *size) {
    (void)size;
    MachineOperand routine = operand_symbol(machine_hardening(printer->machine)->probe_routine, 0);
    x86_64_print_callee(printer, &routine);
}

// glibc keeps the secret at this offset in a thread's block, and Linux in a processor's.
void x86_64_print_guard(Printer *printer, const MachineOperand *result) {
    enum { USUAL_OFFSET = 40 };
    (void)result;
    const StackGuard *guard = &machine_hardening(printer->machine)->guard;
    bool is_kernel = printer->machine->compilation->code_model == CODE_MODEL_KERNEL;
    Text segment = guard->base.length ? guard->base : text_from(is_kernel ? "gs" : "fs");
    buffer_format(printer->out, "%%%.*s:", TEXT_ARGUMENTS(segment));
    if (guard->symbol)
        buffer_format(printer->out, "%.*s(%%rip)", TEXT_ARGUMENTS(guard->symbol->name));
    else
        buffer_signed(printer->out, guard->has_offset ? guard->offset : USUAL_OFFSET);
}
