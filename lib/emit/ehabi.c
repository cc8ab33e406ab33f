// The records that open and close a function's entry in EHABI's index.
#include "emit/ehabi.h"

void write_ehabi_start(Printer *printer) {
    object_ehabi(printer->object, (EhabiRecord){.kind = EHABI_START});
}

// The exception table follows the function's unwinding instructions, in their section.
void write_ehabi_end(Printer *printer, const CallSiteRange *ranges, uint32_t count) {
    const MachineFunction *machine = printer->machine;
    Object object = printer->object;
    uint32_t flags = machine->global->attributes->flags;
    if (needs_exception_table(machine)) {
        object_ehabi(object,
                     (EhabiRecord){EHABI_PERSONALITY,
                                   .label = symbol_label(&machine_personality(machine)->symbol)});
        write_exception_table_here(printer, ranges, count);
        object_align(object, 2);
    } else if (flags & FUNCTION_NO_UNWIND && !(flags & FUNCTION_UNWIND_TABLE) &&
               !machine->global->personality) {
        object_ehabi(object, (EhabiRecord){.kind = EHABI_CANNOT_UNWIND});
    }
    object_ehabi(object, (EhabiRecord){.kind = EHABI_END});
}
