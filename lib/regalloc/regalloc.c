// The order of the allocator's stages.
#include "regalloc/regalloc.h"

#include "regalloc/allocator.h"

static void number_steps(Allocator *allocator) {
    const FlowGraph *flow = allocator->flow;
    allocator->entry_steps = arena_new(allocator->arena, Step, flow->block_count);
    for (uint32_t position = 0; position < flow->order_count; position++) {
        allocator->entry_steps[flow->order[position]] = allocator->step_count;
        allocator->step_count += block_of(allocator, flow->order[position])->instruction_count + 1;
    }
    BlockId *next = allocator->step_blocks =
        arena_new(allocator->arena, BlockId, allocator->step_count);
    for (uint32_t position = 0; position < flow->order_count; position++)
        for (uint32_t i = 0; i <= block_of(allocator, flow->order[position])->instruction_count;
             i++)
            *next++ = flow->order[position];
    allocator->word_count = use_point(allocator->step_count) / 64 + 1;
}

static UnitSet unusable_units(const MachineFunction *machine) {
    const FrameHooks *hooks = machine->target->frame;
    UnitSet units = hooks->reserved_registers ? hooks->reserved_registers(machine) : (UnitSet){{0}};
    if (machine->frame.keeps_frame_pointer)
        units = units_union(units, machine_units(machine, hooks->frame_pointer));
    return units;
}

void allocate_registers(MachineFunction *machine) {
    Allocator allocator = {.machine = machine,
                           .arena = machine->arena,
                           .tables = machine->tables,
                           .flow = &machine->flow,
                           .unusable = unusable_units(machine),
                           .preserved = frame_preserved_units(machine)};
    number_steps(&allocator);
    find_live_ranges(&allocator);
    coalesce_values(&allocator);
    assign_registers(&allocator);
    resolve_places(&allocator);
    machine->frame.must_save =
        units_without(units_common(allocator.written, allocator.preserved),
                      machine_units(machine, machine->target->frame->stack_pointer));
    machine->is_allocated = true;
}
