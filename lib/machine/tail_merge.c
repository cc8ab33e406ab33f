// Tail merging. Blocks that jump to one place, or that never finish, and that end in the same
// instructions come to share a block that holds those. That block's predecessors are tried in turn.
#include "machine/layout.h"
#include "support/sort.h"

// A block at least this frequent is spared the jump that sharing may cost.
static const float HOT_FREQUENCY = 0.5F;

typedef struct Merger {
    MachineFunction *machine;
    BlockId *first_jumpers; // for each block, one that jumps to it; for the entry, one that never
                            // finishes
    BlockId *next_jumpers;
    SortItem *members;
} Merger;

// Counts back from the one before the terminator.
static const MachineInstruction *from_end(const MachineBlock *block, uint32_t distance) {
    return block_terminator(block) - 1 - distance;
}

static bool same_operand(const MachineOperand *a, const MachineOperand *b) {
    if (a->kind != b->kind || a->index != b->index || a->modifier != b->modifier)
        return false;
    return a->kind == OPERAND_SYMBOL ? text_equal(a->symbol->name, b->symbol->name)
                                     : a->value == b->value;
}

static bool can_share(const MachineInstruction *a, const MachineInstruction *b) {
    if (a->opcode != b->opcode || a->operand_count != b->operand_count || a->flags != b->flags ||
        a->opcode < FIRST_TARGET_OPCODE)
        return false;
    for (uint32_t i = 0; i < a->operand_count; i++)
        if (!same_operand(&a->operands[i], &b->operands[i]))
            return false;
    return true;
}

static uint32_t hash_tail(const MachineBlock *block) {
    const MachineInstruction *last = from_end(block, 0);
    uint64_t hash = last->opcode;
    for_each_operand (operand, last)
        hash = hash_word(hash, operand->kind == OPERAND_SYMBOL ? text_hash(operand->symbol->name)
                               : operand->kind == OPERAND_IMMEDIATE ? (uint64_t)operand->value
                                                                    : operand->index);
    return (uint32_t)(hash_word(hash, block->has_frame) >> 32);
}

static uint32_t shared_length(const MachineBlock *a, const MachineBlock *b, uint32_t limit) {
    uint32_t length = 0;
    limit = a->has_frame == b->has_frame
                ? MIN(limit, MIN(a->instruction_count, b->instruction_count) - 1)
                : 0;
    while (length < limit && can_share(from_end(a, length), from_end(b, length)))
        length++;
    return length;
}

static void add_jumper(Merger *merger, BlockId id, BlockId target) {
    merger->next_jumpers[id] = merger->first_jumpers[target];
    merger->first_jumpers[target] = id;
}

static void merge_members(Merger *merger, const SortItem *members, uint32_t count) {
    MachineFunction *machine = merger->machine;
    const MachineBlock *model = &machine->blocks.items[sort_value(members[0])];
    uint32_t length = UINT32_MAX;
    for (uint32_t i = 1; i < count; i++)
        length = shared_length(model, &machine->blocks.items[sort_value(members[i])], length);
    if (length == 0)
        return;

    MachineBlock tail = {
        .edges = model->edges, .edge_count = model->edge_count, .has_frame = model->has_frame};
    for (uint32_t i = model->instruction_count - 1 - length; i < model->instruction_count; i++)
        machine_keep(machine, &model->instructions[i]);
    machine_take_emitted(machine, &tail);
    BlockId id = machine->blocks.count;
    merger->first_jumpers[id] = NO_BLOCK;
    for (uint32_t i = 0; i < count; i++) {
        MachineBlock *member = &machine->blocks.items[sort_value(members[i])];
        member->instruction_count -= length;
        machine_replace_with(machine, block_terminator(member), MACHINE_JUMP, NULL);
        member->edges = arena_copy(machine->arena, MachineEdge,
                                   &((MachineEdge){.target = id, .probability = 1}), 1);
        member->edge_count = 1;
        tail.frequency += member->frequency;
        tail.rank = MAX(tail.rank, member->rank);
        add_jumper(merger, sort_value(members[i]), id);
    }
    array_push(machine->arena, &machine->blocks, tail);
}

static void merge_jumpers(Merger *merger, BlockId target, uint32_t most_blocks) {
    MachineFunction *machine = merger->machine;
    uint32_t count = 0;
    for (BlockId id = merger->first_jumpers[target]; id != NO_BLOCK; id = merger->next_jumpers[id])
        if (machine->blocks.items[id].instruction_count > 1)
            merger->members[count++] = sort_item(hash_tail(&machine->blocks.items[id]), id);
    sort_items(merger->members, count, machine->arena);
    for (uint32_t first = 0, end; first < count; first = end) {
        for (end = first + 1;
             end < count && sort_key(merger->members[end]) == sort_key(merger->members[first]);)
            end++;
        if (end - first > 1 && machine->blocks.count < most_blocks)
            merge_members(merger, merger->members + first, end - first);
    }
}

// The unwinder's state must be the same throughout the block.
static bool is_candidate(const MachineFunction *machine, BlockId id) {
    const MachineBlock *block = &machine->blocks.items[id];
    if (block->instruction_count < 2 || id == machine->frame.prologue_block ||
        (block->frequency >= HOT_FREQUENCY && !machine_optimizes_for_size(machine)))
        return false;
    MachineOpcode last = block_terminator(block)->opcode;
    if (last != MACHINE_UNREACHABLE && (last != MACHINE_JUMP || block->edge_count != 1))
        return false;
    return block->edge_count == 0 ||
           machine->blocks.items[block->edges[0].target].has_frame == block->has_frame;
}

void merge_tails(MachineFunction *machine) {
    uint32_t count = machine->blocks.count, most_blocks = 2 * count;
    Merger merger = {machine, arena_indices(machine->arena, most_blocks),
                     arena_new(machine->arena, BlockId, count),
                     arena_new(machine->arena, SortItem, count)};
    for (BlockId id = 1; id < count; id++) {
        const MachineBlock *block = &machine->blocks.items[id];
        if (is_candidate(machine, id))
            add_jumper(&merger, id, block->edge_count ? block->edges[0].target : 0);
    }
    for (BlockId target = 0; target < machine->blocks.count; target++)
        if (merger.first_jumpers[target] != NO_BLOCK &&
            merger.next_jumpers[merger.first_jumpers[target]] != NO_BLOCK)
            merge_jumpers(&merger, target, most_blocks);
}
