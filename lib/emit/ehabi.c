// The directives that open and close an entry of .ARM.exidx.
#include "emit/ehabi.h"

void print_ehabi_start(Printer *printer) {
    buffer_string(printer->out, "\t.fnstart\n");
}

// The exception table follows the function's unwinding instructions, in .ARM.extab.
void print_ehabi_end(Printer *printer, const CallSiteRange *ranges, uint32_t count) {
    const MachineFunction *machine = printer->machine;
    Buffer *out = printer->out;
    uint32_t flags = machine->global->attributes->flags;
    if (needs_exception_table(machine)) {
        buffer_string(out, "\t.personality ");
        buffer_text(out, machine_personality(machine)->symbol.name);
        buffer_string(out, "\n\t.handlerdata\n");
        print_exception_table_here(printer, ranges, count);
        buffer_string(out, "\t.p2align 2\n");
    } else if (flags & FUNCTION_NO_UNWIND && !(flags & FUNCTION_UNWIND_TABLE) &&
               !machine->global->personality) {
        buffer_string(out, "\t.cantunwind\n");
    }
    buffer_string(out, "\t.fnend\n");
}
