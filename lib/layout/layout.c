// The `layout` pass, which turns a graph of blocks into a sequence. In order, it merges tails,
// threads jumps past blocks that only jump, if-converts, orders the blocks, duplicates short tails,
// turns each terminator into the jumps that its position needs, aligns loops, and relaxes branches.
#include "layout/layout.h"

#include "support/limits.h"
#include "support/sort.h"

// The most instructions that tail duplication copies. An interpreter's dispatch, which ends in a
// computed jump, may be longer, since the processor predicts each copy of that jump separately.
enum { LONGEST_COPY = 4, LONGEST_DISPATCH_COPY = 24 };
// How many empty blocks an edge is led past, which also ends the search in an empty loop.
enum { LONGEST_FORWARDING = 8 };
enum { LONGEST_TIGHT_LOOP = 12, LONGEST_ALIGNED_LOOP = 48 }; // in instructions
static const float RARELY = 0.2F;               // a jump this rare is not worth more code
static const float LEAST_ALIGNED_FREQUENCY = 4; // both per call, and over that of falling in

void forward_edges(const MachineFunction *machine, MachineBlock *block) {
    for_each_edge (edge, block) {
        for (int step = 0; step < LONGEST_FORWARDING && edge->kind == EDGE_ORDINARY; step++) {
            const MachineBlock *target = &machine->blocks.items[edge->target];
            if (target->instruction_count != 1 || target->instructions[0].opcode != MACHINE_JUMP)
                break;
            edge->target = target->edges[0].target;
        }
    }
}

float share_of_iterations(const MachineFunction *machine, const MachineBlock *block) {
    const FlowGraph *flow = &machine->flow;
    BlockId loop = flow->blocks[flow->order[block->rank]].loop;
    return loop == NO_BLOCK ? block->frequency : block->frequency / flow->blocks[loop].frequency;
}

static BlockId block_after(const MachineFunction *machine, uint32_t position) {
    return position + 1 < machine->layout.count ? machine->layout.items[position + 1] : NO_BLOCK;
}

// ---- Tail duplication ----

static bool ends_in_jump(const MachineBlock *block) {
    return block_terminator(block)->opcode == MACHINE_JUMP && block->edge_count == 1;
}

static bool ends_in_computed_jump(const MachineBlock *block) {
    return block->edge_count && block->edges[0].kind == EDGE_COMPUTED;
}

// How many instructions a copy of the block would have. More than `longest` if there are more than
// that, or if one must be unique. An unwind table may be unable to describe two prologues.
static uint32_t length_of_copy(const MachineFunction *machine, BlockId id, uint32_t longest) {
    uint32_t length = 0;
    for_each_instruction (instruction, &machine->blocks.items[id]) {
        length += instruction->opcode != MACHINE_UNWIND;
        if (length > longest || (instruction->flags & MACHINE_LEAVES_BLOCK) ||
            instruction->opcode == MACHINE_BARRIER || instruction->opcode == MACHINE_INLINE_ASM ||
            instruction->opcode == MACHINE_LABEL || instruction->opcode == MACHINE_STACK_MAP)
            return longest + 1;
    }
    return id == machine->frame.prologue_block ? longest + 1 : length;
}

// Whether a short way that can be copied leads from the block, by jumps alone, to a computed jump.
// The optimiser merges handlers that end alike, so a dispatch may lie several blocks away.
static bool leads_to_dispatch(const MachineFunction *machine, BlockId id) {
    for (uint32_t left = LONGEST_DISPATCH_COPY;; id = machine->blocks.items[id].edges[0].target) {
        const MachineBlock *block = &machine->blocks.items[id];
        if (!ends_in_jump(block) && !ends_in_computed_jump(block))
            return false;
        uint32_t length = length_of_copy(machine, id, left);
        if (length > left || ends_in_computed_jump(block))
            return length <= left;
        left -= length;
    }
}

// Whether to replace the jump at the end of `block` by a copy of its target, which is no dispatch.
// `next` is the block that follows `block`. A lone return is always copied. Anything else is copied
// only if the jump is frequent, and the copy will not usually end in an extra jump of its own.
static bool is_worth_copying(const MachineFunction *machine, const MachineBlock *block,
                             BlockId next) {
    BlockId id = block->edges[0].target;
    const MachineBlock *target = &machine->blocks.items[id];
    const MachineInstruction *last = block_terminator(target);
    if (target->instruction_count == 1 && target->edge_count == 0)
        return length_of_copy(machine, id, 1) <= 1;
    if (target == block || block->frequency < 2 * RARELY ||
        share_of_iterations(machine, block) < RARELY ||
        length_of_copy(machine, id, LONGEST_COPY) > LONGEST_COPY)
        return false;
    if (last->opcode == MACHINE_JUMP || target->edge_count == 0)
        return true;
    if (!(last->properties & PROPERTY_BRANCH))
        return false;
    const MachineEdge *edges = target->edges;
    return edges[0].target == next || edges[1].target == next ||
           MAX(edges[0].probability, edges[1].probability) > 0.75F;
}

