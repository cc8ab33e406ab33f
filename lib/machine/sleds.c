// Whether a function may be traced, and its list of sleds. layout/sleds.c places them.
#include "machine/sleds.h"

bool machine_has_xray_mark(const MachineFunction *machine, const char *value) {
    const Text *marked = attributes_find(machine->global->attributes, "function-instrument");
    return marked && text_is(*marked, value);
}

bool machine_may_be_traced(const MachineFunction *machine) {
    return machine_has_xray_mark(machine, "xray-always") ||
           (attributes_find(machine->global->attributes, XRAY_THRESHOLD) &&
            !machine_has_xray_mark(machine, "xray-never"));
}

const Symbol *machine_new_sled(MachineFunction *machine, SledKind kind) {
    const Symbol *label = machine_new_label(machine);
    array_push(machine->arena, &machine->sleds, (Sled){label, kind});
    return label;
}
