// Replacing the node of each tracked value by the virtual register that selection gave it.
#include "select/debug_values.h"

// The value is lost if its node has no register, because all its users folded it. It is also lost
// if the register is not of the usual kind for the node's type, since a debugger might misread it.
static void select_source(const Selector *selector, Source *source) {
    const MachineFunction *machine = selector->machine;
    if (source->kind != SOURCE_NODE)
        return;
    ClassId usual = dag_class_for(selector->dag, node_at(selector, source->index)->type);
    VReg reg = selector->values[source->index];
    source->kind = SOURCE_NONE;
    if (reg == NO_VREG || usual == NO_CLASS)
        return;
    source->index = follow_replacements(machine->debug_tracker, reg);
    const RegisterClass *classes = machine->tables->classes;
    ClassId actual = machine->classes.items[source->index];
    if (actual == usual || units_overlap(classes[actual].units, classes[usual].units))
        source->kind = SOURCE_VIRTUAL;
}

void track_selection(const Selector *selector) {
    DebugTracker *tracker = selector->machine->debug_tracker;
    tracker->replacements = selector->definitions;
    array_for_each (part, &tracker->parts)
        select_source(selector, &part->source);
    array_for_each (argument, &tracker->arguments)
        for (size_t i = 0; i < COUNT_OF(argument->sources); i++)
            select_source(selector, &argument->sources[i]);
}
