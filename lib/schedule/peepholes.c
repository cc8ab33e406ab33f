// Calls the target's hook, if it has one.
#include "schedule/peepholes.h"

void run_ssa_peepholes(MachineFunction *machine) {
    if (machine->isa->code->improve_before_allocation &&
        machine_applies(machine, OPTIMIZE_PEEPHOLES))
        machine->isa->code->improve_before_allocation(machine);
    array_for_each (block, &machine->blocks)
        machine_drop_deleted(block);
}
