// Tail merging, also called cross-jumping (Wulf and others, "The Design of an Optimizing Compiler",
// 1975). If two blocks end in the same instructions and have the same successors, those
// instructions move to one block that both jump to.
//
// Candidates are found through a hash table of each block's last instruction. The blocks are
// visited last first, so successors usually come before their predecessors. Once two blocks have
// become one, their predecessors may match in turn, and so whole regions fold together.
#include "layout/layout.h"
#include "machine/debug_values.h"

// Sharing a tail may add a jump. In a block that runs in every iteration of its loop, it must save
// this many instructions. In a rarer block it must save proportionally fewer.
static const float SAVING_FOR_A_JUMP = 12;
enum { MOST_CANDIDATES = 8 };

typedef struct Merger {
    MachineFunction *machine;
    BlockId *buckets; // a hash table of the blocks seen so far, by their ends
    uint32_t mask;
    BlockId *next_in_bucket;
    uint32_t most_blocks;
} Merger;

// ---- Comparing ends ----

// The instruction at a distance from the end of the block. Distance 0 is the one before the
// terminator.
static const MachineInstruction *from_end(const MachineBlock *block, uint32_t distance) {
    return block_terminator(block) - 1 - distance;
}

// Each call of a library routine has a Symbol of its own, so here symbols are compared by name.
static bool same_operand(const MachineOperand *a, const MachineOperand *b) {
    if (a->kind == OPERAND_SYMBOL && b->kind == OPERAND_SYMBOL)
        return a->offset == b->offset && a->modifier == b->modifier &&
               text_equal(a->symbol->name, b->symbol->name);
    return operands_equal(a, b);
}

static bool same_instruction(const MachineInstruction *a, const MachineInstruction *b) {
    if (a->opcode != b->opcode || a->operand_count != b->operand_count || a->flags != b->flags)
        return false;
    for (uint32_t i = 0; i < a->operand_count; i++)
        if (!same_operand(&a->operands[i], &b->operands[i]))
            return false;
    return true;
}

// Only the first few blocks of a bucket are tried, so the hash can affect the code. It leaves out
// the opcode, whose number changes whenever a line is added to the target's table.
static uint32_t hash_end(const MachineBlock *block) {
    const MachineInstruction *last = from_end(block, 0);
    uint64_t hash = hash_word(last->operand_count, block->edge_count ? block->edges[0].target : 0);
    for_each_operand (operand, last)
        hash = hash_word(hash, operand->kind == OPERAND_SYMBOL      ? operand->symbol->name.length
                               : operand->kind == OPERAND_IMMEDIATE ? (uint64_t)operand->value
                                                                    : operand->index);
    return (uint32_t)(hash_word(hash, 0) >> 32);
}

static bool branches(const MachineBlock *block) {
    return block_terminator(block)->properties & PROPERTY_BRANCH;
}

// How many instructions before their terminators two blocks can share: 0 unless the terminators and
// their targets match. The shared part cannot start between the setting of the flags and a reader
// of them, since flags are never live from one block to another.
static uint32_t shared_length(const MachineBlock *a, const MachineBlock *b) {
    bool same_second_edge =
        a->edge_count == 2 && b->edge_count == 2 && a->edges[1].target == b->edges[1].target;
    if (a->has_frame != b->has_frame ||
        !same_instruction(block_terminator(a), block_terminator(b)) ||
        (a->edge_count && a->edges[0].target != b->edges[0].target) ||
        (branches(a) && !same_second_edge))
        return 0;
    bool needs_flags = block_terminator(a)->properties & PROPERTY_READS_FLAGS;
    uint32_t shared = 0, limit = MIN(a->instruction_count, b->instruction_count) - 1;
    for (uint32_t length = 0; length < limit; length++) {
        const MachineInstruction *instruction = from_end(a, length);
        if (instruction->opcode < FIRST_TARGET_OPCODE ||
            ((instruction->flags & MACHINE_LEAVES_BLOCK) && !same_second_edge) ||
            !same_instruction(instruction, from_end(b, length)))
            break;
        if (instruction->properties & (PROPERTY_SETS_FLAGS | PROPERTY_READS_FLAGS))
            needs_flags = instruction->properties & PROPERTY_READS_FLAGS;
        shared = needs_flags ? shared : length + 1;
    }
    return shared;
}

// ---- Merging ----

// Whether the block's tail may be shared. The block must not set up or tear down the frame, since a
// shared tail needs one state for the unwinder.
static bool is_candidate(const MachineFunction *machine, BlockId id) {
    const MachineBlock *block = &machine->blocks.items[id];
    if (block->instruction_count < 2 || id == machine->frame.prologue_block)
        return false;
    MachineOpcode last = block_terminator(block)->opcode;
    if (last != MACHINE_UNREACHABLE && last != MACHINE_JUMP && !branches(block))
        return false;
    for_each_edge (edge, block)
        if (edge->kind == EDGE_COMPUTED ||
            machine->blocks.items[edge->target].has_frame != block->has_frame)
            return false;
    return true;
}

static BlockId *bucket_of(const Merger *merger, BlockId id) {
    return &merger->buckets[hash_end(&merger->machine->blocks.items[id]) & merger->mask];
}

