// Code that uses only SSE runs slowly while the upper halves of the vector registers hold anything.
// So vzeroupper goes before each call and return that a use of a wide register can reach.
#include "x86_64/hooks.h"

static bool names_wide_register(const MachineInstruction *instruction, OperandRole role) {
    for_each_operand (operand, instruction)
        if (operand_is_wide(operand) && (operand->role & ROLE_DEFINES) == role)
            return true;
    return false;
}

// A call must clobber every upper half. One under anyregcc may write only that of its result.
static bool can_zero_before(const MachineFunction *machine, const MachineInstruction *instruction) {
    if (!(instruction->properties & (PROPERTY_CALLS | PROPERTY_RETURNS)) ||
        names_wide_register(instruction, ROLE_USE))
        return false;
    return (instruction->properties & PROPERTY_RETURNS) ||
           !units_any(
               units_without(x86_64_upper_halves, machine_units_written(machine, instruction)));
}

// Whether the upper halves are in use after the instruction.
static bool is_dirty_after(const MachineFunction *machine, const MachineInstruction *instruction,
                           bool is_dirty) {
    return names_wide_register(instruction, ROLE_DEFINES) ||
           names_wide_register(instruction, ROLE_USE) ||
           (is_dirty && !can_zero_before(machine, instruction));
}

// For each block, whether the upper halves may be in use on entry. Each block is visited once as if
// they were not, and once more if it turns out that they are.
static bool *find_dirty_entries(const MachineFunction *machine) {
    bool *starts_dirty = arena_zeroed(machine->arena, bool, machine->blocks.count);
    IndexArray pending = {0};
    array_for_each (id, &machine->layout)
        array_push(machine->arena, &pending, *id);
    while (pending.count) {
        BlockId id = array_pop(&pending);
        const MachineBlock *block = &machine->blocks.items[id];
        bool is_dirty = starts_dirty[id];
        for_each_instruction (instruction, block)
            is_dirty = is_dirty_after(machine, instruction, is_dirty);
        for_each_edge (edge, block) {
            if (is_dirty && !starts_dirty[edge->target]) {
                starts_dirty[edge->target] = true;
                array_push(machine->arena, &pending, edge->target);
            }
        }
    }
    return starts_dirty;
}

void x86_64_zero_upper_halves(MachineFunction *machine) {
    if (!x86_64_has_class(machine, CLASS_YMM) &&
        !((machine->features & FEATURE_AVX512F) &&
          (x86_64_has_class(machine, CLASS_EYMM) || x86_64_has_class(machine, CLASS_ZMM))))
        return;
    const bool *starts_dirty = find_dirty_entries(machine);
    array_for_each (id, &machine->layout) {
        MachineBlock *block = &machine->blocks.items[*id];
        bool is_dirty = starts_dirty[*id];
        for_each_instruction (instruction, block) {
            if (is_dirty && can_zero_before(machine, instruction))
                machine_emit_bare(machine, I_ZERO_UPPER);
            is_dirty = is_dirty_after(machine, instruction, is_dirty);
            machine_keep(machine, instruction);
        }
        machine_take_emitted(machine, block);
    }
}
