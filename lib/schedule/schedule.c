// The order of the scheduler's steps.
#include "schedule/schedule.h"

#include "schedule/motion.h"

void schedule(MachineFunction *machine) {
    if (!machine_optimizes(machine))
        return;
    Scheduler scheduler = {machine, &machine->flow,
                           arena_zeroed(machine->arena, Moved *, machine->blocks.count),
                           arena_zeroed(machine->arena, bool, machine->classes.count)};
    sink_instructions(&scheduler);
    if (machine_applies(machine, OPTIMIZE_HOISTING))
        hoist_instructions(&scheduler);
    if (machine->target->code->improve_function && machine_applies(machine, OPTIMIZE_PEEPHOLES))
        machine->target->code->improve_function(machine);
    array_for_each (block, &machine->blocks) {
        if (machine->target->code->improve_before_allocation &&
            machine_applies(machine, OPTIMIZE_PEEPHOLES))
            machine->target->code->improve_before_allocation(machine, block);
        machine_drop_deleted(block);
    }
}
