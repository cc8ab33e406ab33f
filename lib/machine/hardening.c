// Small helpers for the code that hardens or instruments a function.
#include "machine/hardening.h"

#include "object/gnu_syntax.h"
#include "target/subtarget.h"

Symbol *named_symbol(Text name, Location location, Arena *arena) {
    if (text_starts_with(name, "\1"))
        name = (Text){name.bytes + 1, name.length - 1};
    if (!is_plain_name(name) || text_is(name, ".") || text_starts_with(name, ".L"))
        fail_at(arena->failure, location,
                "an attribute or module flag may name a symbol only with letters, digits, '_', "
                "'.' and '$'");
    Symbol symbol = {.name = name, .alignment = 1, .is_function = true};
    return arena_copy(arena, Symbol, &symbol, 1);
}

bool call_leaves_free(const MachineFunction *machine, const CallDescription *call, Register reg) {
    UnitSet taken = machine->global->subtarget->reserved;
    if (call->is_tail_call)
        taken = units_union(taken, frame_preserved_units(machine));
    array_for_each (part, &call->arguments.parts)
        taken = units_union(taken, machine_units(machine, part->reg));
    return !units_overlap(taken, machine_units(machine, reg));
}
