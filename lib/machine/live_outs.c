// The registers that patched code must leave alone: those that are read again, and those that the
// function's caller expects back but that its prologue has not saved.
#include "machine/stack_map.h"

typedef struct LiveOuts {
    const MachineFunction *machine;
    UnitSet *live_in; // of each block
    UnitSet unsaved;
    ARRAY(UnitSet) found; // the last patchpoint's first
} LiveOuts;

static UnitSet live_on_edges(const LiveOuts *search, const MachineBlock *block) {
    UnitSet live = {{0}};
    for_each_edge (edge, block)
        live = units_union(live, search->live_in[edge->target]);
    return live;
}

static bool is_patchpoint(const MachineInstruction *instruction) {
    return instruction->opcode == MACHINE_STACK_MAP &&
           stack_map_of(instruction)->kind == MAP_PATCHPOINT;
}

// Returns what is live on entry.
static UnitSet walk_block(LiveOuts *search, const MachineBlock *block) {
    const MachineFunction *machine = search->machine;
    UnitSet live = live_on_edges(search, block);
    for (uint32_t i = block->instruction_count; i-- > 0;) {
        const MachineInstruction *instruction = &block->instructions[i];
        if (instruction->opcode == MACHINE_UNWIND)
            continue;
        if (instruction->flags & MACHINE_LEAVES_BLOCK)
            for (uint32_t edge = 1; edge < block->edge_count; edge++)
                live = units_union(live, search->live_in[block->edges[edge].target]);
        if (is_patchpoint(instruction))
            array_push(machine->arena, &search->found, units_union(live, search->unsaved));
        live = units_union(units_without(live, machine_units_written(machine, instruction)),
                           machine_units_read(machine, instruction));
    }
    // The unwinder supplies these.
    const AbiHooks *abi = machine->target->abi;
    if (block->landing_pad)
        live = units_without(live, units_union(machine_units(machine, abi->exception_pointer),
                                               machine_units(machine, abi->exception_selector)));
    return live;
}

UnitSet *find_live_outs(const MachineFunction *machine) {
    LiveOuts search = {.machine = machine,
                       .live_in = arena_zeroed(machine->arena, UnitSet, machine->blocks.count),
                       .unsaved =
                           units_without(frame_preserved_units(machine), machine->frame.must_save)};
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        search.found.count = 0;
        for (uint32_t position = machine->layout.count; position-- > 0;) {
            BlockId id = machine->layout.items[position];
            UnitSet live = walk_block(&search, &machine->blocks.items[id]);
            has_changed |= memcmp(&live, &search.live_in[id], sizeof live) != 0;
            search.live_in[id] = live;
        }
    }
    for (uint32_t i = 0; i < search.found.count / 2; i++)
        SWAP(search.found.items[i], search.found.items[search.found.count - 1 - i]);
    return search.found.items;
}