// N copies of a computed jump with N targets would have a quadratic number of edges. So the edges
// move to a *hub*, an empty block that is not in the layout, and each copy has one edge, to that.
static void give_edges_to_hub(MachineFunction *machine, BlockId id) {
    BlockId hub_id = machine_add_block(machine, 1);
    MachineBlock *block = &machine->blocks.items[id], *hub = &machine->blocks.items[hub_id];
    hub->edges[0] = (MachineEdge){.target = hub_id, .probability = 1, .kind = EDGE_COMPUTED};
    hub->rank = block->rank;
    SWAP(hub->edges, block->edges);
    SWAP(hub->edge_count, block->edge_count);
}

// Replaces the jump at the end of the block by a copy of its target.
static void copy_target(MachineFunction *machine, BlockId id) {
    BlockId target_id = machine->blocks.items[id].edges[0].target;
    if (ends_in_computed_jump(&machine->blocks.items[target_id]) &&
        machine->blocks.items[target_id].edge_count > 1)
        give_edges_to_hub(machine, target_id);
    MachineBlock *block = &machine->blocks.items[id];
    const MachineBlock *target = &machine->blocks.items[target_id];
    for (uint32_t i = 0; i + 1 < block->instruction_count; i++)
        machine_keep(machine, &block->instructions[i]);
    for_each_instruction (instruction, target)
        machine_emit_copy_of(machine, instruction);
    machine_take_emitted(machine, block);
    block->edge_count = target->edge_count;
    block->edges = target->edges;
    if (block_terminator(block)->properties &
        PROPERTY_BRANCH) // make_jumps may swap a branch's edges
        block->edges = arena_copy(machine->arena, MachineEdge, target->edges, target->edge_count);
}

// Tail duplication: if the block ends in a jump that cannot fall through to `next`, replaces the
// jump by a copy of its target where that pays, or by a copy of the whole way to a dispatch.
static void duplicate_tail(MachineFunction *machine, BlockId id, BlockId next) {
    const MachineBlock *block = &machine->blocks.items[id];
    if (!ends_in_jump(block) || block->edges[0].target == next)
        return;
    if (leads_to_dispatch(machine, block->edges[0].target)) {
        while (ends_in_jump(&machine->blocks.items[id]))
            copy_target(machine, id);
    } else if (is_worth_copying(machine, block, next)) {
        copy_target(machine, id);
    } else if (ends_in_computed_jump(&machine->blocks.items[block->edges[0].target])) {
        note_limit(LIMIT_DISPATCH);
    }
}

// ---- Jumps ----

static void append_jump(MachineFunction *machine, MachineBlock *block, uint32_t edge) {
    for_each_instruction (instruction, block)
        machine_keep(machine, instruction);
    machine_emit(machine, machine->isa->code->jump_opcode, operand_edge(edge));
    machine_take_emitted(machine, block);
}

// Fits the block's terminator to `next`, the block that follows it. A jump to `next` is dropped. A
// branch is inverted if that lets it fall through. If neither of its edges leads to `next`, the
// branch takes the likelier edge and a jump is added for the other.
static void make_jumps(MachineFunction *machine, MachineBlock *block, BlockId next) {
    const CodeHooks *code = machine->isa->code;
    MachineInstruction *last = block_terminator(block);
    MachineEdge *edges = block->edges;
    bool branches = last->properties & PROPERTY_BRANCH;
    if (last->opcode == MACHINE_JUMP || (branches && edges[0].target == edges[1].target)) {
        if (edges[0].target == next)
            block->instruction_count--;
        else
            machine_replace(machine, last, code->jump_opcode, operand_edge(0));
    } else if (branches && edges[1].target != next) {
        if (edges[0].target == next || edges[1].probability > edges[0].probability) {
            code->invert_branch(last);
            SWAP(edges[0], edges[1]);
        }
        if (edges[1].target != next)
            append_jump(machine, block, 1);
    }
}

