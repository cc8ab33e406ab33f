// The two ways in which an instruction can fail to be encoded.
#include "emit/encode.h"

void refuse_to_encode(const Printer *printer) {
    const MachineFunction *machine = printer->machine;
    fail_internally(machine->arena->failure, NO_LOCATION, "an operand of %s cannot be encoded",
                    machine_info(machine, printer->instruction)->name);
}

void require_assembler(Printer *printer) {
    write_need_for_assembler(printer->out,
                             machine_location(printer->machine, printer->instruction->origin));
}
