// Calls the target's hooks: one for the whole function, and then one for each block.
#include "schedule/peepholes.h"

void run_ssa_peepholes(MachineFunction *machine) {
    if (machine->isa->code->improve_before_allocation &&
        machine_applies(machine, OPTIMIZE_PEEPHOLES))
        machine->isa->code->improve_before_allocation(machine);
    array_for_each (block, &machine->blocks)
        machine_drop_deleted(block);
}
