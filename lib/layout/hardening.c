// Marks the targets of indirect jumps, and clears registers before a function returns.
#include "layout/hardening.h"

#include "target/subtarget.h"

void mark_jump_targets(MachineFunction *machine, MachineOpcode marker) {
    bool *is_in_table = arena_zeroed(machine->arena, bool, machine->blocks.count);
    array_for_each (table, &machine->jump_tables)
        for_each_edge (edge, &machine->blocks.items[(*table)->block])
            is_in_table[edge->target] = true;
    array_for_each (id, &machine->layout) {
        MachineBlock *block = &machine->blocks.items[*id];
        if (is_in_table[*id] || block->address_label || block->landing_pad)
            machine_emit_bare(machine, marker);
        for_each_instruction (instruction, block) {
            machine_keep(machine, instruction);
            // longjmp jumps to where a call returns.
            if (machine->frame.returns_twice && is_non_tail_call(instruction))
                machine_emit_bare(machine, marker);
        }
        machine_take_emitted(machine, block);
    }
}

// ---- Clearing registers ----

static UnitSet named_units(const MachineFunction *machine) {
    UnitSet units = {{0}};
    array_for_each (id, &machine->layout)
        for_each_instruction (instruction, &machine->blocks.items[*id])
            for_each_operand (operand, instruction)
                if (operand->kind == OPERAND_REGISTER)
                    units = units_union(units, machine_units(machine, (Register)operand->index));
    return units;
}

void zero_call_used_registers(MachineFunction *machine, const ZeroingRules *rules) {
    unsigned zeroing = machine_hardening(machine)->zeroing;
    UnitSet chosen = zeroing & ZERO_ONLY_GENERAL ? rules->general : rules->all;
    if (zeroing & ZERO_ONLY_ARGUMENTS)
        chosen = units_common(chosen, rules->arguments);
    if (zeroing & ZERO_ONLY_USED)
        chosen = units_common(chosen, named_units(machine));
    // The convention of a function without scalable vectors does not list the predicates, but no
    // caller expects them to be preserved.
    UnitSet preserved = frame_preserved_units(machine);
    if (machine->abi->scalable && !machine->has_scalable_vectors)
        preserved = units_without(preserved, *machine->abi->scalable->predicates);
    chosen = units_without(chosen, preserved);
    chosen = units_without(chosen, subtarget_kept_units(machine->global->subtarget));
    array_for_each (id, &machine->layout) {
        MachineBlock *block = &machine->blocks.items[*id];
        for_each_instruction (instruction, block) {
            if (instruction->properties & PROPERTY_RETURNS)
                rules->emit(machine,
                            units_without(chosen, machine_units_read(machine, instruction)),
                            instruction);
            machine_keep(machine, instruction);
        }
        machine_take_emitted(machine, block);
    }
}