static void remember(Merger *merger, BlockId id) {
    BlockId *bucket = bucket_of(merger, id);
    merger->next_in_bucket[id] = *bucket;
    *bucket = id;
}

// Whether the last `length` instructions include the call that the block's unwind edge leaves from.
static bool tail_unwinds(const MachineBlock *block, uint32_t length) {
    while (length--)
        if (from_end(block, length)->flags & MACHINE_LEAVES_BLOCK)
            return true;
    return false;
}

// Replaces the block's last instructions by a jump. A call before them keeps its unwind edge.
static void cut_tail(MachineFunction *machine, MachineBlock *block, uint32_t length, BlockId tail) {
    if (branches(block) || block->edge_count < 2 || tail_unwinds(block, length)) {
        block->edges = arena_new(machine->arena, MachineEdge, 1);
        block->edge_count = 1;
    }
    block->edges[0] = (MachineEdge){.target = tail, .probability = 1};
    block->instruction_count -= length;
    machine_replace_with(machine, block_terminator(block), MACHINE_JUMP, NULL);
}

// Moves the last `length` instructions of a block, and its terminator, to a new block. `entry` is
// where the hash table refers to the old block, and the new one takes its place there.
static void split_off_tail(Merger *merger, BlockId *entry, uint32_t length) {
    MachineFunction *machine = merger->machine;
    BlockId id = *entry, new_id = machine->blocks.count;
    MachineBlock *block = &machine->blocks.items[id];
    bool leaves_call = !branches(block) && !tail_unwinds(block, length);
    MachineBlock tail = {.edge_count = MIN(block->edge_count, leaves_call ? 1U : 2U),
                         .frequency = block->frequency,
                         .rank = block->rank,
                         .has_frame = block->has_frame};
    tail.edges = arena_copy(machine->arena, MachineEdge, block->edges, tail.edge_count);
    for (uint32_t i = block->instruction_count - 1 - length; i < block->instruction_count; i++)
        machine_emit_copy_of(machine, &block->instructions[i]);
    machine_take_emitted(machine, &tail);
    cut_tail(machine, block, length, new_id);
    array_push(machine->arena, &machine->blocks, tail);
    merger->next_in_bucket[new_id] = merger->next_in_bucket[id];
    *entry = new_id;
    if (machine->blocks.items[id].instruction_count > 1)
        remember(merger, id);
}

// Whether sharing `length` instructions saves enough to pay for the jump that it may add. It saves
// one more if nothing is left of `a`, and one fewer if `a` had no jump before.
static bool is_worth_sharing(const MachineFunction *machine, const MachineBlock *a,
                             const MachineBlock *b, uint32_t length) {
    uint32_t saving = length + (length + 1 == a->instruction_count) - (a->edge_count == 0);
    float share = MIN(share_of_iterations(machine, a), share_of_iterations(machine, b));
    return saving > 0 &&
           ((float)saving > share * SAVING_FOR_A_JUMP || machine_optimizes_for_size(machine));
}

// Looks among the blocks seen so far for the longest tail that this block can share. If there is
// one, gives that tail a block of its own if need be, jumps to it, and returns true.
static bool merge_with_earlier(Merger *merger, BlockId id) {
    MachineFunction *machine = merger->machine;
    const MachineBlock *block = &machine->blocks.items[id];
    BlockId *best = NULL, *entry = bucket_of(merger, id);
    uint32_t longest = 0;
    for (int tried = 0; *entry != NO_BLOCK && tried < MOST_CANDIDATES; tried++) {
        const MachineBlock *other = &machine->blocks.items[*entry];
        uint32_t length = shared_length(block, other);
        if (length > longest && is_worth_sharing(machine, block, other, length)) {
            best = entry;
            longest = length;
        }
        entry = &merger->next_in_bucket[*entry];
    }
    if (!best || machine->blocks.count == merger->most_blocks)
        return false;
    BlockId tail = *best;
    const MachineBlock *model = &machine->blocks.items[tail];
    // The other block can serve as the tail only if all of it is shared, and a jump may enter it.
    if (longest + 1 < model->instruction_count || model->landing_pad || model->address_label) {
        tail = machine->blocks.count;
        split_off_tail(merger, best, longest);
    }
    MachineBlock *blocks = machine->blocks.items;
    for (uint32_t i = 0; UNLIKELY(machine->debug_tracker) && i <= longest; i++)
        track_merge(machine, block_terminator(&blocks[tail]) - i,
                    block_terminator(&blocks[id]) - i);
    cut_tail(machine, &blocks[id], longest, tail);
    blocks[tail].frequency += blocks[id].frequency;
    return true;
}

void merge_tails(MachineFunction *machine) {
    uint32_t count = machine->blocks.count, size = (uint32_t)round_up_to_power_of_two(count);
    Merger merger = {machine, arena_indices(machine->arena, size), size - 1,
                     arena_new(machine->arena, BlockId, 2 * count), 2 * count};
    for (BlockId id = count; id-- > 1;) {
        forward_edges(machine, &machine->blocks.items[id]);
        if (!is_candidate(machine, id))
            continue;
        while (machine->blocks.items[id].instruction_count > 1 && merge_with_earlier(&merger, id))
            continue;
        if (machine->blocks.items[id].instruction_count > 1)
            remember(&merger, id);
    }
}
