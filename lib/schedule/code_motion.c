// The two walks of global code motion, in their order.
#include "schedule/code_motion.h"
#include "schedule/motion.h"

void move_code_globally(MachineFunction *machine) {
    CodeMotion motion = {machine, &machine->flow,
                         arena_zeroed(machine->arena, Moved *, machine->blocks.count),
                         arena_zeroed(machine->arena, bool, machine->classes.count)};
    sink_instructions(&motion);
    if (machine_applies(machine, OPTIMIZE_HOISTING))
        run_cse_and_licm(&motion);
}