// The backward jumps to a block.
typedef struct BackJumps {
    float frequency;
    uint32_t following; // how many instructions of the function come after the commonest of them
} BackJumps;

// A tight loop that straddles two of the lines which the processor fetches may take twice as long.
// In a long loop, one more line is not worth the padding.
static uint8_t loop_alignment_log2(const MachineFunction *machine, uint32_t length) {
    const InstructionSet *isa = machine->isa;
    unsigned asked = machine->compilation->options->loop_alignment;
    if (asked)
        return (uint8_t)floor_log2(asked);
    if (length > LONGEST_ALIGNED_LOOP)
        return 0;
    return MAX(isa->loop_alignment_log2,
               length <= LONGEST_TIGHT_LOOP ? isa->tight_loop_alignment_log2 : 0);
}

// Aligns each block that is mostly entered by backward jumps, unless control falls into it so often
// that executing the padding would cost more. The blocks are visited last first, so `jumps` holds
// only the edges from this block and later ones.
static void align_loops(MachineFunction *machine) {
    MachineBlock *blocks = machine->blocks.items;
    BackJumps *jumps = arena_zeroed(machine->arena, BackJumps, machine->blocks.count);
    uint32_t following = 0;
    for (uint32_t position = machine->layout.count; position-- > 1;) {
        BlockId id = machine->layout.items[position];
        for_each_edge (edge, &blocks[id]) {
            if (edge->kind != EDGE_ORDINARY || blocks[id].edge_count > 2)
                continue;
            float frequency = blocks[id].frequency * edge->probability;
            if (frequency >= jumps[edge->target].frequency)
                jumps[edge->target].following = following;
            jumps[edge->target].frequency += frequency;
        }
        following += blocks[id].instruction_count;
        float jumped_back = jumps[id].frequency;
        if (jumped_back < LEAST_ALIGNED_FREQUENCY || jumped_back < blocks[id].frequency / 2)
            continue;
        const MachineBlock *previous = &blocks[machine->layout.items[position - 1]];
        float falling = 0;
        for_each_edge (edge, previous)
            falling += edge->target == id ? previous->frequency * edge->probability : 0;
        if (jumped_back > falling * LEAST_ALIGNED_FREQUENCY)
            blocks[id].alignment_log2 =
                loop_alignment_log2(machine, following - jumps[id].following);
    }
}

// The body comes first, and then each funclet, starting with its pad. Within each, the blocks keep
// their order.
static void gather_funclets(MachineFunction *machine) {
    uint32_t count = machine->layout.count;
    const BlockId *placed = arena_copy(machine->arena, BlockId, machine->layout.items, count);
    SortItem *order = arena_new(machine->arena, SortItem, count);
    for (uint32_t position = 0; position < count; position++) {
        BlockId funclet = machine->blocks.items[placed[position]].funclet;
        order[position] = sort_item(2 * funclet + (placed[position] != funclet), position);
    }
    sort_items(order, count, machine->arena);
    for (uint32_t position = 0; position < count; position++)
        machine->layout.items[position] = placed[sort_value(order[position])];
}

// No tail is shared with a funclet, and none that returns from one is copied.
void lay_out_blocks(MachineFunction *machine) {
    if (UNLIKELY(machine->funclets))
        machine->optimizations &= ~(unsigned)(OPTIMIZE_TAIL_MERGING | OPTIMIZE_TAIL_DUPLICATION);
    if (machine_applies(machine, OPTIMIZE_TAIL_MERGING) && machine->blocks.count > 2)
        merge_tails(machine);
    array_for_each (block, &machine->blocks)
        forward_edges(machine, block);
    if (machine_applies(machine, OPTIMIZE_PREDICATION) && machine->isa->code->predicate)
        convert_ifs(machine);
    order_blocks(machine);
    if (UNLIKELY(machine->funclets))
        gather_funclets(machine);
    if (machine_applies(machine, OPTIMIZE_TAIL_DUPLICATION))
        for (uint32_t position = 0; position < machine->layout.count; position++)
            duplicate_tail(machine, machine->layout.items[position],
                           block_after(machine, position));
    for (uint32_t position = 0; position < machine->layout.count; position++)
        make_jumps(machine, &machine->blocks.items[machine->layout.items[position]],
                   block_after(machine, position));
    if (machine_applies(machine, OPTIMIZE_LOOP_ALIGNMENT))
        align_loops(machine);
    add_sleds(machine);
    if (machine->isa->code->finish_function)
        machine->isa->code->finish_function(machine);
    relax_branches(machine);
}
