// What the local allocator puts between instructions: moves, and actions for the checker. The scan
// goes backwards, so these are listed last first, and emitted once the block is finished.
#include "regalloc/local.h"

void local_append_insertions(LocalAllocator *local, Insertions *list) {
    array_for_each (insertion, list) {
        insertion->position = local->position;
        array_push(local->machine->arena, &local->insertions, *insertion);
    }
    list->count = 0;
}

static Place place_of(const MachineOperand *operand) {
    return operand->kind == OPERAND_SLOT ? operand->index + FIRST_SLOT_PLACE : operand->index;
}

// The actions are listed last first, like all insertions.
void local_record_instruction(LocalAllocator *local, const MachineInstruction *instruction,
                              MachineOperand *named) {
    const MachineOperand *placed = instruction->operands;
    MachineInstruction original = *instruction;
    original.operands = named;
    if (instruction->flags & MACHINE_LEAVES_BLOCK)
        add_action(local, ACTION_LEAVE, NOWHERE, NO_VREG);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (named[i].kind == OPERAND_VIRTUAL && (named[i].role & ROLE_DEFINES))
            add_action(local, ACTION_DEFINE, place_of(&placed[i]), named[i].index);
    for_each_unit (unit, machine_units_written(local->machine, &original))
        add_action(local, ACTION_CLOBBER, unit, NO_VREG);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        uint32_t name = !is_moved(instruction, &named[i]) ? i
                        : named[i].role & ROLE_RECORDED   ? i + 1
                        : named[i].role & ROLE_TIED       ? named[i].constraint
                                                          : 0;
        if (named[i].kind == OPERAND_VIRTUAL && !(named[i].role & ROLE_DEFINES))
            add_action(local, ACTION_READ, place_of(&placed[i]), named[name].index);
    }
}

static void emit_insertion(LocalAllocator *local, const Insertion *insertion) {
    MachineFunction *machine = local->machine;
    if (insertion->from != NOWHERE && insertion->from != insertion->to)
        emit_move_between(
            machine,
            class_of(local, insertion->source == NO_VREG ? insertion->result : insertion->source),
            insertion->to, insertion->from);
    if (local->record && insertion->source != NO_VREG)
        array_push(machine->arena, &local->record->actions,
                   (Action){ACTION_READ, insertion->from, insertion->source});
    if (local->record)
        array_push(machine->arena, &local->record->actions,
                   (Action){insertion->action, insertion->to, insertion->result});
}

// A jump out of asm goto skips the moves that follow the instruction. So they are repeated at the
// start of each label's block, which has no other predecessor.
void local_repeat_at_labels(LocalAllocator *local, const MachineBlock *block) {
    MachineFunction *machine = local->machine;
    Record *record = local->record;
    for (uint32_t i = 1; i < block->edge_count && block->edges[i].kind == EDGE_COMPUTED; i++) {
        uint32_t first = record ? record->actions.count : 0;
        for (uint32_t insertion = local->after.count; insertion-- > 0;)
            emit_insertion(local, &local->after.items[insertion]);
        if (record)
            record->edges[machine->flow.first_edge[block - machine->blocks.items] + i] =
                (Span){first, record->actions.count};
        MachineBlock *label = &machine->blocks.items[block->edges[i].target];
        for_each_instruction (instruction, label)
            machine_keep(machine, instruction);
        machine_take_emitted(machine, label);
    }
}

void local_emit_block(LocalAllocator *local, MachineBlock *block) {
    for (uint32_t i = 0; i <= block->instruction_count; i++) {
        while (local->insertions.count && array_last(&local->insertions).position == i)
            emit_insertion(local, &array_pop(&local->insertions));
        if (i < block->instruction_count && !leaves_no_code(&block->instructions[i]))
            machine_keep(local->machine, &block->instructions[i]);
    }
    machine_take_emitted(local->machine, block);
}
