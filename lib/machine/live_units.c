// A backward data-flow analysis over the units of registers.
#include "machine/live_units.h"

// What is live along an edge. The unwinder supplies the exception's two registers, so they are not
// live along an unwind edge. That belongs to the edge and not to the landing pad: once its edges
// are split, a pad is entered by jumps, and those registers may then hold any value.
static UnitSet live_on_edge(const LiveUnits *liveness, const MachineEdge *edge) {
    const MachineFunction *machine = liveness->machine;
    const Abi *abi = machine->abi;
    UnitSet live = liveness->live_in[edge->target];
    if (edge->kind != EDGE_UNWIND)
        return live;
    return units_without(live, units_union(machine_units(machine, abi->exception_pointer),
                                           machine_units(machine, abi->exception_selector)));
}

static UnitSet add_edges(const LiveUnits *liveness, const MachineBlock *block, uint32_t first,
                         UnitSet live) {
    for (uint32_t edge = first; edge < block->edge_count; edge++)
        live = units_union(live, live_on_edge(liveness, &block->edges[edge]));
    return live;
}

// Goes backwards through a block, and returns what is live on entry. Also fills in what is live
// after each instruction, unless `after_each` is NULL.
static UnitSet walk_block(const LiveUnits *liveness, const MachineBlock *block,
                          UnitSet *after_each) {
    const MachineFunction *machine = liveness->machine;
    UnitSet live = add_edges(liveness, block, 0, (UnitSet){{0}});
    for (uint32_t i = block->instruction_count; i-- > 0;) {
        const MachineInstruction *instruction = &block->instructions[i];
        if (instruction->flags & MACHINE_LEAVES_BLOCK)
            live = add_edges(liveness, block, 1, live);
        if (instruction->properties & PROPERTY_RETURNS)
            live = units_union(live, liveness->at_exits);
        if (after_each)
            after_each[i] = live;
        if (instruction->opcode == MACHINE_UNWIND)
            continue;
        if (!(instruction->flags & MACHINE_PREDICATED))
            live = units_without(live, machine_units_written(machine, instruction));
        live = units_union(live, machine_units_read(machine, instruction));
    }
    return live;
}

LiveUnits find_live_units(const MachineFunction *machine, UnitSet at_exits) {
    LiveUnits liveness = {machine, at_exits,
                          arena_zeroed(machine->arena, UnitSet, machine->blocks.count)};
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (BlockId id = machine->blocks.count; id-- > 0;) {
            UnitSet live = walk_block(&liveness, &machine->blocks.items[id], NULL);
            has_changed |= memcmp(&live, &liveness.live_in[id], sizeof live) != 0;
            liveness.live_in[id] = live;
        }
    }
    return liveness;
}

UnitSet *live_units_after_each(const LiveUnits *liveness, const MachineBlock *block) {
    UnitSet *after_each = arena_new(liveness->machine->arena, UnitSet, block->instruction_count);
    walk_block(liveness, block, after_each);
    return after_each;
}
