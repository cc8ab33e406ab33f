// The operands of stack maps.
//
// A value that is only looked at stays live to its instruction's second point, so its place is one
// that the call leaves alone. A reference is tied to its relocated value. The two join one web
// unless the old one is used again, and so do the values of a phi, so a reference keeps one slot
// from statepoint to statepoint. A value defined in its slot is never stored there again.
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
            for_each_operand (operand, instruction) {
                allocator->recorded_count += has_role(operand, ROLE_RECORDED);
                if (has_role(operand, ROLE_LIVE_THROUGH))
                    is_recorded[operand->index] = true;
            }
        }
    }
    array_for_each (block, &machine->blocks)
        for_each_instruction (instruction, block)
            if ((instruction->properties & PROPERTY_REMATERIALIZABLE) &&
                is_recorded[instruction->operands[0].index])
                instruction->properties &= ~(PROPERTY_REMATERIALIZABLE | PROPERTY_CHEAP);
}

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
        if (class_of_web(allocator, web)->register_count)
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
