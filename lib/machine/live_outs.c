// The registers that patched code must leave alone: those that are read again, and those that the
// function's caller expects back but that its prologue has not saved, such as the reserved ones.
#include "machine/live_units.h"
#include "machine/stack_map.h"
#include "target/subtarget.h"

static bool is_patchpoint(const MachineInstruction *instruction) {
    return instruction->opcode == MACHINE_STACK_MAP &&
           stack_map_of(instruction)->kind == MAP_PATCHPOINT;
}

UnitSet *find_live_outs(const MachineFunction *machine) {
    LiveUnits liveness = find_live_units(machine, (UnitSet){{0}});
    UnitSet unsaved = units_without(frame_preserved_units(machine), machine->frame.must_save);
    unsaved = units_union(unsaved, machine->global->subtarget->reserved);
    ARRAY(UnitSet) found = {0};
    array_for_each (id, &machine->layout) {
        const MachineBlock *block = &machine->blocks.items[*id];
        const UnitSet *live = live_units_after_each(&liveness, block);
        for (uint32_t i = 0; i < block->instruction_count; i++)
            if (is_patchpoint(&block->instructions[i]))
                array_push(machine->arena, &found, units_union(live[i], unsaved));
    }
    return found.items;
}
