// How the global allocator treats the operands of stack maps.
//
// A value that the runtime only inspects stays live to the second point of its instruction, so it
// gets a place that the call does not clobber.
//
// A reference that the collector may move is a use tied to a new value, the relocated one.
// Coalescing joins the two in one web, unless the old value is used again, and joins them across
// phis too. So a reference keeps the same slot from one statepoint to the next. The relocated value
// is defined in that slot, so it never has to be stored.
#include "regalloc/stack_maps.h"

#include "regalloc/places.h"
#include "support/sort.h"

static bool has_role(const MachineOperand *operand, OperandRole role) {
    return operand->kind == OPERAND_VIRTUAL && (operand->role & role);
}

void keep_recorded_values(Allocator *allocator) {
    MachineFunction *machine = allocator->machine;
    bool *is_recorded = arena_zeroed(machine->arena, bool, machine->classes.count);
    array_for_each (block, &machine->blocks) {
        for_each_instruction (instruction, block) {
            for_each_operand (operand, instruction)
                if (has_role(operand, ROLE_LIVE_THROUGH))
                    is_recorded[operand->index] = true;
        }
    }
    array_for_each (block, &machine->blocks)
        for_each_instruction (instruction, block)
            if ((instruction->properties & PROPERTY_REMATERIALIZABLE) &&
                is_recorded[instruction->operands[0].index])
                instruction->properties &= ~(PROPERTY_REMATERIALIZABLE | PROPERTY_CHEAP);
}

// Lists each operand that must be in a slot as a web and a step, sorts the list by web, and splits
// each of those webs around all of its steps at once.
void confine_stack_operands(Allocator *allocator) {
    Arena *arena = allocator->arena;
    ARRAY(SortItem) demands = {0}; // a web, and a step
    for (uint32_t position = 0; position < allocator->flow->order_count; position++) {
        BlockId id = allocator->flow->order[position];
        Step step = allocator->entry_steps[id];
        for_each_instruction (instruction, block_of(allocator, id)) {
            step++;
            for_each_operand (operand, instruction) {
                if (!has_role(operand, ROLE_STACK))
                    continue;
                const Web *web = allocator->values[operand->index].web;
                array_push(arena, &demands,
                           sort_item((uint32_t)(web - allocator->webs.items), step));
            }
        }
    }
    sort_items(demands.items, demands.count, arena);

    Step *steps = arena_new(arena, Step, demands.count);
    for (uint32_t at = 0; at < demands.count;) {
        uint32_t index = sort_key(demands.items[at]), count = 0;
        for (; at < demands.count && sort_key(demands.items[at]) == index; at++)
            steps[count++] = sort_value(demands.items[at]);
        Web *web = &allocator->webs.items[index];
        web->is_confined = true;
        if (class_of_web(allocator, web)->register_count && !web->is_prespilled)
            split_around_steps(allocator, &web->whole, steps, count);
    }
}

void record_survivors(Mover *mover, const MachineInstruction *instruction, Step step) {
    for_each_operand (operand, instruction)
        if (has_role(operand, ROLE_LIVE_THROUGH) ||
            (has_role(operand, ROLE_TIED) && has_role(operand, ROLE_DEFINES)))
            record_action(mover, ACTION_READ,
                          place_of(&mover->allocator->values[operand->index], result_point(step)),
                          operand->index);
}
