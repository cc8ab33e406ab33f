// The warnings and errors that attributes ask for. They are worded as llc's are.
#include "machine/warnings.h"

#include "support/sort.h"

static void warn(MachineFunction *machine, Location location, Buffer *message) {
    array_push(machine->arena, &machine->warnings, (Warning){location, buffer_terminated(message)});
}

void diagnose_call(MachineFunction *machine, const Global *callee, Location location) {
    const Text *error = attributes_find(callee->attributes, "dontcall-error");
    const Text *reason = error ? error : attributes_find(callee->attributes, "dontcall-warn");
    Buffer message = {.arena = machine->arena};
    buffer_format(&message, "call to %.*s marked \"dontcall-%s\"%s%.*s",
                  TEXT_ARGUMENTS(callee->name), error ? "error" : "warn",
                  reason->length ? ": " : "", TEXT_ARGUMENTS(*reason));
    if (error)
        fail_at(machine->arena->failure, location, "%s", buffer_terminated(&message));
    warn(machine, location, &message);
}

void diagnose_frame_size(MachineFunction *machine) {
    const Global *function = machine->global;
    uint32_t limit = attributes_number(function->attributes, "warn-stack-size", UINT32_MAX);
    uint64_t size = machine->frame.size - machine->abi->frame->entry_frame_size;
    if (limit == UINT32_MAX || size <= limit)
        return;
    Buffer message = {.arena = machine->arena};
    buffer_format(&message, "stack frame size (%llu) exceeds limit (%u) in function '%.*s'",
                  (unsigned long long)size, limit, TEXT_ARGUMENTS(function->name));
    warn(machine, function->location, &message);
}

void take_warnings(const MachineFunction *machine, Warnings *into, Arena *arena) {
    uint32_t count = machine->warnings.count;
    SortItem *order = arena_new(machine->arena, SortItem, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = sort_item(machine->warnings.items[i].location, i);
    sort_items(order, count, machine->arena);
    for (uint32_t i = 0; i < count; i++) {
        Warning warning = machine->warnings.items[sort_value(order[i])];
        warning.message = arena_copy(arena, char, warning.message, strlen(warning.message) + 1);
        array_push(arena, into, warning);
    }
}
