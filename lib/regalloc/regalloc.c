// Runs the stages of the global allocator in order, and holds the helpers that both allocators use.
#include "regalloc/regalloc.h"

#include "machine/debug_values.h"
#include "regalloc/explain.h"
#include "regalloc/stack_maps.h"
#include "target/subtarget.h"

// Numbers the steps of the function, block by block in the flow graph's order.
static void number_steps(Allocator *allocator) {
    const FlowGraph *flow = allocator->flow;
    allocator->entry_steps = arena_new(allocator->arena, Step, flow->block_count);
    allocator->exit_steps = arena_new(allocator->arena, Step, flow->block_count);
    for (uint32_t position = 0; position < flow->order_count; position++) {
        BlockId id = flow->order[position];
        allocator->entry_steps[id] = allocator->step_count;
        allocator->exit_steps[id] =
            allocator->step_count + block_of(allocator, id)->instruction_count;
        allocator->step_count = allocator->exit_steps[id] + 1;
    }
    BlockId *next = allocator->step_blocks =
        arena_new(allocator->arena, BlockId, allocator->step_count);
    for (uint32_t position = 0; position < flow->order_count; position++) {
        BlockId id = flow->order[position];
        for (const BlockId *last = &allocator->step_blocks[allocator->exit_steps[id]];
             next <= last;)
            *next++ = id;
    }
    allocator->word_count = use_point(allocator->step_count) / 64 + 1;
}

Place new_spill_slot(MachineFunction *machine, ClassId class_id) {
    uint32_t size = machine->tables->classes[class_id].spill_size;
    SlotId slot = frame_add_slot(machine, size, MIN(size, machine->abi->layout.stack_alignment));
    machine->frame.slots.items[slot].is_spill = true;
    machine->frame.slots.items[slot].is_scalable = machine->tables->classes[class_id].is_scalable;
    return FIRST_SLOT_PLACE + slot;
}

void emit_move_between(MachineFunction *machine, ClassId class_id, Place to, Place from) {
    uint32_t count = machine->emitted.count;
    machine->isa->code->emit_move(machine, class_id, place_operand(to), place_operand(from));
    if (UNLIKELY(machine->debug_tracker) && machine->emitted.count > count)
        track_move(machine, class_id, to, from);
}

void finish_allocation(MachineFunction *machine, UnitSet written) {
    machine->frame.must_save =
        units_without(units_common(written, frame_preserved_units(machine)),
                      machine_units(machine, machine->abi->frame->stack_pointer));
    machine->is_allocated = true;
}

void allocate_registers(MachineFunction *machine) {
    unsigned unit_count = machine->global->subtarget->unit_count;
    Allocator allocator = {.machine = machine,
                           .arena = machine->arena,
                           .tables = machine->tables,
                           .flow = &machine->flow,
                           .unit_count = unit_count,
                           .units = {{low_mask(unit_count), low_mask(MAX(unit_count, 64) - 64)}},
                           .unusable = frame_unusable_units(machine),
                           .preserved = frame_preserved_units(machine)};
    if (machine->has_stack_maps)
        keep_recorded_values(&allocator);
    number_steps(&allocator);
    find_live_ranges(&allocator);
    coalesce_values(&allocator);
    assign_registers(&allocator);
    resolve_places(&allocator);
    if (machine->explanation)
        explain_splits(&allocator);
    finish_allocation(machine, allocator.written);
}
